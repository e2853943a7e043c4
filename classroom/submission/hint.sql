-- name: OpenHint :exec
REPLACE INTO open_hint (person_id, exercise_id, opened, failed) VALUES (@person_id, @exercise_id, @opened, @failed);

-- name: FindOpenHints :one
SELECT opened, failed FROM open_hint WHERE person_id = @person_id AND exercise_id = @exercise_id;
