-- name: MeasureQueue :one
SELECT count(*) AS queued, CAST(coalesce(min(submitted_at), 0) AS INTEGER) AS oldest FROM submission WHERE status = 'queued';

-- name: CountHeld :many
SELECT course.id, course.title, count(*) AS held FROM submission
JOIN exercise ON exercise.id = submission.exercise_id
JOIN course ON course.id = exercise.course_id
WHERE submission.status = 'held' GROUP BY course.id ORDER BY course.id;

-- name: CountUndelivered :many
SELECT course.id, course.title, count(*) AS waiting, CAST(sum(lti_score.failures > 0) AS INTEGER) AS failing,
    CAST(max(lti_score.problem) AS TEXT) AS problem
FROM lti_score
JOIN lti_column ON lti_column.id = lti_score.column_id
JOIN lti_context ON lti_context.id = lti_column.context_id
JOIN course ON course.id = lti_context.course_id
WHERE lti_score.state = 'waiting' GROUP BY course.id ORDER BY course.id;
