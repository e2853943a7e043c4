-- name: FindRegrade :one
SELECT regrade.id, regrade.exercise_id, regrade.version_id, regrade.state, regrade.started_at, regrade.ended_at,
    exercise.course_id, exercise.slug, exercise.published, exercise_version.number, exercise_version.title,
    exercise_version.language, course_role.role
FROM regrade
JOIN exercise ON exercise.id = regrade.exercise_id
JOIN exercise_version ON exercise_version.id = regrade.version_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
WHERE regrade.id = @id AND course_role.role <> 'student';

-- name: ListRegrades :many
SELECT regrade.id, regrade.exercise_id, regrade.version_id, regrade.state, regrade.started_at, regrade.ended_at,
    exercise.course_id, exercise.slug, exercise.published, exercise_version.number, exercise_version.title,
    exercise_version.language, course_role.role
FROM regrade
JOIN exercise ON exercise.id = regrade.exercise_id
JOIN exercise_version ON exercise_version.id = regrade.version_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
WHERE exercise.course_id = @course_id AND course_role.role <> 'student'
ORDER BY regrade.id DESC LIMIT @most;

-- name: ListBacklogs :many
-- A submission that waits in the queue counts by the version that will grade it.
SELECT exercise.id, exercise.slug, exercise_version.id AS version_id, exercise_version.number,
    exercise_version.title, exercise_version.language,
    count(submission.id) AS submissions, count(DISTINCT submission.person_id) AS people,
    CAST(coalesce((SELECT regrade.id FROM regrade WHERE regrade.exercise_id = exercise.id
        AND regrade.state = 'open' AND regrade.version_id = exercise_version.id), 0) AS INTEGER) AS open_id
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
LEFT JOIN submission ON submission.exercise_id = exercise.id AND submission.status <> 'held'
    AND exercise_version.id <> coalesce((SELECT result.version_id FROM result WHERE result.submission_id = submission.id), submission.version_id)
WHERE exercise.course_id = @course_id AND (CAST(@slug AS TEXT) = '' OR exercise.slug = @slug)
GROUP BY exercise.id ORDER BY exercise.position;

-- name: CreateRegrade :one
INSERT INTO regrade (exercise_id, version_id, state, started_at) VALUES (@exercise_id, @version_id, 'open', @now) RETURNING id;

-- name: EndOpenRegrade :exec
UPDATE regrade SET state = @state, ended_at = @now WHERE exercise_id = @exercise_id AND state = 'open';

-- name: DeleteTrials :exec
DELETE FROM regrade_trial WHERE regrade_id IN (SELECT regrade.id FROM regrade WHERE regrade.exercise_id = @exercise_id);

-- name: DeleteFailedTrials :exec
DELETE FROM regrade_trial WHERE regrade_id = @regrade_id AND status = 'failed';

-- name: ListLiveRegrades :many
SELECT regrade.id, regrade.exercise_id, regrade.version_id FROM regrade
JOIN exercise ON exercise.id = regrade.exercise_id
JOIN exercise_version ON exercise_version.id = regrade.version_id
WHERE regrade.state = 'open' AND exercise_version.number = exercise.published
ORDER BY regrade.id;

-- name: ListUntried :many
SELECT submission.id, regrade_trial.failures FROM submission
JOIN result ON result.submission_id = submission.id
LEFT JOIN regrade_trial ON regrade_trial.regrade_id = @regrade_id AND regrade_trial.submission_id = submission.id
WHERE submission.exercise_id = @exercise_id AND result.version_id <> @version_id
    AND (regrade_trial.status IS NULL OR (regrade_trial.status = 'retry' AND regrade_trial.retry_at <= @now))
LIMIT @most;

-- name: RecordTrial :exec
-- It stores nothing if the regrade has ended, or the submission was erased, meanwhile.
REPLACE INTO regrade_trial (regrade_id, submission_id, status, failures, retry_at, note, score, passed, graded_at, report)
SELECT regrade.id, submission.id, @status, @failures, @retry_at, @note, @score, @passed, @now, @report
FROM regrade JOIN submission ON submission.id = @submission_id
WHERE regrade.id = @regrade_id AND regrade.state = 'open';

-- name: ListAttempts :many
SELECT submission.id, submission.person_id, person.name, submission.submitted_at, submission.status,
    submission.version_id AS submitted_version_id, result.version_id, result.score, result.passed,
    regrade_trial.status AS trial_status, regrade_trial.note, regrade_trial.score AS trial_score,
    regrade_trial.passed AS trial_passed, score_override.score AS override, member.role, member.removed_at
FROM submission
JOIN person ON person.id = submission.person_id
LEFT JOIN result ON result.submission_id = submission.id
LEFT JOIN regrade_trial ON regrade_trial.regrade_id = @regrade_id AND regrade_trial.submission_id = submission.id
LEFT JOIN score_override ON score_override.exercise_id = submission.exercise_id AND score_override.person_id = submission.person_id
LEFT JOIN member ON member.course_id = @course_id AND member.person_id = submission.person_id
WHERE submission.exercise_id = @exercise_id
ORDER BY lower(person.name), person.id, submission.id;

-- name: KeepEarlierResult :exec
INSERT INTO earlier_result (submission_id, regrade_id, version_id, score, passed, graded_at, replaced_at, report)
SELECT result.submission_id, @regrade_id, result.version_id, result.score, result.passed, result.graded_at, @now, result.report
FROM result WHERE result.submission_id = @submission_id;

-- name: ReplaceResult :exec
REPLACE INTO result (submission_id, version_id, score, passed, graded_at, report)
SELECT regrade_trial.submission_id, regrade.version_id, regrade_trial.score, regrade_trial.passed, regrade_trial.graded_at, regrade_trial.report
FROM regrade_trial JOIN regrade ON regrade.id = regrade_trial.regrade_id
WHERE regrade_trial.regrade_id = @regrade_id AND regrade_trial.submission_id = @submission_id AND regrade_trial.status = 'graded';

-- name: RecordOutcome :exec
INSERT INTO regrade_outcome (regrade_id, submission_id, score_before, score_after, completed_before, completed_after, override, spared)
VALUES (@regrade_id, @submission_id, @score_before, @score_after, @completed_before, @completed_after, @override, @spared);

-- name: ListOutcomes :many
SELECT submission.id, submission.person_id, person.name, regrade_outcome.score_before, regrade_outcome.score_after,
    regrade_outcome.completed_before, regrade_outcome.completed_after, regrade_outcome.override, regrade_outcome.spared,
    member.role, member.removed_at
FROM regrade_outcome
JOIN submission ON submission.id = regrade_outcome.submission_id
JOIN person ON person.id = submission.person_id
LEFT JOIN member ON member.course_id = @course_id AND member.person_id = submission.person_id
WHERE regrade_outcome.regrade_id = @regrade_id
ORDER BY lower(person.name), person.id;

-- name: ListEarlierResults :many
SELECT earlier_result.regrade_id, earlier_result.version_id, earlier_result.score, earlier_result.replaced_at, exercise_version.number
FROM earlier_result
JOIN regrade ON regrade.id = earlier_result.regrade_id
JOIN exercise_version ON exercise_version.id = regrade.version_id
WHERE earlier_result.submission_id = @submission_id
ORDER BY earlier_result.regrade_id;
