-- name: CreateClass :one
INSERT INTO live_class (course_id, section_id, assignment_id, exercise_id, started_at)
VALUES (@course_id, @section_id, @assignment_id, @exercise_id, @now) RETURNING id;

-- name: EndClass :exec
UPDATE live_class SET ended_at = @now WHERE id = @id AND ended_at IS NULL;

-- name: FindClassCourse :one
SELECT course_id FROM live_class WHERE id = @id;

-- name: ListRunning :many
SELECT live_class.id, live_class.course_id, live_class.section_id, live_class.assignment_id, live_class.exercise_id,
    live_class.paused, live_class.started_at, section.name AS section, assignment.title AS assignment
FROM live_class
LEFT JOIN section ON section.id = live_class.section_id
LEFT JOIN assignment ON assignment.id = live_class.assignment_id
WHERE live_class.ended_at IS NULL
ORDER BY live_class.id;

-- name: ListClassExercises :many
SELECT exercise.id, exercise.slug, exercise_version.id AS version_id, exercise_version.title, exercise_version.language
FROM live_class
JOIN exercise ON exercise.course_id = live_class.course_id
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
LEFT JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
WHERE live_class.id = @id
    AND (exercise.id = live_class.exercise_id OR (exercise.listed = 1 AND assignment_exercise.assignment_id = live_class.assignment_id))
ORDER BY assignment_exercise.position;

-- A section's class also takes those who join the course while it runs, since they are in no section yet.
-- name: ListStudents :many
SELECT person.id, person.name,
    CAST(EXISTS (SELECT 1 FROM exercise_opening WHERE exercise_opening.exercise_id = live_class.exercise_id
        AND exercise_opening.person_id = person.id AND exercise_opening.opens_at <= CAST(@now AS INTEGER)) AS INTEGER) AS reaches
FROM live_class
JOIN member ON member.course_id = live_class.course_id
JOIN person ON person.id = member.person_id
WHERE live_class.id = @id AND member.role = 'student' AND member.removed_at IS NULL AND person.admin = 0
    AND (live_class.section_id IS NULL
        OR EXISTS (SELECT 1 FROM section_member WHERE section_member.section_id = live_class.section_id AND section_member.person_id = person.id)
        OR (member.joined_at >= live_class.started_at AND NOT EXISTS (SELECT 1 FROM section_member
            JOIN section ON section.id = section_member.section_id
            WHERE section_member.person_id = person.id AND section.course_id = live_class.course_id)));

-- name: ListSections :many
SELECT id, name FROM section WHERE course_id = @course_id ORDER BY name;

-- name: ListOffered :many
SELECT exercise.id, exercise.slug, exercise_version.title, assignment.id AS assignment_id, assignment.title AS assignment
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
LEFT JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
LEFT JOIN assignment ON assignment.id = assignment_exercise.assignment_id
WHERE exercise.course_id = @course_id AND exercise.listed = 1
    AND (assignment.published = 1 OR (assignment.id IS NULL AND exercise.practice = 1))
    AND NOT EXISTS (SELECT 1 FROM exam WHERE exam.assignment_id = assignment.id)
ORDER BY assignment.id IS NULL, assignment.due_at IS NULL, assignment.due_at, assignment.id, assignment_exercise.position, exercise.position;

-- name: ListProgress :many
SELECT person_id, passes, best_score FROM progress WHERE exercise_id = @exercise_id AND attempts > 0;

-- name: ListLastEdits :many
SELECT draft.person_id, draft_edit.saved_at
FROM draft JOIN draft_edit ON draft_edit.draft_id = draft.id AND draft_edit.version = draft.version
WHERE draft.exercise_id = CAST(@exercise_id AS INTEGER) AND draft_edit.author_id IS NOT NULL AND draft_edit.saved_at >= @since;

-- name: ListLastResults :many
SELECT submission.person_id, result.graded_at, result.report
FROM submission JOIN result ON result.submission_id = submission.id
WHERE submission.exercise_id = @exercise_id AND submission.submitted_at >= @since
    AND (SELECT count(*) FROM submission AS later WHERE later.exercise_id = submission.exercise_id
        AND later.person_id = submission.person_id AND later.id > submission.id) < CAST(@most AS INTEGER);
