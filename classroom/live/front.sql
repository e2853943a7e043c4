-- name: SetPaused :execrows
UPDATE live_class SET paused = @paused WHERE id = @id AND ended_at IS NULL;

-- name: MoveClass :execrows
UPDATE live_class SET exercise_id = @exercise_id, moves = moves + 1 WHERE id = @id AND ended_at IS NULL;

-- name: FindMoves :one
SELECT live_class.moves, exercise.slug
FROM live_class JOIN exercise ON exercise.id = live_class.exercise_id WHERE live_class.id = @id;

-- name: SetPresenter :execrows
INSERT OR REPLACE INTO presenter (class_id, person_id)
SELECT live_class.id, @person_id FROM live_class WHERE live_class.id = @class_id AND exercise_id = @exercise_id AND ended_at IS NULL;

-- name: DeletePresenter :exec
DELETE FROM presenter WHERE class_id = @class_id;

-- name: DeleteThisPresenter :exec
DELETE FROM presenter WHERE class_id = @class_id AND person_id = @person_id;

-- name: DeletePresenterUnlessOn :exec
DELETE FROM presenter WHERE class_id IN (SELECT live_class.id FROM live_class WHERE live_class.id = @class_id AND exercise_id != @exercise_id);

-- name: FindPresenter :one
SELECT person.id, person.name, live_class.exercise_id,
    CAST(EXISTS (SELECT 1 FROM course_role WHERE course_role.course_id = live_class.course_id
        AND course_role.person_id = person.id AND course_role.role <> 'student') AS INTEGER) AS staff
FROM presenter JOIN person ON person.id = presenter.person_id JOIN live_class ON live_class.id = presenter.class_id
WHERE presenter.class_id = @class_id;
