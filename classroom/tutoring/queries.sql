-- name: FindSetting :one
SELECT enabled, per_student, per_class FROM tutor_setting WHERE assignment_id = @assignment_id;

-- name: FindSettingOf :one
SELECT tutor_setting.assignment_id, tutor_setting.per_student, tutor_setting.per_class
FROM assignment_exercise JOIN tutor_setting ON tutor_setting.assignment_id = assignment_exercise.assignment_id
WHERE assignment_exercise.exercise_id = @exercise_id AND tutor_setting.enabled = 1;

-- name: SetSetting :exec
INSERT INTO tutor_setting (assignment_id, enabled, per_student, per_class) VALUES (@assignment_id, @enabled, @per_student, @per_class)
ON CONFLICT (assignment_id) DO UPDATE SET enabled = excluded.enabled, per_student = excluded.per_student, per_class = excluded.per_class;

-- name: CountAnswers :one
SELECT COUNT(*) AS all_answers, CAST(COALESCE(SUM(tutor_exchange.person_id = @person_id), 0) AS INTEGER) AS own_answers
FROM assignment_exercise JOIN tutor_exchange ON tutor_exchange.exercise_id = assignment_exercise.exercise_id
WHERE assignment_exercise.assignment_id = @assignment_id;

-- Somebody who was erased while the tutor thought leaves no row.
-- name: AddExchange :exec
INSERT INTO tutor_exchange (person_id, exercise_id, asked_at, tokens, withheld, question, reply, original, work)
SELECT course_role.person_id, exercise.id, @asked_at, @tokens, @withheld, @question, @reply, @original, @work
FROM exercise JOIN course_role ON course_role.course_id = exercise.course_id
WHERE exercise.id = @exercise_id AND course_role.person_id = @person_id;

-- name: ListOwnExchanges :many
SELECT asked_at, withheld, question, reply FROM tutor_exchange WHERE exercise_id = @exercise_id AND person_id = @person_id ORDER BY id;

-- name: ListExchanges :many
SELECT exercise_id, asked_at, withheld, question, reply, original, work FROM tutor_exchange
WHERE person_id = @person_id AND exercise_id IN (SELECT assignment_exercise.exercise_id FROM assignment_exercise WHERE assignment_exercise.assignment_id = @assignment_id)
ORDER BY id;

-- name: FindName :one
SELECT name FROM person WHERE id = @id;

-- name: ListAskers :many
SELECT person.id, person.name, COUNT(*) AS answers, CAST(SUM(tutor_exchange.withheld <> '') AS INTEGER) AS withheld,
    CAST(SUM(tutor_exchange.tokens) AS INTEGER) AS tokens, CAST(MAX(tutor_exchange.asked_at) AS INTEGER) AS last_at
FROM assignment_exercise
JOIN tutor_exchange ON tutor_exchange.exercise_id = assignment_exercise.exercise_id
JOIN person ON person.id = tutor_exchange.person_id
WHERE assignment_exercise.assignment_id = @assignment_id
GROUP BY person.id ORDER BY last_at DESC, person.id;

-- name: ListPeople :many
SELECT person.id, person.name, member.first_name, member.last_name, member.login, member.email, member.student_number
FROM person LEFT JOIN member ON member.person_id = person.id AND member.course_id = @course_id
WHERE person.admin = 1 OR person.id IN (SELECT enrolled.person_id FROM member AS enrolled WHERE enrolled.course_id = @course_id);
