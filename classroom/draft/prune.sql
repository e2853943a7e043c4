-- name: FindOrigin :one
SELECT version, traces FROM draft_origin WHERE draft_id = @draft_id;

-- name: SetOrigin :exec
REPLACE INTO draft_origin (draft_id, version, traces) VALUES (@draft_id, @version, @traces);

-- name: ListAgedDrafts :many
SELECT id, token, CAST(coalesce(starter_id, 0) AS INTEGER) AS starter_id, version FROM draft
WHERE id > @after AND (SELECT saved_at FROM draft_edit WHERE draft_id = draft.id ORDER BY draft_edit.version LIMIT 1) < CAST(@cutoff AS INTEGER)
ORDER BY id LIMIT 100;

-- name: ListFirstEdits :many
SELECT version, author_id, client, seq, saved_at, kind, file, CAST(octet_length(body) AS INTEGER) AS size FROM draft_edit
WHERE draft_id = @draft_id ORDER BY version LIMIT @most;

-- name: FindToken :one
SELECT token FROM draft WHERE id = @id;

-- name: DeleteEditsUntil :exec
DELETE FROM draft_edit WHERE draft_id = @draft_id AND version <= @until;

-- name: DeleteCheckpointsBefore :exec
DELETE FROM draft_checkpoint WHERE draft_id = @draft_id AND version < @version;
