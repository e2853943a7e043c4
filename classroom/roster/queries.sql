-- name: ListMembers :many
-- A person_id of 0 lists everybody. elsewhere counts their other courses that the viewer does not instruct.
SELECT person.id, person.name, person.admin, member.role, member.joined_at, member.removed_at,
    member.first_name, member.last_name, member.login, member.email, member.student_number, member.canvas_id,
    CAST(coalesce(identity.subject, '') AS TEXT) AS sign_in_name, CAST(coalesce(identity.secret, '') AS TEXT) AS secret,
    (SELECT count(*) FROM member AS other WHERE other.person_id = person.id AND other.role <> 'student') AS staff_roles,
    (SELECT count(*) FROM member AS other
        LEFT JOIN member AS own ON own.course_id = other.course_id AND own.person_id = @viewer
            AND own.role = 'instructor' AND own.removed_at IS NULL
        WHERE other.person_id = person.id AND other.course_id <> member.course_id AND own.role IS NULL) AS elsewhere
FROM member
JOIN person ON person.id = member.person_id
LEFT JOIN identity ON identity.id = (
    SELECT min(here.id) FROM identity AS here
    WHERE here.person_id = person.id AND +here.kind = 'class' AND here.realm = CAST(member.course_id AS TEXT)
)
WHERE member.course_id = @course_id AND (CAST(@person_id AS INTEGER) = 0 OR member.person_id = @person_id)
ORDER BY person.id;

-- name: SetDetails :exec
UPDATE member SET first_name = @first_name, last_name = @last_name, login = @login, email = @email,
    student_number = @student_number, canvas_id = @canvas_id
WHERE course_id = @course_id AND person_id = @person_id;

-- name: SetRole :exec
UPDATE member SET role = @role WHERE course_id = @course_id AND person_id = @person_id;

-- name: SetRemoved :exec
UPDATE member SET removed_at = @removed_at WHERE course_id = @course_id AND person_id = @person_id;

-- name: CountOtherInstructors :one
SELECT count(*) FROM member
WHERE course_id = @course_id AND person_id <> @person_id AND role = 'instructor' AND removed_at IS NULL;

-- name: CountCourses :one
SELECT count(*) FROM member WHERE person_id = @person_id AND removed_at IS NULL;

-- name: ListSections :many
SELECT section.id, section.name,
    (SELECT count(*) FROM section_member
        JOIN member ON member.course_id = section.course_id AND member.person_id = section_member.person_id
        WHERE section_member.section_id = section.id AND member.role = 'student' AND member.removed_at IS NULL) AS students,
    (SELECT count(*) FROM section_dates WHERE section_dates.section_id = section.id) AS dates
FROM section WHERE section.course_id = @course_id;

-- name: ListPlaces :many
SELECT section_member.section_id, section_member.person_id
FROM section JOIN section_member ON section_member.section_id = section.id
WHERE section.course_id = @course_id AND (CAST(@person_id AS INTEGER) = 0 OR section_member.person_id = @person_id);

-- name: CreateSection :one
INSERT INTO section (course_id, name) VALUES (@course_id, @name) RETURNING id;

-- name: RenameSection :exec
UPDATE section SET name = @name WHERE id = @id;

-- name: DeleteSection :exec
DELETE FROM section WHERE id = @id;

-- name: EnterSection :exec
INSERT INTO section_member (section_id, person_id) VALUES (@section_id, @person_id);

-- name: LeaveSection :exec
DELETE FROM section_member WHERE section_id = @section_id AND person_id = @person_id;

-- name: SetJoinable :exec
UPDATE course SET joinable = @joinable WHERE id = @course_id;

-- name: CountCodeUses :one
SELECT count(*) FROM (
    SELECT course.id FROM course WHERE course.code = @code
    UNION ALL
    SELECT retired_code.course_id FROM retired_code WHERE retired_code.code = @code
);

-- name: CountRetiredCodes :one
SELECT count(*) FROM retired_code WHERE course_id = @course_id;

-- name: RetireCode :exec
INSERT INTO retired_code (code, course_id) SELECT course.code, course.id FROM course WHERE course.id = @course_id;

-- name: SetCode :exec
UPDATE course SET code = @code WHERE id = @course_id;

-- name: CreateInvitation :exec
INSERT INTO invitation (token_hash, course_id, role, note, author_id, expires_at)
VALUES (@token_hash, @course_id, @role, @note, @author_id, @expires_at);

-- name: ListInvitations :many
SELECT id, role, note, expires_at FROM invitation WHERE course_id = @course_id AND expires_at > @now ORDER BY id;

-- name: FindInvitation :one
SELECT invitation.id, invitation.role, invitation.expires_at, invitation.author_id, invitation.course_id, course.title, course.code
FROM invitation
JOIN course ON course.id = invitation.course_id
JOIN course_role ON course_role.course_id = invitation.course_id AND course_role.person_id = invitation.author_id
WHERE invitation.token_hash = @token_hash AND invitation.expires_at > @now AND course_role.role = 'instructor';

-- name: DeleteInvitation :execrows
DELETE FROM invitation WHERE id = @id AND course_id = @course_id;

-- name: DeleteInvitationsBy :exec
DELETE FROM invitation WHERE course_id = @course_id AND author_id = @author_id;

-- name: DeleteExpiredInvitations :exec
DELETE FROM invitation WHERE expires_at <= @now;
