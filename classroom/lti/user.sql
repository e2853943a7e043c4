-- name: FindUser :one
SELECT * FROM lti_user WHERE context_id = @context_id AND subject = @subject;

-- name: ListUsers :many
SELECT * FROM lti_user WHERE context_id = @context_id;

-- name: CreateUser :one
INSERT INTO lti_user (context_id, subject, person_id, role) VALUES (@context_id, @subject, @person_id, @role) RETURNING *;

-- name: UpdateUser :exec
UPDATE lti_user SET role = @role, dropped = @dropped WHERE id = @id;

-- name: ListKnown :many
-- Those whom the platform has called by the subject in its other courses, and who have no subject in this one.
SELECT lti_user.person_id, lti_context.course_id
FROM lti_user JOIN lti_context ON lti_context.id = lti_user.context_id
WHERE lti_user.subject = @subject AND lti_context.platform_id = @platform_id
    AND NOT EXISTS (SELECT 1 FROM lti_user AS taken WHERE taken.person_id = lti_user.person_id AND taken.context_id = @context_id)
ORDER BY lti_user.id;

-- name: ListOnRoster :many
-- SQLite's lower() folds ASCII alone, so no other letter can pass for one of those.
SELECT member.person_id FROM member JOIN person ON person.id = member.person_id
WHERE member.course_id = @course_id AND member.role = 'student' AND person.admin = 0
    AND (lower(member.email) = nullif(lower(CAST(@email AS TEXT)), '') OR member.student_number = nullif(CAST(@number AS TEXT), ''))
    AND NOT EXISTS (SELECT 1 FROM lti_user JOIN lti_context ON lti_context.id = lti_user.context_id
        WHERE lti_user.person_id = member.person_id AND lti_context.course_id = member.course_id AND lti_context.connected = 1);

-- name: CountOpenings :one
SELECT count(*) FROM lti_opening WHERE platform_id = @platform_id AND subject = @subject AND person_id = @person_id;

-- name: ListOpenedCourses :many
SELECT DISTINCT course.id, course.title, person.id AS person_id, person.name FROM lti_opening
JOIN person ON person.id = lti_opening.person_id
JOIN member ON member.person_id = person.id AND member.role = 'instructor' AND member.removed_at IS NULL
JOIN course ON course.id = member.course_id
WHERE lti_opening.platform_id = @platform_id AND lti_opening.subject = @subject ORDER BY course.id DESC;

-- name: CountOtherWaysIn :one
SELECT count(*) FROM identity WHERE person_id = @person_id AND (secret <> '' OR kind = 'oidc');

-- name: FindMember :one
SELECT person.name, member.role, member.removed_at FROM member JOIN person ON person.id = member.person_id
WHERE member.course_id = @course_id AND member.person_id = @person_id;

-- name: AddMember :exec
INSERT INTO member (course_id, person_id, role, joined_at) VALUES (@course_id, @person_id, @role, @now);

-- name: UpdateMember :exec
UPDATE member SET role = @role, removed_at = @removed_at WHERE course_id = @course_id AND person_id = @person_id;

-- name: ListDetailsLike :many
SELECT email, student_number FROM member WHERE course_id = @course_id
    AND (lower(email) = nullif(lower(CAST(@email AS TEXT)), '') OR student_number = nullif(CAST(@number AS TEXT), ''));

-- name: SetDetails :exec
UPDATE member SET first_name = @first_name, last_name = @last_name, email = @email, student_number = @student_number
WHERE course_id = @course_id AND person_id = @person_id;

-- name: CountPlaces :one
SELECT count(*) FROM lti_user JOIN lti_context ON lti_context.id = lti_user.context_id
WHERE lti_user.person_id = @person_id AND lti_context.course_id = @course_id AND lti_context.connected = 1 AND lti_user.dropped = 0;

-- name: CountOtherInstructors :one
SELECT count(*) FROM member WHERE course_id = @course_id AND person_id <> @person_id AND role = 'instructor' AND removed_at IS NULL;
