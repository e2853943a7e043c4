-- name: FindDraft :one
SELECT id, token, CAST(starter_id AS INTEGER) AS starter_id, version FROM draft WHERE person_id = @owner AND exercise_id = CAST(@exercise_id AS INTEGER);

-- name: CreateDraft :one
INSERT INTO draft (token, person_id, exercise_id, starter_id, version, created_at)
VALUES (@token, @owner, CAST(@exercise_id AS INTEGER), CAST(@starter_id AS INTEGER), 0, @now)
ON CONFLICT (person_id, exercise_id) DO NOTHING
RETURNING id;

-- name: AdvanceDraft :execrows
-- A project's draft has no starter, and max leaves NULL as it is.
UPDATE draft SET version = @next, starter_id = max(starter_id, CAST(@starter_id AS INTEGER))
WHERE id = @id AND token = @token AND version = @previous;

-- name: CreateEdit :exec
INSERT INTO draft_edit (draft_id, version, author_id, client, seq, typed_at, saved_at, kind, file, body)
VALUES (@draft_id, @version, @author_id, @client, @seq, @typed_at, @saved_at, @kind, @file, @body);

-- name: ListEdits :many
SELECT client, seq, typed_at, kind, file, body FROM draft_edit
WHERE draft_id = @draft_id AND version > @since AND version <= @until
ORDER BY version;

-- name: ListEditSizes :many
SELECT CAST(octet_length(body) AS INTEGER) AS size FROM draft_edit
WHERE draft_id = @draft_id AND version > @since AND version <= @until
ORDER BY version;

-- name: ListAddedFiles :many
SELECT DISTINCT file FROM draft_edit WHERE draft_id = @draft_id AND kind = 'add';

-- name: CreateCheckpoint :exec
INSERT INTO draft_checkpoint (draft_id, version, files) VALUES (@draft_id, @version, @files);

-- name: DeleteCheckpointsFrom :exec
-- The one at which a pruned log starts must stay.
DELETE FROM draft_checkpoint WHERE draft_checkpoint.draft_id = @draft_id AND draft_checkpoint.version >= @version
    AND NOT EXISTS (SELECT 1 FROM draft_origin WHERE draft_origin.draft_id = draft_checkpoint.draft_id AND draft_origin.version = draft_checkpoint.version);

-- name: FindCheckpoint :one
SELECT version, files FROM draft_checkpoint
WHERE draft_id = @draft_id AND version <= @until
ORDER BY version DESC LIMIT 1;

-- name: IsStudent :one
SELECT EXISTS (SELECT 1 FROM course_role WHERE course_id = @course_id AND person_id = @person_id AND role = 'student');
