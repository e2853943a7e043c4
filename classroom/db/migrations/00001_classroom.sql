-- Times are milliseconds since the Unix epoch. Ids that reach a browser or a
-- program are AUTOINCREMENT, so that an erased row's id never names another.

-- +goose Up
CREATE TABLE person (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    name       TEXT NOT NULL,
    admin      INTEGER NOT NULL DEFAULT 0 CHECK (admin IN (0, 1)),
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX person_admins ON person (admin) WHERE admin = 1;

-- One way for a person to sign in. The subject is unique within its realm: for
-- the kind 'class' a name within a course's id, for 'password' a name within
-- the whole server.
CREATE TABLE identity (
    id         INTEGER PRIMARY KEY,
    person_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    realm      TEXT NOT NULL,
    subject    TEXT NOT NULL,
    secret     TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    UNIQUE (kind, realm, subject)
) STRICT;
CREATE INDEX identity_by_person ON identity (person_id);

CREATE TABLE session (
    token_hash BLOB NOT NULL PRIMARY KEY,
    person_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX session_by_person ON session (person_id);
CREATE INDEX session_by_expiry ON session (expires_at);

CREATE TABLE api_key (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash BLOB NOT NULL UNIQUE,
    person_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    scope      TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX api_key_by_person ON api_key (person_id);

CREATE TABLE one_time_link (
    token_hash BLOB NOT NULL PRIMARY KEY,
    purpose    TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE course (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    title      TEXT NOT NULL,
    code       TEXT NOT NULL UNIQUE,
    builtin    INTEGER NOT NULL DEFAULT 0 CHECK (builtin IN (0, 1)),
    created_at INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX course_one_builtin ON course (builtin) WHERE builtin = 1;

CREATE TABLE member (
    course_id INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    role      TEXT NOT NULL CHECK (role IN ('student', 'assistant', 'instructor')),
    joined_at INTEGER NOT NULL,
    PRIMARY KEY (course_id, person_id)
) STRICT;
CREATE INDEX member_by_person ON member (person_id);

-- The role in which a person acts in a course. Administrators instruct them all.
CREATE VIEW course_role AS
SELECT member.course_id AS course_id, member.person_id AS person_id, member.role AS role
FROM member JOIN person ON person.id = member.person_id WHERE person.admin = 0
UNION ALL
SELECT course.id, person.id, 'instructor' FROM person JOIN course WHERE person.admin = 1;

-- An exercise keeps its id, and with it everybody's work, through every edit.
CREATE TABLE exercise (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    slug      TEXT NOT NULL,
    source    TEXT NOT NULL,
    position  INTEGER NOT NULL,
    listed    INTEGER NOT NULL CHECK (listed IN (0, 1)),
    -- The number of the version that students get.
    published INTEGER NOT NULL,
    UNIQUE (course_id, slug)
) STRICT;

CREATE TABLE exercise_version (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    number      INTEGER NOT NULL,
    digest      TEXT NOT NULL,
    title       TEXT NOT NULL,
    language    TEXT NOT NULL,
    created_at  INTEGER NOT NULL,
    UNIQUE (exercise_id, number)
) STRICT;

-- The files of a version, as they would lie in the exercise's folder.
CREATE TABLE exercise_file (
    version_id INTEGER NOT NULL REFERENCES exercise_version (id) ON DELETE CASCADE,
    path       TEXT NOT NULL,
    content    BLOB NOT NULL,
    PRIMARY KEY (version_id, path)
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER exercise_version_is_immutable BEFORE UPDATE ON exercise_version
BEGIN SELECT RAISE(ABORT, 'a version of an exercise never changes'); END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER exercise_file_is_immutable BEFORE UPDATE ON exercise_file
BEGIN SELECT RAISE(ABORT, 'a version of an exercise never changes'); END;
-- +goose StatementEnd

-- The rows whose status is 'queued' are the grading queue.
CREATE TABLE submission (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id    INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id  INTEGER NOT NULL REFERENCES exercise (id),
    version_id   INTEGER NOT NULL REFERENCES exercise_version (id),
    client_key   TEXT NOT NULL,
    submitted_at INTEGER NOT NULL,
    status       TEXT NOT NULL,
    -- How often grading failed through the server's fault, when to try again, and why.
    failures     INTEGER NOT NULL DEFAULT 0,
    retry_at     INTEGER NOT NULL DEFAULT 0,
    failure      TEXT NOT NULL DEFAULT '',
    -- JSON. It comes last so that lists need not read past it.
    files        TEXT NOT NULL,
    UNIQUE (person_id, client_key)
) STRICT;
CREATE INDEX submission_by_exercise ON submission (exercise_id, person_id, status);
CREATE INDEX submission_by_status ON submission (status, person_id);

CREATE TABLE result (
    submission_id INTEGER PRIMARY KEY REFERENCES submission (id) ON DELETE CASCADE,
    version_id    INTEGER NOT NULL REFERENCES exercise_version (id),
    score         REAL NOT NULL,
    passed        INTEGER NOT NULL CHECK (passed IN (0, 1)),
    graded_at     INTEGER NOT NULL,
    -- JSON, hidden tests included.
    report        TEXT NOT NULL
) STRICT;

-- A summary of a person's results in an exercise, rewritten with each result.
CREATE TABLE progress (
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id),
    attempts    INTEGER NOT NULL,
    passes      INTEGER NOT NULL,
    best_score  REAL NOT NULL,
    PRIMARY KEY (person_id, exercise_id)
) STRICT;
CREATE INDEX progress_by_exercise ON progress (exercise_id);
