-- +goose Up
CREATE TABLE draft (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Random, and what a browser knows the draft by: ids repeat across data folders.
    token       TEXT NOT NULL,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id),
    -- The version of the exercise whose starter files were last looked through.
    starter_id  INTEGER NOT NULL REFERENCES exercise_version (id),
    -- The number of edits in the log.
    version     INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    UNIQUE (person_id, exercise_id)
) STRICT;
CREATE INDEX draft_by_exercise ON draft (exercise_id);

-- The log. An edit takes its draft from version - 1 to version.
CREATE TABLE draft_edit (
    draft_id  INTEGER NOT NULL REFERENCES draft (id) ON DELETE CASCADE,
    version   INTEGER NOT NULL,
    -- NULL for a starter file. Not a foreign key: the edit outlives an erased co-author.
    author_id INTEGER,
    client    TEXT NOT NULL,
    seq       INTEGER NOT NULL,
    -- typed_at is the browser's word, for replay. saved_at is the server's own.
    typed_at  INTEGER NOT NULL,
    saved_at  INTEGER NOT NULL,
    kind      TEXT NOT NULL,
    file      TEXT NOT NULL,
    -- JSON: a ChangeSet, or the text of the file that was added or removed.
    body      TEXT NOT NULL,
    PRIMARY KEY (draft_id, version)
) STRICT, WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER draft_edit_is_immutable BEFORE UPDATE ON draft_edit
BEGIN SELECT RAISE(ABORT, 'an edit in the log never changes'); END;
-- +goose StatementEnd

-- A draft's files at one version, so that reading need not start from the first edit.
CREATE TABLE draft_checkpoint (
    draft_id INTEGER NOT NULL REFERENCES draft (id) ON DELETE CASCADE,
    version  INTEGER NOT NULL,
    -- JSON.
    files    TEXT NOT NULL,
    PRIMARY KEY (draft_id, version)
) STRICT;
