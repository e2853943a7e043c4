-- +goose Up

-- How many of an exercise's hints a person's failed attempts have opened.
CREATE TABLE open_hint (
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    opened      INTEGER NOT NULL,
    -- A digest of the program that opened the last.
    failed      BLOB NOT NULL,
    PRIMARY KEY (person_id, exercise_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX open_hint_by_exercise ON open_hint (exercise_id);
