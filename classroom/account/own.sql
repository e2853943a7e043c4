-- name: ListWays :many
SELECT identity.id, identity.kind, identity.realm, identity.subject, identity.secret, identity.label,
    course.title, course.code, member.role
FROM identity
LEFT JOIN course ON identity.kind = 'class' AND CAST(course.id AS TEXT) = identity.realm
LEFT JOIN member ON member.course_id = course.id AND member.person_id = identity.person_id AND member.removed_at IS NULL
WHERE identity.person_id = @person_id
ORDER BY identity.id;

-- name: FindSessionStart :one
SELECT created_at FROM session WHERE token_hash = @token_hash AND person_id = @person_id AND expires_at > @now;

-- name: VoidRecoveryLink :exec
DELETE FROM recovery_link WHERE person_id = @person_id;
