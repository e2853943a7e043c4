-- name: FindCourse :one
SELECT assignment.course_id FROM exam
JOIN assignment ON assignment.id = exam.assignment_id
JOIN course_role ON course_role.course_id = assignment.course_id AND course_role.person_id = @viewer
WHERE exam.assignment_id = @id;

-- name: FindHolding :one
SELECT exam.assignment_id FROM course_role
JOIN exercise ON exercise.course_id = course_role.course_id
JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
JOIN exam ON exam.assignment_id = assignment_exercise.assignment_id
WHERE course_role.person_id = @viewer AND exercise.slug = @slug AND (CAST(@course_id AS INTEGER) = 0 OR exercise.course_id = @course_id)
ORDER BY exercise.course_id LIMIT 1;

-- name: FindSitting :one
SELECT * FROM sitting WHERE person_id = @person_id AND assignment_id = @assignment_id;

-- name: FindRunning :one
-- Every request of a signed-in person asks this. One who is no longer a student of the course is free.
SELECT sitting.id, sitting.assignment_id, sitting.started_at, sitting.ends_at, assignment.course_id,
    exam.minutes, exam.password, exam.networks, exam.one_session,
    (SELECT count(*) FROM seat WHERE seat.sitting_id = sitting.id) AS seats,
    CAST(EXISTS (SELECT 1 FROM seat WHERE seat.sitting_id = sitting.id AND seat.token_hash = @token_hash) AS BOOLEAN) AS seated
FROM sitting
JOIN exam ON exam.assignment_id = sitting.assignment_id
JOIN assignment ON assignment.id = sitting.assignment_id
JOIN member ON member.course_id = assignment.course_id AND member.person_id = sitting.person_id
WHERE sitting.person_id = @person_id AND sitting.ending = '' AND sitting.ends_at >= @ended_by
    AND member.role = 'student' AND member.removed_at IS NULL
LIMIT 1;

-- name: IsBusy :one
SELECT EXISTS (SELECT 1 FROM sitting WHERE person_id = @person_id AND id <> @but_id AND ending = '' AND ends_at >= @ended_by);

-- name: CreateSitting :one
INSERT INTO sitting (assignment_id, person_id, started_at, ends_at) VALUES (@assignment_id, @person_id, @started_at, @ends_at) RETURNING *;

-- name: SetEnd :exec
UPDATE sitting SET ends_at = @ends_at, ending = @ending WHERE id = @id;

-- name: SetAddress :exec
UPDATE sitting SET address = @address WHERE id = @id;

-- name: ListDue :many
SELECT assignment_id, person_id FROM sitting WHERE ending = '' AND ends_at < @ended_by ORDER BY ends_at;

-- name: ListSittings :many
SELECT * FROM sitting WHERE assignment_id = @assignment_id ORDER BY id;

-- name: ListCandidates :many
SELECT sqlc.embed(sitting),
    (SELECT count(*) FROM seat WHERE seat.sitting_id = sitting.id) AS seats,
    (SELECT count(*) FROM assignment_exercise WHERE assignment_exercise.assignment_id = sitting.assignment_id AND EXISTS (
        SELECT 1 FROM submission WHERE submission.exercise_id = assignment_exercise.exercise_id
            AND submission.person_id = sitting.person_id AND submission.submitted_at >= sitting.started_at)) AS submitted,
    (SELECT count(*) FROM late_work JOIN assignment_exercise ON assignment_exercise.exercise_id = late_work.exercise_id
        WHERE late_work.person_id = sitting.person_id AND assignment_exercise.assignment_id = sitting.assignment_id AND late_work.state = 'waiting') AS late
FROM sitting WHERE sitting.assignment_id = @assignment_id;

-- name: ListExercises :many
SELECT exercise_id FROM assignment_exercise WHERE assignment_id = @assignment_id ORDER BY position;

-- name: CountOtherSeats :one
SELECT count(*) FROM seat WHERE sitting_id = @sitting_id AND token_hash <> @token_hash;

-- name: CreateSeat :exec
INSERT OR IGNORE INTO seat (sitting_id, token_hash) VALUES (@sitting_id, @token_hash);

