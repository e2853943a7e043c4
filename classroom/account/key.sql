-- name: CreateKey :exec
INSERT INTO api_key (token_hash, person_id, name, scope, created_at)
VALUES (@token_hash, @person_id, @name, @scope, @now);

-- name: FindKey :one
SELECT api_key.id, api_key.name, api_key.scope, api_key.created_at, api_key.used_at,
    person.id AS owner_id, person.name AS owner_name, person.admin,
    (SELECT count(*) FROM staff WHERE staff.person_id = person.id) AS owner_is_staff
FROM api_key JOIN person ON person.id = api_key.person_id
WHERE api_key.token_hash = @token_hash;

-- name: ListKeys :many
-- A person_id of 0 lists everybody's.
SELECT api_key.id, api_key.name, api_key.scope, api_key.created_at, api_key.used_at,
    person.id AS owner_id, person.name AS owner_name, person.admin,
    (SELECT count(*) FROM staff WHERE staff.person_id = person.id) AS owner_is_staff
FROM api_key JOIN person ON person.id = api_key.person_id
WHERE CAST(@person_id AS INTEGER) = 0 OR api_key.person_id = @person_id
ORDER BY api_key.id DESC;

-- name: MarkKeyUsed :exec
UPDATE api_key SET used_at = CAST(@now AS INTEGER) WHERE id = @id;

-- name: DeleteKey :one
DELETE FROM api_key
WHERE api_key.id = @id AND (api_key.person_id = @viewer OR EXISTS (SELECT 1 FROM person WHERE person.id = @viewer AND person.admin = 1))
RETURNING name, person_id;

-- name: CountAsStaff :one
SELECT count(*) FROM staff WHERE person_id = @person_id;

-- name: FindKeyByID :one
SELECT api_key.id, api_key.name, api_key.scope, api_key.created_at, api_key.used_at,
    person.id AS owner_id, person.name AS owner_name, person.admin,
    (SELECT count(*) FROM staff WHERE staff.person_id = person.id) AS owner_is_staff
FROM api_key JOIN person ON person.id = api_key.person_id
WHERE api_key.id = @id;
