-- name: CreateMessage :exec
INSERT INTO live_message (person_id, exercise_id, author_id, hint_id, about, body, created_at)
SELECT person.id, @exercise_id, @author_id, @hint_id, @about, @body, @now FROM person WHERE person.id = @person_id;

-- name: ListMessages :many
SELECT live_message.id, live_message.about, live_message.body, live_message.read_at, person.name AS author
FROM live_message LEFT JOIN person ON person.id = live_message.author_id
WHERE live_message.person_id = @person_id AND live_message.exercise_id = @exercise_id
ORDER BY live_message.id DESC LIMIT @most;

-- name: ReadMessage :exec
UPDATE live_message SET read_at = @now WHERE id = @id AND person_id = @person_id AND read_at IS NULL;

-- name: ReplaceHint :one
INSERT OR REPLACE INTO kept_hint (exercise_id, mistake, heading, body, created_at)
VALUES (@exercise_id, @mistake, @heading, @body, @now) RETURNING id;

-- name: DeleteHint :exec
DELETE FROM kept_hint WHERE kept_hint.id = @id
    AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: CountHints :one
SELECT count(*) FROM kept_hint WHERE exercise_id = @exercise_id;

-- name: ListHints :many
SELECT id, mistake, heading, body, (SELECT count(*) FROM live_message WHERE live_message.hint_id = kept_hint.id) AS given
FROM kept_hint WHERE kept_hint.exercise_id = @exercise_id ORDER BY id DESC;

-- name: FindUngivenHint :one
SELECT id, body FROM kept_hint
WHERE kept_hint.exercise_id = @exercise_id AND mistake = @mistake
    AND NOT EXISTS (SELECT 1 FROM live_message WHERE live_message.hint_id = kept_hint.id AND live_message.person_id = @person_id);
