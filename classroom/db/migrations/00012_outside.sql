-- +goose Up
-- What signs submissions to one course. Checking a signature takes the secret itself, so it cannot be hashed.
CREATE TABLE course_secret (
    course_id  INTEGER PRIMARY KEY REFERENCES course (id) ON DELETE CASCADE,
    secret     TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- What other sites' pages may show to anybody: an exercise, or for NULL the snippets that those pages bring.
CREATE TABLE embedding (
    -- Random, and what the pages name it by.
    token       TEXT NOT NULL PRIMARY KEY,
    course_id   INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    exercise_id INTEGER REFERENCES exercise (id) ON DELETE CASCADE,
    -- Origins, with a space between them. With none it is off, and keeps its token.
    sites       TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX embedding_once ON embedding (course_id, coalesce(exercise_id, 0));
