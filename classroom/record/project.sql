-- name: ListProjects :many
SELECT id, name, language, created_at, CAST(link IS NOT NULL AS BOOLEAN) AS shared FROM project WHERE person_id = @person_id ORDER BY id;

-- name: CreditProjectEdits :exec
UPDATE draft_edit SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND draft_id IN (SELECT draft.id FROM draft WHERE draft.person_id = @from_id AND draft.project_id IS NOT NULL);

-- name: MoveProjectDrafts :exec
UPDATE draft SET person_id = @into_id WHERE person_id = @from_id AND project_id IS NOT NULL;

-- name: MoveProjects :exec
UPDATE project SET person_id = @into_id WHERE person_id = @from_id;
