-- name: CreateComment :exec
INSERT INTO draft_comment (person_id, exercise_id, author_id, pin, body, created_at)
VALUES (@person_id, @exercise_id, @author_id, @pin, @body, @now);

-- name: ListComments :many
SELECT draft_comment.id, draft_comment.pin, draft_comment.body, person.name AS author
FROM draft_comment LEFT JOIN person ON person.id = draft_comment.author_id
WHERE draft_comment.person_id = @person_id AND draft_comment.exercise_id = @exercise_id AND resolved_at IS NULL
ORDER BY draft_comment.id;

-- name: RepinComment :exec
UPDATE draft_comment SET pin = @pin WHERE id = @id;

-- name: ResolveComment :exec
UPDATE draft_comment SET resolved_at = @now
WHERE id = @id AND person_id = @person_id AND exercise_id = @exercise_id AND resolved_at IS NULL;
