-- +goose Up
-- A class is live from its start until ended_at is set.
CREATE TABLE live_class (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id     INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    -- NULL for the whole course.
    section_id    INTEGER REFERENCES section (id) ON DELETE CASCADE,
    -- NULL for a class on one exercise.
    assignment_id INTEGER REFERENCES assignment (id) ON DELETE SET NULL,
    -- The exercise that students are sent to.
    exercise_id   INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    paused        INTEGER NOT NULL DEFAULT 0 CHECK (paused IN (0, 1)),
    started_at    INTEGER NOT NULL,
    ended_at      INTEGER
) STRICT;
CREATE INDEX live_class_running ON live_class (course_id) WHERE ended_at IS NULL;

-- A message that goes to whoever makes a mistake, in a class or outside one.
CREATE TABLE kept_hint (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    -- The mistake's key, and how it reads to staff.
    mistake     TEXT NOT NULL,
    heading     TEXT NOT NULL,
    body        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    UNIQUE (exercise_id, mistake)
) STRICT;

-- One student's copy of a message or of a kept hint.
CREATE TABLE live_message (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    -- NULL where a kept hint sent it.
    author_id   INTEGER REFERENCES person (id) ON DELETE SET NULL,
    hint_id     INTEGER REFERENCES kept_hint (id) ON DELETE SET NULL,
    -- The mistake, as far as this student may know it, or empty.
    about       TEXT NOT NULL,
    body        TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    read_at     INTEGER
) STRICT;
CREATE INDEX live_message_by_person ON live_message (person_id, exercise_id);
CREATE INDEX live_message_by_hint ON live_message (hint_id) WHERE hint_id IS NOT NULL;
