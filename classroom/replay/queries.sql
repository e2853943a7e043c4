-- name: FindOwner :one
-- A removed student has no role, and an administrator need not be a member.
SELECT name FROM person WHERE person.id = @person_id AND (person.admin = 1
    OR EXISTS (SELECT 1 FROM member WHERE member.course_id = @course_id AND member.person_id = person.id));

-- name: FindArchived :one
SELECT exercise.id, exercise_version.title, exercise_version.language FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE exercise.course_id = @course_id AND exercise.slug = @slug;
