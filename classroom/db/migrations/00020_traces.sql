-- +goose Up

-- What the assistant did for one request.
CREATE TABLE trace (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id     INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    course_id     INTEGER REFERENCES course (id) ON DELETE CASCADE,
    -- Its steps may tell of any student of the course.
    of_class      INTEGER NOT NULL CHECK (of_class IN (0, 1)),
    kind          TEXT NOT NULL,
    title         TEXT NOT NULL,
    model         TEXT NOT NULL,
    began_at      INTEGER NOT NULL,
    milliseconds  INTEGER NOT NULL,
    input_tokens  INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    estimated     INTEGER NOT NULL CHECK (estimated IN (0, 1)),
    error         TEXT NOT NULL,
    -- Steps past the limit, which were counted and not kept.
    left_out      INTEGER NOT NULL,
    -- JSON. It comes last, so that a list need not read it.
    steps         TEXT NOT NULL
) STRICT;
CREATE INDEX trace_by_person ON trace (person_id);
CREATE INDEX trace_by_course ON trace (course_id);
CREATE INDEX trace_by_time ON trace (began_at);
