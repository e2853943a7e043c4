-- name: FindByKey :one
SELECT id, exercise_id, files FROM submission WHERE person_id = @person_id AND client_key = @client_key;

-- name: CountWaiting :one
SELECT count(*) FROM submission WHERE status = 'queued' AND person_id = @person_id
    AND NOT EXISTS (SELECT 1 FROM collected WHERE collected.submission_id = submission.id);

-- name: CreateSubmission :one
INSERT INTO submission (person_id, exercise_id, version_id, client_key, submitted_at, status, files)
VALUES (@person_id, @exercise_id, @version_id, @client_key, @now, 'queued', @files) RETURNING id;

-- name: FindSubmission :one
SELECT submission.id, submission.person_id, person.name, exercise.course_id, exercise.id AS exercise_id, exercise.slug,
    exercise_version.title, exercise_version.language, exercise_version.number,
    (SELECT count(*) FROM submission AS earlier
        WHERE earlier.exercise_id = submission.exercise_id AND earlier.person_id = submission.person_id
            AND earlier.status <> 'held' AND earlier.id < submission.id) AS earlier_attempts,
    submission.submitted_at, submission.status, submission.files, result.report, course_role.role
FROM submission
JOIN person ON person.id = submission.person_id
JOIN exercise ON exercise.id = submission.exercise_id
JOIN exercise_version ON exercise_version.id = submission.version_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
LEFT JOIN result ON result.submission_id = submission.id
WHERE submission.id = @id AND (submission.person_id = @viewer OR course_role.role <> 'student')
    AND (course_role.role <> 'student' OR EXISTS (SELECT 1 FROM exercise_opening
        WHERE exercise_opening.exercise_id = exercise.id AND exercise_opening.person_id = @viewer AND exercise_opening.opens_at <= CAST(@now AS INTEGER)));

-- name: ListSubmissions :many
SELECT submission.id, submission.person_id, person.name, exercise.course_id, exercise.id AS exercise_id, exercise.slug,
    exercise_version.title, exercise_version.language, exercise_version.number,
    (SELECT count(*) FROM submission AS earlier
        WHERE earlier.exercise_id = submission.exercise_id AND earlier.person_id = submission.person_id
            AND earlier.status <> 'held' AND earlier.id < submission.id) AS earlier_attempts,
    submission.submitted_at, submission.status, result.score, result.passed, result.version_id AS graded_by
FROM submission
JOIN person ON person.id = submission.person_id
JOIN exercise ON exercise.id = submission.exercise_id
JOIN exercise_version ON exercise_version.id = submission.version_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
LEFT JOIN result ON result.submission_id = submission.id
WHERE submission.person_id = @person_id AND exercise.course_id = @course_id
    AND (submission.person_id = @viewer OR course_role.role <> 'student')
    AND (CAST(@slug AS TEXT) = '' OR exercise.slug = @slug)
    AND submission.id < @before
    AND (course_role.role <> 'student' OR EXISTS (SELECT 1 FROM exercise_opening
        WHERE exercise_opening.exercise_id = exercise.id AND exercise_opening.person_id = @viewer AND exercise_opening.opens_at <= CAST(@now AS INTEGER)))
ORDER BY submission.id DESC LIMIT @most;

-- name: ListHeld :many
SELECT submission.id, submission.person_id, person.name, exercise.course_id, exercise.id AS exercise_id, exercise.slug,
    exercise_version.title, exercise_version.language, exercise_version.number,
    (SELECT count(*) FROM submission AS earlier
        WHERE earlier.exercise_id = submission.exercise_id AND earlier.person_id = submission.person_id
            AND earlier.status <> 'held' AND earlier.id < submission.id) AS earlier_attempts,
    submission.submitted_at, submission.failure
FROM submission
JOIN person ON person.id = submission.person_id
JOIN exercise ON exercise.id = submission.exercise_id
JOIN exercise_version ON exercise_version.id = submission.version_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
WHERE submission.status = 'held' AND exercise.course_id = @course_id AND course_role.role <> 'student'
ORDER BY submission.id LIMIT @most;

-- name: CountStaffAccess :one
SELECT count(*) FROM submission
JOIN exercise ON exercise.id = submission.exercise_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
WHERE submission.id = @id AND course_role.role <> 'student';

