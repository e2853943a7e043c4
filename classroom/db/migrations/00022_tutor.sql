-- +goose Up
-- An assignment with no row has no tutor.
CREATE TABLE tutor_setting (
    assignment_id INTEGER PRIMARY KEY REFERENCES assignment (id) ON DELETE CASCADE,
    enabled       INTEGER NOT NULL CHECK (enabled IN (0, 1)),
    -- Answers over all the assignment's exercises. A per_class of 0 is no limit.
    per_student   INTEGER NOT NULL,
    per_class     INTEGER NOT NULL
) STRICT;

-- A question to the tutor, with its answer. One that got none has no row, and so uses no budget.
CREATE TABLE tutor_exchange (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    asked_at    INTEGER NOT NULL,
    tokens      INTEGER NOT NULL,
    -- Why code was taken out of the reply, or empty.
    withheld    TEXT NOT NULL,
    question    TEXT NOT NULL,
    reply       TEXT NOT NULL,
    -- The reply before that. It is for staff alone.
    original    TEXT NOT NULL,
    -- The student's code and its test results, as the tutor read them.
    work        TEXT NOT NULL
) STRICT;
CREATE INDEX tutor_exchange_by_exercise ON tutor_exchange (exercise_id, person_id);
CREATE INDEX tutor_exchange_by_person ON tutor_exchange (person_id);

-- Long work that one of the staff asked of the model.
CREATE TABLE errand (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id  INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    person_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    -- 'drafting' or 'inquiry'.
    kind       TEXT NOT NULL,
    request    TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    -- 'running', 'done' or 'failed'.
    state      TEXT NOT NULL,
    failure    TEXT NOT NULL DEFAULT '',
    -- JSON: what it has come to so far, in a form that depends on the kind.
    report     TEXT NOT NULL DEFAULT '{}'
) STRICT;
CREATE INDEX errand_by_person ON errand (person_id, course_id, kind);
CREATE INDEX errand_by_course ON errand (course_id);
