-- name: CreateEvent :exec
INSERT INTO activity (person_id, exercise_id, kind, created_at, ok, summary, detail)
VALUES (@person_id, @exercise_id, @kind, @created_at, @ok, @summary, @detail);

-- name: DeleteSurplus :exec
DELETE FROM activity WHERE id IN (
    SELECT own.id FROM activity AS own WHERE own.person_id = @person_id AND own.exercise_id = @exercise_id
    ORDER BY own.created_at DESC, own.id DESC LIMIT -1 OFFSET @kept);

-- name: DeleteOld :execrows
DELETE FROM activity WHERE id IN (SELECT aged.id FROM activity AS aged WHERE aged.created_at < @cutoff LIMIT @most);

-- name: ListPeople :many
SELECT DISTINCT person_id FROM activity WHERE exercise_id = @exercise_id AND created_at >= @since ORDER BY person_id;

-- name: ListLatest :many
SELECT id, kind, created_at, ok, summary, detail FROM activity
WHERE person_id = @person_id AND exercise_id = @exercise_id AND created_at >= @since
ORDER BY created_at DESC, id DESC LIMIT @most;
