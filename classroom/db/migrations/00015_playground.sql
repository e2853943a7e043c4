-- A draft may now be a project's in place of an exercise's, for which its table is made anew. Foreign
-- keys are off meanwhile, or the logs would go with the old table, and only outside a transaction can they be.
-- A crash may come between COMMIT and the record of this migration, so it can run twice.

-- +goose NO TRANSACTION
-- +goose Up
PRAGMA foreign_keys = off;
BEGIN IMMEDIATE;

-- A program of a person's own, in no course.
CREATE TABLE IF NOT EXISTS project (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    language   TEXT NOT NULL,
    -- The random end of the read-only link, or NULL while there is none. Its owner is shown it again, so it is not hashed.
    link       TEXT UNIQUE,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX IF NOT EXISTS project_by_person ON project (person_id);

CREATE TABLE wider_draft (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Random, and what a browser knows the draft by: ids repeat across data folders.
    token       TEXT NOT NULL,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER REFERENCES exercise (id),
    -- The version of the exercise whose starter files were last looked through.
    starter_id  INTEGER REFERENCES exercise_version (id),
    -- The number of edits in the log.
    version     INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    project_id  INTEGER UNIQUE REFERENCES project (id) ON DELETE CASCADE,
    UNIQUE (person_id, exercise_id),
    CHECK ((exercise_id IS NULL) = (starter_id IS NULL) AND (exercise_id IS NULL) <> (project_id IS NULL))
) STRICT;
INSERT INTO wider_draft (id, token, person_id, exercise_id, starter_id, version, created_at)
SELECT id, token, person_id, exercise_id, starter_id, version, created_at FROM draft;
DROP TABLE draft;
ALTER TABLE wider_draft RENAME TO draft;
CREATE INDEX draft_by_exercise ON draft (exercise_id);

COMMIT;
PRAGMA foreign_keys = on;
