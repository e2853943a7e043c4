-- name: ListMarked :many
SELECT exercise_id, untested, share, released FROM marked_exercise
WHERE exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id OR exercise.id = @exercise_id);

-- name: ListMarks :many
SELECT exercise_id, submission_id, points, out_of FROM mark_total WHERE exercise_id IN (sqlc.slice('exercises'));

-- name: ListOwnMarks :many
SELECT exercise_id, submission_id, points, out_of FROM mark_total WHERE person_id = @person_id;
