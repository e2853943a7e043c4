-- name: ListEntries :many
SELECT exercise.id, exercise.slug, exercise.listed, exercise.archived, exercise.published, exercise.practice,
    exercise_version.id AS version_id, exercise_version.number, exercise_version.digest,
    exercise_version.title, exercise_version.language,
    version_check.passed, version_author.means, person.name AS author,
    assignment.id AS assignment_id, assignment.title AS assignment_title,
    unsaved_exercise.person_id AS unsaved_by
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id
    AND exercise_version.number = (SELECT MAX(newest.number) FROM exercise_version AS newest WHERE newest.exercise_id = exercise.id)
LEFT JOIN version_check ON version_check.version_id = exercise_version.id
LEFT JOIN version_author ON version_author.version_id = exercise_version.id
LEFT JOIN person ON person.id = version_author.author_id
LEFT JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
LEFT JOIN assignment ON assignment.id = assignment_exercise.assignment_id
LEFT JOIN unsaved_exercise ON unsaved_exercise.exercise_id = exercise.id AND unsaved_exercise.person_id = @viewer
WHERE exercise.course_id = @course_id AND (CAST(@slug AS TEXT) = '' OR exercise.slug = @slug)
ORDER BY exercise.position, exercise.id;

-- name: ListSlugs :many
SELECT slug FROM exercise WHERE course_id = @course_id;

-- Staff's own exercises come before the built-in ones, whose positions start at a million.
-- name: CreateExercise :one
INSERT INTO exercise (course_id, slug, source, position, listed, published, practice)
VALUES (@course_id, @slug, 'library',
    (SELECT COALESCE(MAX(own.position), 0) + 1 FROM exercise AS own WHERE own.course_id = @course_id AND own.position < 1000000), 0, 0, 0)
RETURNING id;

-- name: RenameExercise :exec
UPDATE exercise SET slug = @slug WHERE id = @id;

-- name: Publish :exec
UPDATE exercise SET listed = CASE WHEN published = 0 THEN 1 - archived ELSE listed END, published = @number WHERE id = @id;

-- name: SetPractice :exec
UPDATE exercise SET practice = @practice WHERE id = @id;

-- name: Archive :exec
UPDATE exercise SET archived = 1, listed = 0 WHERE id = @id;

-- One that left the list with its source becomes the library's own, or the next start would take it off again.
-- name: Restore :exec
UPDATE exercise
SET source = CASE WHEN archived = 0 AND listed = 0 THEN 'library' ELSE source END,
    archived = 0, listed = CASE WHEN published = 0 THEN 0 ELSE 1 END
WHERE id = @id;

-- name: FindVersion :one
SELECT id FROM exercise_version WHERE exercise_id = @exercise_id AND number = @number;

-- name: ListVersions :many
SELECT exercise_version.number, exercise_version.created_at, person.name AS author, version_author.means
FROM exercise_version
LEFT JOIN version_author ON version_author.version_id = exercise_version.id
LEFT JOIN person ON person.id = version_author.author_id
WHERE exercise_version.exercise_id = @exercise_id
ORDER BY exercise_version.number DESC LIMIT @most;

-- name: SetAuthor :exec
INSERT INTO version_author (version_id, author_id, means) VALUES (@version_id, @author_id, @means);

-- name: SetCheck :exec
INSERT INTO version_check (version_id, passed, report) VALUES (@version_id, @passed, @report)
ON CONFLICT (version_id) DO UPDATE SET passed = excluded.passed, report = excluded.report;

-- name: FindCheck :one
SELECT report FROM version_check WHERE version_id = @version_id;

-- name: CountOutdated :one
SELECT COUNT(*) FROM exercise
JOIN submission ON submission.exercise_id = exercise.id
LEFT JOIN result ON result.submission_id = submission.id
JOIN exercise_version ON exercise_version.id = COALESCE(result.version_id, submission.version_id)
WHERE exercise.id = @exercise_id AND exercise_version.number < exercise.published;

-- name: KeepUnsaved :exec
INSERT INTO unsaved_exercise (exercise_id, person_id, document) VALUES (@exercise_id, @person_id, @document)
ON CONFLICT (exercise_id, person_id) DO UPDATE SET document = excluded.document;

-- name: FindUnsaved :one
SELECT document FROM unsaved_exercise WHERE exercise_id = @exercise_id AND person_id = @person_id;

-- name: DropUnsaved :exec
DELETE FROM unsaved_exercise WHERE exercise_id = @exercise_id AND person_id = @person_id;

-- name: FindSeen :one
SELECT CAST(COALESCE(MAX(number), 0) AS INTEGER) FROM seen_version WHERE person_id = @person_id AND exercise_id = @exercise_id;

-- name: SetSeen :exec
INSERT INTO seen_version (person_id, exercise_id, number) VALUES (@person_id, @exercise_id, @number)
ON CONFLICT (person_id, exercise_id) DO UPDATE SET number = MAX(number, excluded.number);
