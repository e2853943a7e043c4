-- name: ListEmbeddings :many
SELECT token, exercise_id, sites FROM embedding WHERE course_id = @course_id;

-- name: UpdateEmbedding :execrows
UPDATE embedding SET sites = @sites WHERE course_id = @course_id AND coalesce(exercise_id, 0) = CAST(@exercise_id AS INTEGER);

-- name: CreateEmbedding :exec
INSERT INTO embedding (token, course_id, exercise_id, sites) VALUES (@token, @course_id, @exercise_id, @sites);

-- name: FindEmbedding :one
-- The version is NULL for snippets, and for an exercise that is off the course's list or in an exam.
SELECT embedding.sites, embedding.exercise_id, exercise_version.id AS version_id
FROM embedding
LEFT JOIN exercise ON exercise.id = embedding.exercise_id AND exercise.listed = 1
    AND NOT EXISTS (SELECT 1 FROM assignment_exercise JOIN exam ON exam.assignment_id = assignment_exercise.assignment_id
        WHERE assignment_exercise.exercise_id = exercise.id)
LEFT JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE embedding.token = @token AND embedding.sites <> '';
