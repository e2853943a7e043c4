-- name: FindProjectDraft :one
SELECT id, token, version FROM draft WHERE person_id = @owner AND project_id = CAST(@project_id AS INTEGER);

-- name: CreateProjectDraft :one
INSERT INTO draft (token, person_id, project_id, version, created_at)
VALUES (@token, @owner, CAST(@project_id AS INTEGER), 0, @now)
RETURNING id;
