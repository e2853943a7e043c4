-- name: ListStoredExercises :many
SELECT slug, source, listed, archived, installed FROM exercise WHERE course_id = @course_id;

-- name: UnlistExercises :exec
-- One that counts towards an assignment stays within its students' reach.
UPDATE exercise SET listed = 0 WHERE course_id = @course_id AND source = @source
    AND id NOT IN (SELECT assignment_exercise.exercise_id FROM assignment_exercise);

-- name: PlaceExercise :one
INSERT INTO exercise (course_id, slug, source, position, listed, published, installed)
VALUES (@course_id, @slug, @source, @position, 1, 0, @installed)
ON CONFLICT (course_id, slug) DO UPDATE
SET source = excluded.source, position = excluded.position, listed = 1 - archived, installed = excluded.installed
RETURNING id;

-- name: FindCurrentVersion :one
SELECT exercise_version.number
FROM exercise JOIN exercise_version ON exercise_version.exercise_id = exercise.id
WHERE exercise.id = @exercise_id AND exercise_version.digest = @digest AND exercise_version.number >= exercise.published
ORDER BY exercise_version.number LIMIT 1;

-- name: PublishInstalled :exec
UPDATE exercise SET published = @number WHERE id = @exercise_id;

-- name: LastVersionNumber :one
SELECT CAST(COALESCE(MAX(number), 0) AS INTEGER) FROM exercise_version WHERE exercise_id = @exercise_id;
