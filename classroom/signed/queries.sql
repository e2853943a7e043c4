-- name: ListSecrets :many
SELECT course_id, secret FROM course_secret;

-- name: FindSecretTime :one
SELECT created_at FROM course_secret WHERE course_id = @course_id;

-- name: SetSecret :exec
INSERT INTO course_secret (course_id, secret, created_at) VALUES (@course_id, @secret, @now)
ON CONFLICT (course_id) DO UPDATE SET secret = excluded.secret, created_at = excluded.created_at;

-- name: DeleteSecret :execrows
DELETE FROM course_secret WHERE course_id = @course_id;

-- name: ListAssigned :many
-- A course_id of 0 stands for any.
SELECT exercise.course_id, exercise.slug
FROM assignment
JOIN assignment_exercise ON assignment_exercise.assignment_id = assignment.id
JOIN exercise ON exercise.id = assignment_exercise.exercise_id
WHERE assignment.id = @id AND assignment.published = 1
    AND (CAST(@course_id AS INTEGER) = 0 OR assignment.course_id = @course_id)
ORDER BY assignment_exercise.position;

-- name: FindExerciseCourse :one
SELECT course_id FROM exercise
WHERE slug = @slug AND listed = 1 AND (CAST(@course_id AS INTEGER) = 0 OR course_id = @course_id)
ORDER BY course_id LIMIT 1;

-- name: ListMatches :many
-- The surest kind of id comes first.
SELECT person.id, person.name, person.admin, member.role, member.removed_at,
    CAST(CASE
        WHEN lower(member.student_number) = lower(CAST(@student AS TEXT)) THEN 1
        WHEN lower(member.login) = lower(CAST(@student AS TEXT)) THEN 2
        WHEN lower(member.email) = lower(CAST(@student AS TEXT)) THEN 3
        ELSE 4
    END AS INTEGER) AS kind
FROM member JOIN person ON person.id = member.person_id
WHERE member.course_id = @course_id AND (
    lower(member.student_number) = lower(CAST(@student AS TEXT)) OR lower(member.login) = lower(CAST(@student AS TEXT))
    OR lower(member.email) = lower(CAST(@student AS TEXT)) OR member.canvas_id = CAST(@student AS TEXT))
ORDER BY kind LIMIT 2;

-- name: SetStudentNumber :exec
UPDATE member SET student_number = @student WHERE course_id = @course_id AND person_id = @person_id;
