-- +goose Up
-- A custom template. Its files are in the data folder, and not here.
CREATE TABLE template (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    name      TEXT NOT NULL,
    -- The API key that has it to itself, or 0 for one that is shared. It outlives
    -- the key for a while, since its files have to be deleted too.
    key_id    INTEGER NOT NULL,
    -- The course whose instructors may change it.
    course_id INTEGER REFERENCES course (id) ON DELETE SET NULL,
    UNIQUE (key_id, name)
) STRICT;

-- A try at building one. Those that worked are its versions.
CREATE TABLE template_build (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    template_id INTEGER NOT NULL REFERENCES template (id) ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    -- JSON, without any password.
    design      TEXT NOT NULL,
    state       TEXT NOT NULL CHECK (state IN ('queued', 'building', 'built', 'failed')),
    -- How often it was begun, and how many of its steps have been.
    tries       INTEGER NOT NULL DEFAULT 0,
    step        INTEGER NOT NULL DEFAULT 0,
    root        TEXT NOT NULL DEFAULT '',
    work_dir    TEXT NOT NULL DEFAULT '',
    size        INTEGER NOT NULL DEFAULT 0,
    failure     TEXT NOT NULL DEFAULT '',
    queued_at   INTEGER NOT NULL,
    ended_at    INTEGER NOT NULL DEFAULT 0,
    UNIQUE (template_id, number)
) STRICT;

ALTER TABLE exercise_version ADD COLUMN template TEXT NOT NULL DEFAULT '';
