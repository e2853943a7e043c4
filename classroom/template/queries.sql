-- name: ListTemplates :many
SELECT * FROM template WHERE key_id = 0 OR key_id = @key_id ORDER BY name, key_id DESC;

-- name: FindTemplate :one
SELECT * FROM template WHERE (key_id = 0 OR key_id = @key_id) AND (name = @name OR id = @id) ORDER BY key_id DESC LIMIT 1;

-- name: CreateTemplate :one
INSERT INTO template (name, key_id, course_id) VALUES (@name, @key_id, @course_id) RETURNING *;

-- name: DeleteTemplate :exec
DELETE FROM template WHERE id = @id;

-- name: DeleteWithoutKey :exec
DELETE FROM template WHERE key_id <> 0 AND NOT EXISTS (SELECT 1 FROM api_key WHERE api_key.id = template.key_id);

-- name: ListHoldings :many
SELECT template.id, CAST(total(template_build.state = 'queued' OR template_build.state = 'building') AS INTEGER) AS unfinished
FROM template JOIN template_build ON template_build.template_id = template.id
WHERE template.key_id = @key_id AND coalesce(template.course_id, 0) = CAST(@course_id AS INTEGER)
GROUP BY template.id;

-- name: ListBuilds :many
SELECT * FROM template_build WHERE template_id = @template_id ORDER BY number DESC;

-- name: ListAllBuilds :many
SELECT * FROM template_build ORDER BY id;

-- name: QueueBuild :one
INSERT INTO template_build (template_id, number, design, state, queued_at) VALUES (@template_id, @number, @design, 'queued', @now) RETURNING *;

-- name: BeginBuild :one
UPDATE template_build SET state = 'building', tries = tries + 1, step = 0 WHERE id = @id AND state IN ('queued', 'building') RETURNING *;

-- name: NoteStep :exec
UPDATE template_build SET step = @step WHERE id = @id;

-- name: PutBack :exec
UPDATE template_build SET state = 'queued', tries = tries - 1 WHERE id = @id AND state = 'building';

-- name: EndBuild :one
UPDATE template_build SET state = @state, root = @root, work_dir = @work_dir, size = @size, failure = @failure, ended_at = @now
WHERE id = @id AND state IN ('queued', 'building') RETURNING template_id;

-- name: DeleteBuild :exec
DELETE FROM template_build WHERE id = @id;

-- name: ListUses :many
SELECT exercise.course_id, exercise.slug, exercise_version.title, exercise_version.template
FROM exercise JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE exercise_version.template <> '' AND exercise.listed = 1 AND exercise.archived = 0
ORDER BY exercise.position;

-- name: ListNamed :many
-- Besides what students have now, these may yet be run: an archived exercise, a version
-- that is still to be published, and one for which a submission waits.
SELECT DISTINCT exercise_version.template
FROM exercise JOIN exercise_version ON exercise_version.exercise_id = exercise.id
WHERE exercise_version.template <> '' AND (exercise_version.number >= exercise.published OR EXISTS (
    SELECT 1 FROM submission WHERE submission.exercise_id = exercise.id AND submission.version_id = exercise_version.id AND submission.status <> 'graded'));

-- name: TemplateByID :one
SELECT * FROM template WHERE id = @id;
