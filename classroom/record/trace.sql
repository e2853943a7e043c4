-- name: ListTraces :many
SELECT kind, title, model, began_at, input_tokens, output_tokens FROM trace
WHERE person_id = @person_id AND course_id = CAST(@course_id AS INTEGER) AND of_class = 0 ORDER BY id;

-- name: MoveTraces :exec
UPDATE trace SET person_id = @into_id WHERE person_id = @from_id AND course_id = CAST(@course_id AS INTEGER);

-- A trace about the class may name the student anywhere in its text.
-- name: EraseTraces :exec
DELETE FROM trace WHERE (person_id = @person_id OR of_class = 1) AND course_id = CAST(@course_id AS INTEGER);
