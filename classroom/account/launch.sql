-- name: CreateLaunchedSession :exec
INSERT INTO session (token_hash, person_id, created_at, expires_at, platform_id, subject, framers)
VALUES (@token_hash, @person_id, @now, @expires_at, CAST(@platform_id AS INTEGER), @subject, @framers);

-- name: FindLaunchedSession :one
SELECT person.id, person.name, session.framers
FROM session JOIN person ON person.id = session.person_id
WHERE session.token_hash = @token_hash AND session.expires_at > @now AND EXISTS (
    SELECT 1 FROM lti_opening
    WHERE lti_opening.platform_id = session.platform_id AND lti_opening.subject = session.subject AND lti_opening.person_id = session.person_id);
