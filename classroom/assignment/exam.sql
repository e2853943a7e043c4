-- name: ListExams :many
SELECT exam.assignment_id, exam.minutes, exam.password, exam.networks, exam.one_session
FROM assignment JOIN exam ON exam.assignment_id = assignment.id
WHERE assignment.course_id = @course_id AND (CAST(@only AS INTEGER) = 0 OR assignment.id = @only);

-- name: SetExam :exec
INSERT INTO exam (assignment_id, minutes, password, networks, one_session)
VALUES (@assignment_id, @minutes, @password, @networks, @one_session)
ON CONFLICT (assignment_id) DO UPDATE
SET minutes = excluded.minutes, password = excluded.password, networks = excluded.networks, one_session = excluded.one_session;

-- name: DeleteExam :exec
DELETE FROM exam WHERE assignment_id = @assignment_id;

-- name: CountSittings :one
SELECT count(*) AS started, CAST(coalesce(sum(ending = ''), 0) AS INTEGER) AS running FROM sitting WHERE assignment_id = @assignment_id;

-- name: ListExtraTime :many
SELECT person_id, percent FROM extra_time WHERE course_id = @course_id;

-- name: ListSittings :many
SELECT sitting.assignment_id, sitting.person_id, sitting.started_at, sitting.ends_at
FROM assignment JOIN sitting ON sitting.assignment_id = assignment.id
WHERE assignment.course_id = @course_id AND (CAST(@only AS INTEGER) = 0 OR assignment.id = @only)
    AND (CAST(@person_id AS INTEGER) = 0 OR sitting.person_id = @person_id);

-- name: FindLastEnd :one
SELECT CAST(coalesce(max(ends_at), 0) AS INTEGER) FROM sitting WHERE assignment_id = @assignment_id AND started_at <= @started_by;

-- name: ListCollected :many
-- CROSS JOIN keeps the order, so that one student's terms read only their own submissions.
SELECT submission.id FROM assignment
CROSS JOIN sitting ON sitting.assignment_id = assignment.id
CROSS JOIN assignment_exercise ON assignment_exercise.assignment_id = assignment.id
CROSS JOIN submission ON submission.exercise_id = assignment_exercise.exercise_id AND submission.person_id = sitting.person_id
CROSS JOIN collected ON collected.submission_id = submission.id
WHERE assignment.course_id = @course_id AND (CAST(@only AS INTEGER) = 0 OR assignment.id = @only)
    AND (CAST(@person_id AS INTEGER) = 0 OR sitting.person_id = @person_id);
