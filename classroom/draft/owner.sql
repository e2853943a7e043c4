-- name: FindLastTyped :one
SELECT CAST(coalesce(max(saved_at), 0) AS INTEGER) FROM draft_edit WHERE draft_id = @draft_id AND author_id IS NOT NULL;

-- name: ListTypedFiles :many
SELECT DISTINCT file FROM draft_edit WHERE draft_id = @draft_id AND author_id IS NOT NULL;

-- name: AppendLog :exec
INSERT INTO draft_edit (draft_id, version, author_id, client, seq, typed_at, saved_at, kind, file, body)
SELECT @target, later.version + CAST(@shift AS INTEGER), later.author_id, later.client, later.seq,
    later.typed_at, later.saved_at, later.kind, later.file, later.body
FROM draft_edit AS later WHERE later.draft_id = @source;

-- name: SetCheckpoint :exec
REPLACE INTO draft_checkpoint (draft_id, version, files) VALUES (@draft_id, @version, @files);

-- name: DeleteDraft :exec
DELETE FROM draft WHERE id = @id;

-- name: HandOverDraft :exec
UPDATE draft SET person_id = @owner, token = @token, version = @version, starter_id = CAST(@starter_id AS INTEGER) WHERE id = @id;
