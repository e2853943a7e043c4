-- name: FindFiles :one
SELECT person_id, files FROM submission WHERE id = @id;

-- name: FindRegradedVersion :one
-- The version of the last regrade that would have covered a submission, had it been graded by then.
SELECT regrade.version_id FROM submission
JOIN regrade ON regrade.exercise_id = submission.exercise_id
WHERE submission.id = @id AND regrade.state = 'applied' AND regrade.started_at >= submission.submitted_at
ORDER BY regrade.id DESC LIMIT 1;

-- name: CountReady :one
SELECT count(*) FROM submission WHERE status = 'queued' AND retry_at <= @now;
