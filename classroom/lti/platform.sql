-- name: ListPlatforms :many
SELECT * FROM lti_platform ORDER BY id;

-- name: FindPlatform :one
SELECT * FROM lti_platform WHERE id = @id;

-- name: ListPlatformsOfIssuer :many
SELECT * FROM lti_platform WHERE issuer = @issuer;

-- name: SavePlatform :one
INSERT INTO lti_platform (id, name, issuer, client_id, auth_url, token_url, keys_url, audience, deployments, sites)
VALUES (nullif(CAST(@id AS INTEGER), 0), @name, @issuer, @client_id, @auth_url, @token_url, @keys_url, @audience, @deployments, @sites)
ON CONFLICT (id) DO UPDATE SET name = excluded.name, issuer = excluded.issuer, client_id = excluded.client_id,
    auth_url = excluded.auth_url, token_url = excluded.token_url, keys_url = excluded.keys_url,
    audience = excluded.audience, deployments = excluded.deployments, sites = excluded.sites
RETURNING id;

-- name: DeletePlatform :exec
DELETE FROM lti_platform WHERE id = @id;

-- name: ListKeys :many
SELECT * FROM lti_key ORDER BY signs_from DESC;

-- name: CreateKey :exec
INSERT INTO lti_key (id, private, signs_from) VALUES (@id, @private, @signs_from);

-- name: DeleteKey :exec
DELETE FROM lti_key WHERE id = @id;

-- name: CreateTicket :exec
INSERT INTO lti_ticket (token_hash, errand, content, expires_at) VALUES (@token_hash, @errand, @content, @expires_at);

-- name: FindTicket :one
SELECT content FROM lti_ticket WHERE token_hash = @token_hash AND errand = @errand AND expires_at > @now;

-- name: DeleteTicket :exec
DELETE FROM lti_ticket WHERE token_hash = @token_hash;

-- name: DeleteExpiredTickets :exec
DELETE FROM lti_ticket WHERE expires_at <= @now;
