-- name: FindArrival :one
SELECT submission.submitted_at, exercise_version.language FROM submission
JOIN exercise_version ON exercise_version.id = submission.version_id WHERE submission.id = @id;
