-- name: MoveTutorExchanges :exec
UPDATE tutor_exchange SET person_id = @into_id
WHERE tutor_exchange.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseTutorExchanges :exec
DELETE FROM tutor_exchange WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseErrands :exec
DELETE FROM errand WHERE person_id = @person_id AND course_id = @course_id;

-- Any answer about the course may name the student.
-- name: EraseInquiries :exec
DELETE FROM errand WHERE course_id = @course_id AND kind = 'inquiry';

-- name: ListTutorExchanges :many
SELECT exercise.slug, tutor_exchange.asked_at, tutor_exchange.question, tutor_exchange.reply, tutor_exchange.work
FROM tutor_exchange JOIN exercise ON exercise.id = tutor_exchange.exercise_id
WHERE tutor_exchange.person_id = @person_id AND exercise.course_id = @course_id ORDER BY tutor_exchange.id;