-- name: Requeue :exec
UPDATE submission SET status = 'queued', failures = 0, retry_at = 0 WHERE id = @id AND status = 'held';

-- name: ListQueueHeads :many
-- Each person's oldest waiting submission. Those that they sent come before those that an exam collected.
SELECT id, person_id, retry_at,
    CAST(EXISTS (SELECT 1 FROM collected WHERE collected.submission_id = submission.id) AS BOOLEAN) AS collected
FROM submission
WHERE id IN (SELECT coalesce(min(CASE WHEN collected.submission_id IS NULL THEN waiting.id END), min(waiting.id))
    FROM submission AS waiting LEFT JOIN collected ON collected.submission_id = waiting.id
    WHERE waiting.status = 'queued' GROUP BY waiting.person_id)
ORDER BY id;

-- name: FindWork :one
SELECT person_id, exercise_id, version_id, failures, files FROM submission WHERE id = @id AND status = 'queued';

-- name: RecordFailure :exec
UPDATE submission SET status = @status, failures = @failures, retry_at = @retry_at, failure = @failure
WHERE id = @id AND status = 'queued';

-- name: MarkGraded :execrows
UPDATE submission SET status = 'graded' WHERE id = @id AND status = 'queued';

-- name: CreateResult :exec
INSERT INTO result (submission_id, version_id, score, passed, graded_at, report)
VALUES (@submission_id, @version_id, @score, @passed, @now, @report);

-- name: RefreshProgress :exec
REPLACE INTO progress (person_id, exercise_id, attempts, passes, best_score)
SELECT submission.person_id, submission.exercise_id, count(*), sum(result.passed), max(result.score)
FROM submission JOIN result ON result.submission_id = submission.id
WHERE submission.exercise_id = @exercise_id AND submission.person_id = @person_id
GROUP BY submission.person_id, submission.exercise_id;

-- name: FindVisiblePerson :one
SELECT person.name FROM person
JOIN course_role ON course_role.course_id = @course_id AND course_role.person_id = @viewer
LEFT JOIN member ON member.course_id = course_role.course_id AND member.person_id = person.id
WHERE person.id = @person_id AND (person.id = @viewer OR (course_role.role <> 'student' AND member.role IS NOT NULL));

-- name: ListResults :many
SELECT submission.id, submission.exercise_id, submission.submitted_at, result.version_id, result.score, result.passed
FROM submission
JOIN result ON result.submission_id = submission.id
JOIN exercise ON exercise.id = submission.exercise_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
WHERE submission.person_id = @person_id AND exercise.course_id = @course_id
    AND (CAST(@only AS INTEGER) = 0 OR submission.exercise_id = @only)
    AND (submission.person_id = @viewer OR course_role.role <> 'student')
    AND (course_role.role <> 'student' OR EXISTS (SELECT 1 FROM exercise_opening
        WHERE exercise_opening.exercise_id = exercise.id AND exercise_opening.person_id = @viewer AND exercise_opening.opens_at <= CAST(@now AS INTEGER)));

-- name: ListOwnOverrides :many
SELECT score_override.exercise_id, score_override.score, score_override.reason
FROM score_override JOIN exercise ON exercise.id = score_override.exercise_id
WHERE score_override.person_id = @person_id AND exercise.course_id = @course_id;

-- name: CountAttempts :one
SELECT count(*) FROM submission WHERE exercise_id = @exercise_id AND person_id = @person_id AND status <> 'held';

-- name: ListClass :many
SELECT person.id, person.name,
    CAST(coalesce(sum(progress.attempts), 0) AS INTEGER) AS submissions,
    CAST(coalesce(sum(progress.passes), 0) AS INTEGER) AS successful,
    CAST(coalesce(sum(progress.passes > 0), 0) AS INTEGER) AS completed
FROM member
JOIN person ON person.id = member.person_id
JOIN course_role ON course_role.course_id = member.course_id AND course_role.person_id = @viewer
LEFT JOIN progress ON progress.person_id = member.person_id
    AND progress.exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = member.course_id)
    AND progress.exercise_id NOT IN (SELECT marked_exercise.exercise_id FROM marked_exercise WHERE marked_exercise.untested = 1)
WHERE member.course_id = @course_id AND member.role = 'student' AND member.removed_at IS NULL AND course_role.role <> 'student'
GROUP BY person.id ORDER BY lower(person.name), person.id;