-- name: TrimSeats :exec
DELETE FROM seat WHERE seat.sitting_id = @sitting_id
    AND (SELECT count(*) FROM seat AS later WHERE later.sitting_id = seat.sitting_id AND later.id > seat.id) >= CAST(@most AS INTEGER);

-- name: DeleteSeats :exec
DELETE FROM seat WHERE sitting_id = @sitting_id;

-- name: ListAnnouncements :many
SELECT id, body, created_at FROM announcement WHERE assignment_id = @assignment_id ORDER BY id;

-- name: CreateAnnouncement :exec
INSERT INTO announcement (assignment_id, body, created_at) VALUES (@assignment_id, @body, @now);

-- name: CountLate :one
SELECT count(*) AS every, CAST(coalesce(sum(files = CAST(@files AS TEXT)), 0) AS INTEGER) AS same
FROM late_work WHERE person_id = @person_id AND exercise_id = @exercise_id;

-- name: CreateLate :exec
INSERT INTO late_work (person_id, exercise_id, draft_version, ended_at, typed_at, arrived_at, address, state, files, draft_files)
VALUES (@person_id, @exercise_id, @draft_version, @ended_at, @typed_at, @arrived_at, @address, 'waiting', @files, @draft_files);

-- name: ListLate :many
SELECT late_work.id, late_work.person_id, late_work.exercise_id, exercise_version.title,
    late_work.ended_at, late_work.typed_at, late_work.arrived_at, late_work.address, late_work.state
FROM late_work
JOIN assignment_exercise ON assignment_exercise.exercise_id = late_work.exercise_id
JOIN exercise ON exercise.id = late_work.exercise_id
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE late_work.person_id = @person_id AND assignment_exercise.assignment_id = @assignment_id
ORDER BY late_work.id;

-- name: FindLate :one
SELECT late_work.exercise_id, exercise.slug, late_work.draft_version, late_work.ended_at, late_work.arrived_at, late_work.state,
    late_work.files, late_work.draft_files
FROM late_work
JOIN assignment_exercise ON assignment_exercise.exercise_id = late_work.exercise_id
JOIN exercise ON exercise.id = late_work.exercise_id
WHERE late_work.id = @id AND late_work.person_id = @person_id AND assignment_exercise.assignment_id = @assignment_id;

-- name: ListWaitingLate :many
SELECT late_work.id, late_work.person_id, late_work.exercise_id FROM late_work
JOIN assignment_exercise ON assignment_exercise.exercise_id = late_work.exercise_id
JOIN sitting ON sitting.assignment_id = assignment_exercise.assignment_id AND sitting.person_id = late_work.person_id
WHERE assignment_exercise.assignment_id = @assignment_id AND late_work.state = 'waiting'
ORDER BY late_work.typed_at DESC, late_work.id DESC;

-- name: SetDecision :exec
UPDATE late_work SET state = @state WHERE id = @id;

-- name: ListAllowances :many
SELECT person.id, person.name, member.login, CAST(coalesce(extra_time.percent, 0) AS INTEGER) AS percent
FROM member JOIN person ON person.id = member.person_id
LEFT JOIN extra_time ON extra_time.course_id = member.course_id AND extra_time.person_id = member.person_id
WHERE member.course_id = @course_id AND member.role = 'student' AND member.removed_at IS NULL AND person.admin = 0
ORDER BY lower(person.name), person.id;

-- name: FindAllowance :one
SELECT CAST(coalesce(extra_time.percent, 0) AS INTEGER) FROM course_role
LEFT JOIN extra_time ON extra_time.course_id = course_role.course_id AND extra_time.person_id = course_role.person_id
WHERE course_role.course_id = @course_id AND course_role.person_id = @person_id AND course_role.role = 'student';

-- name: SetAllowance :exec
REPLACE INTO extra_time (course_id, person_id, percent) VALUES (@course_id, @person_id, @percent);

-- name: DeleteAllowance :exec
DELETE FROM extra_time WHERE course_id = @course_id AND person_id = @person_id;
