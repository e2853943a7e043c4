-- name: FindRestart :one
SELECT restart_version, CAST(max(restarted_at, created_at) AS INTEGER) AS begun_at FROM draft WHERE id = @id;

-- name: RestartDraft :exec
UPDATE draft SET token = @token, restarted_at = @now, restart_version = @version WHERE id = @id;

-- name: IsFrozen :one
SELECT EXISTS (SELECT 1 FROM sitting
    WHERE person_id = @person_id AND assignment_id = @assignment_id AND (ending <> '' OR ends_at < @ended_by));
