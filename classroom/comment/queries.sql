-- name: ListComments :many
SELECT line_comment.id, line_comment.file, line_comment.line, line_comment.body, line_comment.author_id,
    author.name AS author_name, line_comment.created_at, line_comment.edited_at, course_role.role,
    (SELECT count(*) FROM held_comment WHERE held_comment.id = line_comment.id) AS held
FROM line_comment
JOIN submission ON submission.id = line_comment.submission_id
JOIN exercise ON exercise.id = submission.exercise_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
LEFT JOIN person AS author ON author.id = line_comment.author_id
WHERE submission.id = @submission_id AND (submission.person_id = @viewer OR course_role.role <> 'student')
    AND (course_role.role <> 'student' OR NOT EXISTS (SELECT 1 FROM held_comment WHERE held_comment.id = line_comment.id))
ORDER BY line_comment.id;

-- name: CountBySubmission :many
SELECT submission.id, count(*) AS comments
FROM submission
JOIN line_comment ON line_comment.submission_id = submission.id
JOIN exercise ON exercise.id = submission.exercise_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
WHERE submission.person_id = @person_id AND (submission.person_id = @viewer OR course_role.role <> 'student')
    AND (course_role.role <> 'student' OR NOT EXISTS (SELECT 1 FROM held_comment WHERE held_comment.id = line_comment.id))
GROUP BY submission.id;

-- name: FindSubmission :one
SELECT submission.person_id, exercise.course_id, exercise.slug, course_role.role, submission.files,
    (SELECT count(*) FROM marked_exercise WHERE marked_exercise.exercise_id = exercise.id) AS marked
FROM submission
JOIN exercise ON exercise.id = submission.exercise_id
JOIN course_role ON course_role.course_id = exercise.course_id AND course_role.person_id = @viewer
WHERE submission.id = @id AND course_role.role <> 'student';

-- name: CreateComment :one
INSERT INTO line_comment (submission_id, file, line, body, author_id, for_marking, created_at)
VALUES (@submission_id, @file, @line, @body, @author_id, @for_marking, @now) RETURNING id;

-- name: EditComment :exec
UPDATE line_comment SET body = @body, edited_at = @now WHERE id = @id;

-- name: DeleteComment :exec
DELETE FROM line_comment WHERE id = @id;
