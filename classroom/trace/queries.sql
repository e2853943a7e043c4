-- Somebody who was erased from the course while the model thought leaves no row.
-- name: SaveTrace :one
INSERT INTO trace (person_id, course_id, of_class, kind, title, model, began_at, milliseconds, input_tokens, output_tokens, estimated, error, left_out, steps)
SELECT person.id, sqlc.narg(course_id), @of_class, @kind, @title, @model, @began_at, @milliseconds, @input_tokens, @output_tokens, @estimated, @error, @left_out, @steps
FROM person WHERE person.id = @person_id AND (person.admin = 1 OR sqlc.narg(course_id) IS NULL
    OR EXISTS (SELECT 1 FROM member WHERE member.course_id = sqlc.narg(course_id) AND member.person_id = person.id))
RETURNING id;

-- name: KeepLatest :exec
DELETE FROM trace WHERE trace.person_id = @person_id AND trace.id <= (
    SELECT own.id FROM trace AS own WHERE own.person_id = @person_id ORDER BY own.id DESC LIMIT 1 OFFSET @kept);

-- name: PruneTraces :execrows
DELETE FROM trace WHERE id IN (SELECT expired.id FROM trace AS expired WHERE expired.began_at < @cutoff LIMIT 200);

-- The one statement of who sees a trace.
-- name: ListTraces :many
SELECT trace.id, trace.person_id, person.name AS person_name, trace.course_id, course.title AS course_title, trace.of_class, trace.kind, trace.title,
    trace.model, trace.began_at, trace.milliseconds, trace.input_tokens, trace.output_tokens, trace.estimated, trace.error, trace.left_out
FROM trace
JOIN person ON person.id = trace.person_id
LEFT JOIN course ON course.id = trace.course_id
WHERE trace.id >= @first AND trace.id <= @last AND (
    EXISTS (SELECT 1 FROM person AS viewer WHERE viewer.id = @viewer AND viewer.admin = 1)
    OR (trace.course_id IS NULL AND trace.person_id = @viewer)
    OR EXISTS (SELECT 1 FROM course_role WHERE course_role.course_id = trace.course_id AND course_role.person_id = @viewer
        AND (course_role.role = 'instructor' OR (course_role.role = 'assistant' AND trace.person_id = @viewer))))
ORDER BY trace.id DESC LIMIT @most;

-- name: ReadSteps :one
SELECT steps FROM trace WHERE id = @id;
