-- name: IsSitting :one
SELECT EXISTS (SELECT 1 FROM sitting WHERE person_id = @person_id AND ending = '' AND ends_at >= @now);

-- name: CountExamAttempts :one
SELECT count(*) FROM submission
WHERE exercise_id = @exercise_id AND person_id = @person_id AND status <> 'held' AND submitted_at >= @since
    AND NOT EXISTS (SELECT 1 FROM collected WHERE collected.submission_id = submission.id);

-- name: FindLatestFiles :one
SELECT files FROM submission
WHERE exercise_id = @exercise_id AND person_id = @person_id AND submitted_at >= @since ORDER BY id DESC LIMIT 1;

-- name: FindPublishedVersion :one
SELECT exercise_version.id FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE exercise.id = @id;

-- name: MarkCollected :exec
INSERT INTO collected (submission_id) VALUES (@submission_id);
