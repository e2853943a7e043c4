-- name: FindStaffCourse :one
SELECT assignment.course_id FROM assignment
JOIN course_role ON course_role.course_id = assignment.course_id AND course_role.person_id = @viewer
WHERE assignment.id = @id AND course_role.role <> 'student';

-- name: CountAssignments :one
SELECT count(*) FROM assignment WHERE course_id = @course_id;

-- name: CreateAssignment :one
-- UpdateAssignment fills it in, within the same write.
INSERT INTO assignment (course_id, title, published, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at)
VALUES (@course_id, '', 0, 0, 0, 'best', 'at_once', 'never', @now) RETURNING id;

-- name: UpdateAssignment :exec
UPDATE assignment SET title = @title, published = @published, opens_at = @opens_at, due_at = @due_at, closes_at = @closes_at,
    late_penalty = @late_penalty, max_attempts = @max_attempts, counts = @counts, show_hidden = @show_hidden, show_solutions = @show_solutions
WHERE id = @id;

-- name: DeleteAssignment :exec
DELETE FROM assignment WHERE id = @id;

-- name: ClearItems :exec
DELETE FROM assignment_exercise WHERE assignment_id = @assignment_id;

-- name: FindChoice :one
SELECT exercise.id, exercise.listed, exercise_version.title, assignment.id AS assignment_id, assignment.title AS assignment_title
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
LEFT JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
LEFT JOIN assignment ON assignment.id = assignment_exercise.assignment_id
WHERE exercise.course_id = @course_id AND exercise.slug = @slug;

-- name: AddItem :exec
INSERT INTO assignment_exercise (exercise_id, assignment_id, position, points) VALUES (@exercise_id, @assignment_id, @position, @points);

-- name: ListUnassigned :many
SELECT exercise.id, exercise.course_id, exercise.slug, exercise_version.title, exercise_version.language
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE exercise.course_id = @course_id AND exercise.listed = 1
    AND NOT EXISTS (SELECT 1 FROM assignment_exercise WHERE assignment_exercise.exercise_id = exercise.id)
ORDER BY exercise.position;

-- name: ListSections :many
SELECT id, name FROM section WHERE course_id = @course_id ORDER BY name;

-- name: ClearSectionDates :exec
DELETE FROM section_dates WHERE assignment_id = @assignment_id;

-- name: SetSectionDates :exec
REPLACE INTO section_dates (assignment_id, section_id, opens_at, due_at, closes_at)
VALUES (@assignment_id, @section_id, @opens_at, @due_at, @closes_at);

-- name: CountSubmitters :many
SELECT progress.exercise_id, count(*) AS students
FROM assignment
JOIN assignment_exercise ON assignment_exercise.assignment_id = assignment.id
JOIN progress ON progress.exercise_id = assignment_exercise.exercise_id
JOIN member ON member.course_id = assignment.course_id AND member.person_id = progress.person_id
JOIN person ON person.id = member.person_id
WHERE assignment.id = @id AND member.role = 'student' AND member.removed_at IS NULL AND person.admin = 0
GROUP BY progress.exercise_id;

-- name: ListStudents :many
SELECT person.id, person.name, member.login FROM member JOIN person ON person.id = member.person_id
WHERE member.course_id = @course_id AND member.role = 'student' AND member.removed_at IS NULL AND person.admin = 0
ORDER BY lower(person.name), person.id;

-- name: FindStudent :one
SELECT person_id FROM course_role WHERE course_id = @course_id AND person_id = @person_id AND role = 'student';

-- name: SetExtension :exec
REPLACE INTO extension (assignment_id, person_id, due_at, closes_at, extra_attempts, reason)
VALUES (@assignment_id, @person_id, @due_at, @closes_at, @extra_attempts, @reason);

-- name: DeleteExtension :exec
DELETE FROM extension WHERE assignment_id = @assignment_id AND person_id = @person_id;
