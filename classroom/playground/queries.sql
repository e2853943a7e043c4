-- name: ListProjects :many
-- The time of the last edit outlives its pruning, in the draft's origin.
SELECT project.id, project.name, project.language, project.link, CAST(coalesce(
    (SELECT saved_at FROM draft_edit WHERE draft_edit.draft_id = draft.id AND draft_edit.version = draft.version),
    (SELECT json_extract(traces, '$.last_typed') FROM draft_origin WHERE draft_origin.draft_id = draft.id),
    project.created_at) AS INTEGER) AS edited_at
FROM project JOIN draft ON draft.project_id = project.id
WHERE project.person_id = @owner ORDER BY edited_at DESC, project.id DESC;

-- name: FindProject :one
SELECT name, language, link FROM project WHERE id = @id AND person_id = @owner;

-- name: CountProjects :one
SELECT count(*) FROM project WHERE person_id = @owner;

-- name: CreateProject :one
INSERT INTO project (person_id, name, language, created_at) VALUES (@owner, @name, @language, @now) RETURNING id;

-- name: RenameProject :execrows
UPDATE project SET name = @name WHERE id = @id AND person_id = @owner;

-- name: DeleteProject :execrows
DELETE FROM project WHERE id = @id AND person_id = @owner;

-- name: ShareProject :execrows
UPDATE project SET link = coalesce(link, CAST(@link AS TEXT)) WHERE id = @id AND person_id = @owner;

-- name: FindShared :one
SELECT project.id, project.person_id, project.name, project.language, CAST(
    EXISTS (SELECT 1 FROM person WHERE person.id = @viewer AND person.admin = 1)
    OR EXISTS (SELECT 1 FROM member JOIN course_role ON course_role.course_id = member.course_id
        WHERE member.person_id = project.person_id AND member.role = 'student' AND course_role.person_id = @viewer AND course_role.role <> 'student')
    AS BOOLEAN) AS teaches,
    CAST(EXISTS (SELECT 1 FROM sitting WHERE sitting.person_id = project.person_id AND sitting.ending = '') AS BOOLEAN) AS in_exam
FROM project WHERE link = CAST(@link AS TEXT);

-- name: UnshareProject :execrows
UPDATE project SET link = NULL WHERE id = @id AND person_id = @owner;
