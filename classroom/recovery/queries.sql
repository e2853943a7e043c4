-- name: ListAdministrators :many
-- A key made in the shell has an administrator's rights, but no way to sign in.
SELECT person.id, person.name FROM person
WHERE person.admin = 1 AND EXISTS (SELECT 1 FROM identity WHERE identity.person_id = person.id AND +identity.kind = 'password')
ORDER BY person.id;

-- name: ListStaff :many
-- A person_id of 0 lists them all.
SELECT person.id, person.name, member.course_id, member.role, course.title
FROM member JOIN person ON person.id = member.person_id JOIN course ON course.id = member.course_id
WHERE member.role <> 'student' AND member.removed_at IS NULL AND person.admin = 0
    AND (CAST(@person_id AS INTEGER) = 0 OR person.id = @person_id)
ORDER BY person.name COLLATE NOCASE, person.id, course.id;

-- name: SaveLink :exec
INSERT OR REPLACE INTO recovery_link (person_id, token_hash, expires_at) VALUES (@person_id, @token_hash, @expires_at);

-- name: FindLink :one
SELECT person.id, person.name, person.admin FROM recovery_link JOIN person ON person.id = recovery_link.person_id
WHERE recovery_link.token_hash = @token_hash AND recovery_link.expires_at > @now;
