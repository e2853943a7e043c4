-- name: FindCourseByAnyCode :one
SELECT course.id FROM course WHERE course.code = @code
UNION ALL
SELECT retired_code.course_id FROM retired_code WHERE retired_code.code = @code
LIMIT 1;

-- name: FindAdmission :one
SELECT code, joinable FROM course WHERE id = @course_id;

-- name: CountPresentMembers :one
SELECT count(*) FROM member WHERE course_id = @course_id AND removed_at IS NULL;

-- name: AddMember :exec
INSERT INTO member (course_id, person_id, role, joined_at) VALUES (@course_id, @person_id, @role, @now);

-- name: FindMembership :one
SELECT role, removed_at FROM member WHERE course_id = @course_id AND person_id = @person_id;

-- name: CountCoursesWithoutSignInName :one
SELECT count(*) FROM course_role
WHERE course_role.person_id = @person_id AND NOT EXISTS (
    SELECT 1 FROM identity
    WHERE identity.person_id = course_role.person_id AND identity.kind = 'class' AND identity.realm = CAST(course_role.course_id AS TEXT)
);

-- name: ListSignInNames :many
SELECT id, kind, realm, subject, secret FROM identity
WHERE person_id = @person_id AND kind IN ('class', 'password') ORDER BY id;

-- name: RenamePerson :exec
UPDATE person SET name = @name WHERE id = @person_id;

-- name: RenameIdentity :exec
UPDATE identity SET subject = @subject WHERE id = @id;

-- name: ReplaceSecrets :exec
UPDATE identity SET secret = @secret WHERE person_id = @person_id AND kind IN ('class', 'password');

-- name: EndEverySession :exec
DELETE FROM session WHERE person_id = @person_id;

-- name: EndEveryKey :exec
DELETE FROM api_key WHERE person_id = @person_id;

-- name: EndEveryLink :exec
DELETE FROM identity WHERE person_id = @person_id AND +kind = 'oidc';
