-- name: AlignSittings :exec
-- Two sittings of one exam become one from the earlier start, so that all the work of both counts.
UPDATE sitting SET started_at = (SELECT min(either.started_at) FROM sitting AS either
    WHERE either.assignment_id = sitting.assignment_id AND (either.person_id = @into_id OR either.person_id = @from_id))
WHERE (sitting.person_id = @into_id OR sitting.person_id = @from_id)
    AND sitting.assignment_id IN (SELECT assignment.id FROM assignment WHERE assignment.course_id = @course_id);

-- name: DropShorterSittings :exec
DELETE FROM sitting WHERE sitting.person_id = @into_id
    AND EXISTS (SELECT 1 FROM sitting AS other WHERE other.person_id = @from_id AND other.assignment_id = sitting.assignment_id AND other.ends_at > sitting.ends_at)
    AND sitting.assignment_id IN (SELECT assignment.id FROM assignment WHERE assignment.course_id = @course_id);

-- name: MoveSittings :exec
UPDATE OR IGNORE sitting SET person_id = @into_id
WHERE sitting.person_id = @from_id AND assignment_id IN (SELECT assignment.id FROM assignment WHERE assignment.course_id = @course_id);

-- name: MoveLateWork :exec
UPDATE late_work SET person_id = @into_id
WHERE late_work.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: DropLesserExtraTime :exec
DELETE FROM extra_time WHERE extra_time.person_id = @into_id
    AND EXISTS (SELECT 1 FROM extra_time AS other WHERE other.person_id = @from_id AND other.course_id = extra_time.course_id AND other.percent > extra_time.percent)
    AND extra_time.course_id = @course_id;

-- name: MoveExtraTime :exec
UPDATE OR IGNORE extra_time SET person_id = @into_id WHERE extra_time.person_id = @from_id AND course_id = @course_id;

-- name: EraseSittings :exec
DELETE FROM sitting WHERE person_id = @person_id AND assignment_id IN (SELECT assignment.id FROM assignment WHERE assignment.course_id = @course_id);

-- name: EraseLateWork :exec
DELETE FROM late_work WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseExtraTime :exec
DELETE FROM extra_time WHERE person_id = @person_id AND course_id = @course_id;

-- name: FindExtraTime :one
SELECT CAST(coalesce(max(percent), 0) AS INTEGER) FROM extra_time WHERE person_id = @person_id AND course_id = @course_id;

-- name: ListSittings :many
SELECT assignment.title, sitting.started_at, sitting.ends_at, sitting.ending, sitting.address
FROM sitting JOIN assignment ON assignment.id = sitting.assignment_id
WHERE sitting.person_id = @person_id AND assignment.course_id = @course_id ORDER BY sitting.id;

-- name: ListLateWork :many
SELECT exercise.slug, late_work.typed_at, late_work.arrived_at, late_work.address, late_work.state, late_work.files
FROM late_work JOIN exercise ON exercise.id = late_work.exercise_id
WHERE late_work.person_id = @person_id AND exercise.course_id = @course_id ORDER BY late_work.id;

-- name: ListCollected :many
SELECT submission.id FROM submission
JOIN collected ON collected.submission_id = submission.id
JOIN exercise ON exercise.id = submission.exercise_id
WHERE submission.person_id = @person_id AND exercise.course_id = @course_id ORDER BY submission.id;
