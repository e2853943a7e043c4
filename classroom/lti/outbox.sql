-- name: SaveColumn :exec
INSERT INTO lti_column (context_id, url, exercise_id, assignment_id) VALUES (@context_id, @url, @exercise_id, @assignment_id)
ON CONFLICT (context_id, url) DO UPDATE SET exercise_id = excluded.exercise_id, assignment_id = excluded.assignment_id, changes = changes + 1
WHERE exercise_id IS NOT excluded.exercise_id OR assignment_id IS NOT excluded.assignment_id;

-- name: ListColumns :many
SELECT * FROM lti_column WHERE context_id = @context_id ORDER BY id;

-- name: DeleteColumn :execrows
DELETE FROM lti_column WHERE lti_column.id = @id AND context_id IN (SELECT lti_context.id FROM lti_context WHERE lti_context.course_id = @course_id);

-- name: ListUnsettled :many
SELECT * FROM lti_column WHERE changes <> settled OR release_at < CAST(@now AS INTEGER);

-- name: Settle :execrows
UPDATE lti_column SET settled = @settled, release_at = @release_at WHERE id = @id;

-- name: ListStudents :many
-- Every student of the course, with what an LMS course knows them by.
SELECT person.id, person.name, lti_user.id AS user_id, lti_user.dropped,
    (SELECT count(*) FROM lti_user AS other JOIN lti_context ON lti_context.id = other.context_id
        WHERE other.person_id = person.id AND lti_context.course_id = member.course_id AND lti_context.connected = 1) AS links
FROM member JOIN person ON person.id = member.person_id
LEFT JOIN lti_user ON lti_user.person_id = person.id AND lti_user.context_id = @context_id
WHERE member.course_id = @course_id AND member.role = 'student' AND member.removed_at IS NULL AND person.admin = 0
ORDER BY lower(person.name), person.id;

-- name: ListResults :many
SELECT submission.id, submission.person_id, submission.submitted_at, result.score, result.version_id
FROM submission JOIN result ON result.submission_id = submission.id WHERE submission.exercise_id = @exercise_id;

-- name: ListOverrides :many
SELECT person_id, score, created_at FROM score_override WHERE exercise_id = @exercise_id;

-- name: ListScores :many
SELECT * FROM lti_score WHERE column_id = @column_id;

-- name: SaveScore :exec
INSERT INTO lti_score (column_id, user_id, state, given, maximum, submitted_at, problem)
SELECT @column_id, lti_user.id, @state, @given, @maximum, @submitted_at, @problem FROM lti_user WHERE lti_user.id = @user_id
ON CONFLICT (column_id, user_id) DO UPDATE SET state = excluded.state, given = excluded.given, maximum = excluded.maximum,
    submitted_at = excluded.submitted_at, problem = excluded.problem, failures = 0, retry_at = sent_at + 1000;

-- name: DeleteScore :exec
DELETE FROM lti_score WHERE column_id = @column_id AND user_id = @user_id;

-- name: ListDue :many
-- Those that were tried longest ago come first, so that no score holds up the others.
SELECT lti_score.column_id, lti_score.user_id, lti_score.given, lti_score.maximum, lti_score.submitted_at, lti_score.sent_for,
    lti_score.failures, lti_user.subject, lti_column.url
FROM lti_score
JOIN lti_user ON lti_user.id = lti_score.user_id
JOIN lti_column ON lti_column.id = lti_score.column_id
JOIN lti_context ON lti_context.id = lti_column.context_id
WHERE lti_score.state = 'waiting' AND lti_score.retry_at <= @now AND lti_context.platform_id = @platform_id
ORDER BY lti_score.tried_at LIMIT @most;

-- name: MarkSent :exec
UPDATE lti_score SET state = 'sent', failures = 0, problem = '', tried_at = @now, sent_at = @now, sent_for = submitted_at
WHERE column_id = @column_id AND user_id = @user_id;

-- name: MarkFailed :exec
UPDATE lti_score SET failures = failures + 1, problem = @problem, retry_at = @retry_at, tried_at = max(tried_at, CAST(@tried_at AS INTEGER))
WHERE column_id = @column_id AND user_id = @user_id;

-- name: Resend :execrows
UPDATE lti_score SET state = 'waiting', failures = 0, problem = '', retry_at = sent_at + 1000
WHERE state <> 'held' AND column_id IN (
    SELECT lti_column.id FROM lti_column JOIN lti_context ON lti_context.id = lti_column.context_id
    WHERE lti_column.id = @column_id AND lti_context.course_id = @course_id);
