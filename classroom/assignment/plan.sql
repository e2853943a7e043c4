-- name: ListAssignments :many
SELECT id, course_id, title, published, opens_at, due_at, closes_at, late_penalty, max_attempts, counts, show_hidden, show_solutions
FROM assignment
WHERE course_id = @course_id AND (CAST(@only AS INTEGER) = 0 OR id = @only)
ORDER BY due_at IS NULL, due_at, id;

-- name: ListItems :many
SELECT assignment_exercise.assignment_id, assignment_exercise.points, exercise.id, exercise.slug, exercise.listed,
    exercise_version.title, exercise_version.language
FROM assignment
JOIN assignment_exercise ON assignment_exercise.assignment_id = assignment.id
JOIN exercise ON exercise.id = assignment_exercise.exercise_id
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE assignment.course_id = @course_id AND (CAST(@only AS INTEGER) = 0 OR assignment.id = @only)
ORDER BY assignment_exercise.position;

-- name: ListSectionDates :many
SELECT section_dates.assignment_id, section_dates.section_id, section.name,
    section_dates.opens_at, section_dates.due_at, section_dates.closes_at
FROM assignment
JOIN section_dates ON section_dates.assignment_id = assignment.id
JOIN section ON section.id = section_dates.section_id
WHERE assignment.course_id = @course_id AND (CAST(@only AS INTEGER) = 0 OR assignment.id = @only)
ORDER BY section.name;

-- name: ListSectionMembers :many
SELECT section_member.section_id, section_member.person_id
FROM section JOIN section_member ON section_member.section_id = section.id
WHERE section.course_id = @course_id AND (CAST(@person_id AS INTEGER) = 0 OR section_member.person_id = @person_id);

-- name: ListExtensions :many
SELECT extension.assignment_id, extension.person_id, extension.due_at, extension.closes_at, extension.extra_attempts, extension.reason
FROM assignment JOIN extension ON extension.assignment_id = assignment.id
WHERE assignment.course_id = @course_id AND (CAST(@only AS INTEGER) = 0 OR assignment.id = @only)
    AND (CAST(@person_id AS INTEGER) = 0 OR extension.person_id = @person_id);

-- name: FindAssignmentOf :one
SELECT assignment.id, assignment.course_id, course.time_zone
FROM assignment_exercise
JOIN assignment ON assignment.id = assignment_exercise.assignment_id
JOIN course ON course.id = assignment.course_id
WHERE assignment_exercise.exercise_id = @exercise_id;
