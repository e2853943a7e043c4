-- name: ListTerms :many
-- The exercise of that name in each course that the viewer teaches, the newest course first.
SELECT exercise.id, exercise.course_id, course.title AS course_title, exercise_version.id AS version_id,
    exercise_version.title, exercise_version.language
FROM course_role
JOIN course ON course.id = course_role.course_id
JOIN exercise ON exercise.course_id = course.id AND exercise.slug = @slug
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE course_role.person_id = @viewer AND course_role.role <> 'student'
ORDER BY course.id DESC;

-- name: ListSubmissions :many
SELECT submission.id, submission.person_id, person.name, submission.version_id, submission.submitted_at, result.score,
    CAST(person.admin = 0 AND coalesce(member.role, '') = 'student' AS INTEGER) AS by_student, member.removed_at
FROM submission
JOIN person ON person.id = submission.person_id
LEFT JOIN member ON member.course_id = @course_id AND member.person_id = person.id
LEFT JOIN result ON result.submission_id = submission.id
WHERE submission.exercise_id = @exercise_id ORDER BY submission.id;

-- name: FindFiles :one
SELECT files FROM submission WHERE id = @id;
