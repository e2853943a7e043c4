-- +goose Up
-- The digest of what the built-in course or the operator's folder last gave for
-- the exercise. While that stays the same, a start leaves the exercise as staff made it.
ALTER TABLE exercise ADD COLUMN installed TEXT NOT NULL DEFAULT '';
UPDATE exercise SET installed = COALESCE(
    (SELECT digest FROM exercise_version WHERE exercise_id = exercise.id AND number = exercise.published), '');
-- Taken off the list by an instructor, which a start does not undo. An exercise
-- that has never been published has published = 0, and is not listed either.
ALTER TABLE exercise ADD COLUMN archived INTEGER NOT NULL DEFAULT 0 CHECK (archived IN (0, 1));

-- Who saved a version, and whether in the 'editor' or by 'upload'. An installed version has no row.
CREATE TABLE version_author (
    version_id INTEGER PRIMARY KEY REFERENCES exercise_version (id) ON DELETE CASCADE,
    author_id  INTEGER REFERENCES person (id) ON DELETE SET NULL,
    means      TEXT NOT NULL
) STRICT;

-- The latest check of a version.
CREATE TABLE version_check (
    version_id INTEGER PRIMARY KEY REFERENCES exercise_version (id) ON DELETE CASCADE,
    passed     INTEGER NOT NULL CHECK (passed IN (0, 1)),
    -- JSON.
    report     TEXT NOT NULL
) STRICT;

-- What an instructor has typed in the editor and not yet made a version of. It need not be valid.
CREATE TABLE unsaved_exercise (
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    -- JSON.
    document    TEXT NOT NULL,
    PRIMARY KEY (exercise_id, person_id)
) STRICT;

-- The number of the newest version of an exercise that a person knows of.
CREATE TABLE seen_version (
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    PRIMARY KEY (person_id, exercise_id)
) STRICT;
INSERT INTO seen_version (person_id, exercise_id, number)
SELECT draft.person_id, draft.exercise_id, exercise_version.number
FROM draft JOIN exercise_version ON exercise_version.id = draft.starter_id;
