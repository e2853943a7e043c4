-- name: CreatePerson :one
INSERT INTO person (name, admin, created_at) VALUES (@name, @admin, @now) RETURNING id;

-- name: CreateIdentity :exec
INSERT INTO identity (person_id, kind, realm, subject, secret, created_at)
VALUES (@person_id, @kind, @realm, @subject, @secret, @now);

-- name: FindIdentity :one
SELECT person.id, person.name, person.admin, identity.secret
FROM identity JOIN person ON person.id = identity.person_id
WHERE identity.kind = @kind AND identity.realm = @realm AND identity.subject = @subject;

-- name: CountAdministrators :one
-- A key made in the shell has an administrator's rights, but no way to sign in.
SELECT count(*) FROM person JOIN identity ON identity.person_id = person.id WHERE person.admin = 1;

-- name: CreateSetupLink :exec
INSERT INTO one_time_link (token_hash, purpose, created_at) VALUES (@token_hash, 'setup', @now);

-- name: CountSetupLinks :one
SELECT count(*) FROM one_time_link WHERE token_hash = @token_hash AND purpose = 'setup';

-- name: DeleteSetupLinks :exec
DELETE FROM one_time_link WHERE purpose = 'setup';

-- name: InstructBuiltinCourse :exec
INSERT INTO member (course_id, person_id, role, joined_at)
SELECT id, @person_id, 'instructor', @now FROM course WHERE builtin = 1;

-- name: CreateSession :exec
INSERT INTO session (token_hash, person_id, created_at, expires_at)
VALUES (@token_hash, @person_id, @now, @expires_at);

-- name: FindSession :one
SELECT person.id, person.name, person.admin
FROM session JOIN person ON person.id = session.person_id
WHERE session.token_hash = @token_hash AND session.expires_at > @now AND session.platform_id IS NULL;

-- name: DeleteSession :exec
DELETE FROM session WHERE token_hash = @token_hash;

-- name: DeleteExpiredSessions :exec
DELETE FROM session WHERE expires_at <= @now;

-- name: ListLikeSubjects :many
-- One in ASCII with no comma is plain already, and so is alike only if it is equal.
SELECT subject FROM identity WHERE kind = @kind AND realm = @realm
    AND (subject = @plain OR length(subject) <> length(CAST(subject AS BLOB)) OR instr(subject, ',') > 0);
