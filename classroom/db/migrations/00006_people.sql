-- +goose Up
-- A class code that has been replaced. Members still sign in with it, and nobody joins with it.
CREATE TABLE retired_code (
    code      TEXT NOT NULL PRIMARY KEY,
    course_id INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE
) STRICT;
CREATE INDEX retired_code_by_course ON retired_code (course_id);

-- An unused link that makes whoever opens it one of a course's staff.
CREATE TABLE invitation (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash BLOB NOT NULL UNIQUE,
    course_id  INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    role       TEXT NOT NULL CHECK (role IN ('assistant', 'instructor')),
    -- The author's reminder of whom it is for.
    note       TEXT NOT NULL,
    author_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX invitation_by_course ON invitation (course_id);
