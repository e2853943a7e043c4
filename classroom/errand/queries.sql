-- name: CreateErrand :one
INSERT INTO errand (course_id, person_id, kind, request, started_at, state) VALUES (@course_id, @person_id, @kind, @request, @now, 'running') RETURNING id;

-- name: DropOlder :exec
DELETE FROM errand WHERE errand.id IN (
    SELECT own.id FROM errand AS own WHERE own.person_id = @person_id AND own.course_id = @course_id AND own.kind = @kind
    ORDER BY own.id DESC LIMIT -1 OFFSET @kept);

-- name: SetReport :execrows
UPDATE errand SET report = @report WHERE id = @id;

-- name: EndErrand :exec
UPDATE errand SET state = @state, failure = @failure WHERE id = @id;

-- name: FindErrand :one
SELECT * FROM errand WHERE id = @id AND person_id = @person_id AND kind = @kind;

-- name: ListErrands :many
SELECT * FROM errand WHERE person_id = @person_id AND course_id = @course_id AND kind = @kind ORDER BY id DESC;
