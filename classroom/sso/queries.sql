-- name: FindLinked :one
SELECT person.id, person.name, person.admin FROM identity JOIN person ON person.id = identity.person_id
WHERE identity.kind = 'oidc' AND identity.realm = @issuer AND identity.subject = @subject;

-- name: SaveLink :exec
INSERT INTO identity (person_id, kind, realm, subject, secret, label, created_at)
VALUES (@person_id, 'oidc', @issuer, @subject, '', @label, @now)
ON CONFLICT (kind, realm, subject) DO UPDATE SET label = excluded.label;

-- name: CountLinks :one
SELECT count(*) FROM identity WHERE person_id = @person_id AND +kind = 'oidc' AND realm = @issuer;

-- name: DeleteLink :execrows
DELETE FROM identity WHERE id = @id AND person_id = @person_id AND kind = 'oidc';

-- name: FindPassword :one
SELECT CAST(coalesce(max(secret), '') AS TEXT) FROM identity WHERE person_id = @person_id;

-- name: ListNamed :many
-- Every membership of each person whom some roster gives the address or the login.
-- SQLite's lower() folds ASCII alone, so no other letter can pass for one of those.
SELECT person.id, person.name, person.admin, member.course_id, member.role,
    CAST(member.email <> '' AND lower(member.email) = lower(CAST(@email AS TEXT)) AS INTEGER) AS by_email,
    CAST(member.login <> '' AND lower(member.login) = lower(CAST(@login AS TEXT)) AS INTEGER) AS by_login
FROM member JOIN person ON person.id = member.person_id
WHERE member.person_id IN (
    SELECT mailed.person_id FROM member AS mailed WHERE lower(mailed.email) = nullif(lower(CAST(@email AS TEXT)), '')
    UNION
    SELECT known.person_id FROM member AS known WHERE lower(known.login) = nullif(lower(CAST(@login AS TEXT)), '')
)
ORDER BY person.id, member.course_id;

-- name: ListCourses :many
SELECT course_id FROM member WHERE person_id = @person_id;

-- name: SetEmail :exec
UPDATE member SET email = @email WHERE course_id = @course_id AND person_id = @person_id;
