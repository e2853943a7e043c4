-- name: KeepPaused :exec
INSERT INTO paused_sandbox (id, record) VALUES (@id, @record)
ON CONFLICT (id) DO UPDATE SET record = excluded.record;

-- name: DropPaused :exec
DELETE FROM paused_sandbox WHERE id = @id;

-- name: ListPaused :many
SELECT id, record FROM paused_sandbox;
