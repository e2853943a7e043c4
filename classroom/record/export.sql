-- name: ListSubmissions :many
SELECT submission.id, exercise.id AS exercise_id, exercise.slug, exercise_version.title, exercise_version.number, submission.submitted_at
FROM submission JOIN exercise ON exercise.id = submission.exercise_id
JOIN exercise_version ON exercise_version.id = submission.version_id
WHERE submission.person_id = @person_id AND exercise.course_id = @course_id ORDER BY submission.id;

-- name: FindSubmission :one
SELECT submission.status, submission.files, result.graded_at, result.report
FROM submission LEFT JOIN result ON result.submission_id = submission.id WHERE submission.id = @id;

-- name: ListEarlierResults :many
SELECT graded_at, report FROM earlier_result WHERE submission_id = @id ORDER BY replaced_at;

-- name: ListComments :many
SELECT line_comment.file, line_comment.line, line_comment.body, line_comment.created_at, author.name AS author
FROM line_comment LEFT JOIN person AS author ON author.id = line_comment.author_id
WHERE line_comment.submission_id = @id AND NOT EXISTS (SELECT 1 FROM held_comment WHERE held_comment.id = line_comment.id) ORDER BY line_comment.id;

-- name: ListActiveExercises :many
SELECT DISTINCT exercise.id, exercise.slug FROM activity JOIN exercise ON exercise.id = activity.exercise_id
WHERE activity.person_id = @person_id AND exercise.course_id = @course_id ORDER BY exercise.id;

-- name: ListMessages :many
SELECT exercise.slug, live_message.about, live_message.body, live_message.created_at, live_message.read_at, author.name AS author
FROM live_message JOIN exercise ON exercise.id = live_message.exercise_id
LEFT JOIN person AS author ON author.id = live_message.author_id
WHERE live_message.person_id = @person_id AND exercise.course_id = @course_id ORDER BY live_message.id;

-- name: ListLog :many
SELECT audit_entry.action, audit_entry.detail, audit_entry.created_at, actor.name AS actor
FROM audit_entry LEFT JOIN person AS actor ON actor.id = audit_entry.actor_id
WHERE audit_entry.subject_id = CAST(@person_id AS INTEGER) AND audit_entry.course_id = @course_id ORDER BY audit_entry.id;
