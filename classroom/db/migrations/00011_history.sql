-- +goose Up
-- A person's latest runs of an exercise, and tries of its visible tests.
CREATE TABLE activity (
    id          INTEGER PRIMARY KEY,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    kind        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    ok          INTEGER NOT NULL CHECK (ok IN (0, 1)),
    summary     TEXT NOT NULL,
    -- JSON.
    detail      TEXT NOT NULL
) STRICT;
CREATE INDEX activity_by_person ON activity (person_id, exercise_id, created_at);
CREATE INDEX activity_by_exercise ON activity (exercise_id, created_at);
CREATE INDEX activity_by_age ON activity (created_at);

-- What is left of the edits that were pruned from the start of a draft's log.
CREATE TABLE draft_origin (
    draft_id INTEGER PRIMARY KEY REFERENCES draft (id) ON DELETE CASCADE,
    -- The oldest version that can still be read. It has a checkpoint.
    version  INTEGER NOT NULL,
    -- JSON: the names of files that those edits touched, and who made how many.
    traces   TEXT NOT NULL
) STRICT;

-- An edit's author follows them when their accounts are merged. Nothing else of it changes.
DROP TRIGGER draft_edit_is_immutable;
-- +goose StatementBegin
CREATE TRIGGER draft_edit_is_immutable BEFORE UPDATE OF draft_id, version, client, seq, typed_at, saved_at, kind, file, body ON draft_edit
BEGIN SELECT RAISE(ABORT, 'an edit in the log never changes'); END;
-- +goose StatementEnd

-- Up to this schema only its owner typed in a draft, under whichever account.
UPDATE draft_edit SET author_id = (SELECT person_id FROM draft WHERE id = draft_id)
WHERE author_id <> (SELECT person_id FROM draft WHERE id = draft_id);
