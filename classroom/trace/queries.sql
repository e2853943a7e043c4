-- name: SaveTrace :one
INSERT INTO trace (person_id, course_id, of_class, kind, title, model, began_at, milliseconds, input_tokens, output_tokens, estimated, error, left_out, steps)
VALUES (@person_id, @course_id, @of_class, @kind, @title, @model, @began_at, @milliseconds, @input_tokens, @output_tokens, @estimated, @error, @left_out, @steps)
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
    OR EXISTS (SELECT 1 FROM member WHERE member.course_id = trace.course_id AND member.person_id = @viewer
        AND (member.role = 'instructor' OR (member.role = 'assistant' AND trace.person_id = @viewer))))
ORDER BY trace.id DESC LIMIT @most;

-- name: ReadSteps :one
SELECT steps FROM trace WHERE id = @id;
