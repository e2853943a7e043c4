-- +goose Up
-- How often everybody was sent to the class's exercise. A page that sees it rise goes there.
ALTER TABLE live_class ADD COLUMN moves INTEGER NOT NULL DEFAULT 0;

-- A hand that is up. The order of the ids is that of the queue.
CREATE TABLE raised_hand (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    class_id  INTEGER NOT NULL REFERENCES live_class (id) ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    -- NULL until one of the staff claims it.
    helper_id INTEGER REFERENCES person (id) ON DELETE SET NULL,
    question  TEXT NOT NULL,
    raised_at INTEGER NOT NULL,
    UNIQUE (class_id, person_id)
) STRICT;

-- Whose draft of its current exercise a class is shown.
CREATE TABLE presenter (
    class_id  INTEGER PRIMARY KEY REFERENCES live_class (id) ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER live_class_ends AFTER UPDATE OF ended_at ON live_class
BEGIN
    DELETE FROM raised_hand WHERE class_id = new.id;
    DELETE FROM presenter WHERE class_id = new.id;
END;
-- +goose StatementEnd

-- A comment on a line of somebody's draft.
CREATE TABLE draft_comment (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    author_id   INTEGER REFERENCES person (id) ON DELETE SET NULL,
    -- JSON: where the line was at some version of the draft.
    pin         TEXT NOT NULL,
    body        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    resolved_at INTEGER
) STRICT;
CREATE INDEX draft_comment_by_person ON draft_comment (person_id, exercise_id);
