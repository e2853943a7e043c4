-- +goose Up
-- An IANA name. Dates are typed and shown in it, and late days are its calendar days.
ALTER TABLE course ADD COLUMN time_zone TEXT NOT NULL DEFAULT 'UTC';
-- Whether the class code admits new students. Those who have joined sign in with it either way.
ALTER TABLE course ADD COLUMN joinable INTEGER NOT NULL DEFAULT 1 CHECK (joinable IN (0, 1));

-- A removed member keeps their work, and has no role until they are restored.
ALTER TABLE member ADD COLUMN removed_at INTEGER;
-- What a roster says of a member. Each is text as it was given, or empty.
ALTER TABLE member ADD COLUMN first_name TEXT NOT NULL DEFAULT '';
ALTER TABLE member ADD COLUMN last_name TEXT NOT NULL DEFAULT '';
ALTER TABLE member ADD COLUMN login TEXT NOT NULL DEFAULT '';
ALTER TABLE member ADD COLUMN email TEXT NOT NULL DEFAULT '';
ALTER TABLE member ADD COLUMN student_number TEXT NOT NULL DEFAULT '';
ALTER TABLE member ADD COLUMN canvas_id TEXT NOT NULL DEFAULT '';

DROP VIEW course_role;
-- The role in which a person acts in a course. Administrators instruct them all.
CREATE VIEW course_role AS
SELECT member.course_id AS course_id, member.person_id AS person_id, member.role AS role
FROM member JOIN person ON person.id = member.person_id WHERE person.admin = 0 AND member.removed_at IS NULL
UNION ALL
SELECT course.id, person.id, 'instructor' FROM person JOIN course WHERE person.admin = 1;

CREATE TABLE section (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    name      TEXT NOT NULL,
    UNIQUE (course_id, name)
) STRICT;

-- A student may be in several sections.
CREATE TABLE section_member (
    section_id INTEGER NOT NULL REFERENCES section (id) ON DELETE CASCADE,
    person_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    PRIMARY KEY (section_id, person_id)
) STRICT;
CREATE INDEX section_member_by_person ON section_member (person_id);

-- Whether students may reach the exercise while it is in no assignment.
ALTER TABLE exercise ADD COLUMN practice INTEGER NOT NULL DEFAULT 1 CHECK (practice IN (0, 1));

-- A NULL time means that the assignment is open from the start, never due, or never closed.
CREATE TABLE assignment (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id      INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    title          TEXT NOT NULL,
    published      INTEGER NOT NULL CHECK (published IN (0, 1)),
    opens_at       INTEGER,
    due_at         INTEGER,
    closes_at      INTEGER,
    -- Percent of the score lost for each late day.
    late_penalty   REAL NOT NULL,
    -- For each exercise; 0 is no limit.
    max_attempts   INTEGER NOT NULL,
    -- 'best' or 'latest'.
    counts         TEXT NOT NULL,
    -- 'at_once', 'after_due', 'after_close' or 'never'.
    show_hidden    TEXT NOT NULL,
    show_solutions TEXT NOT NULL,
    created_at     INTEGER NOT NULL
) STRICT;
CREATE INDEX assignment_by_course ON assignment (course_id);

-- An exercise is in one assignment at most, so its submissions have one set of terms.
CREATE TABLE assignment_exercise (
    exercise_id   INTEGER PRIMARY KEY REFERENCES exercise (id) ON DELETE CASCADE,
    assignment_id INTEGER NOT NULL REFERENCES assignment (id) ON DELETE CASCADE,
    position      INTEGER NOT NULL,
    -- What a score of 100 is worth in the gradebook.
    points        REAL NOT NULL
) STRICT;
CREATE INDEX assignment_exercise_in_order ON assignment_exercise (assignment_id, position);

-- A NULL time leaves the assignment's own in force.
CREATE TABLE section_dates (
    assignment_id INTEGER NOT NULL REFERENCES assignment (id) ON DELETE CASCADE,
    section_id    INTEGER NOT NULL REFERENCES section (id) ON DELETE CASCADE,
    opens_at      INTEGER,
    due_at        INTEGER,
    closes_at     INTEGER,
    PRIMARY KEY (assignment_id, section_id)
) STRICT;

CREATE TABLE extension (
    assignment_id  INTEGER NOT NULL REFERENCES assignment (id) ON DELETE CASCADE,
    person_id      INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    due_at         INTEGER,
    closes_at      INTEGER,
    extra_attempts INTEGER NOT NULL,
    reason         TEXT NOT NULL,
    PRIMARY KEY (assignment_id, person_id)
) STRICT;
CREATE INDEX extension_by_person ON extension (person_id);

-- A score from 0 to 100 that stands in place of whatever the submissions earn.
CREATE TABLE score_override (
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    score       REAL NOT NULL,
    reason      TEXT NOT NULL,
    author_id   INTEGER REFERENCES person (id) ON DELETE SET NULL,
    created_at  INTEGER NOT NULL,
    PRIMARY KEY (exercise_id, person_id)
) STRICT;
CREATE INDEX score_override_by_person ON score_override (person_id);

CREATE TABLE line_comment (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    submission_id INTEGER NOT NULL REFERENCES submission (id) ON DELETE CASCADE,
    file          TEXT NOT NULL,
    line          INTEGER NOT NULL,
    body          TEXT NOT NULL,
    author_id     INTEGER REFERENCES person (id) ON DELETE SET NULL,
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX line_comment_by_submission ON line_comment (submission_id);

-- What staff did that bears on a grade or a person. Erasing a person takes the
-- entries about them along, and leaves those by them without a name.
CREATE TABLE audit_entry (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    course_id  INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    actor_id   INTEGER REFERENCES person (id) ON DELETE SET NULL,
    subject_id INTEGER REFERENCES person (id) ON DELETE CASCADE,
    action     TEXT NOT NULL,
    detail     TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX audit_entry_by_course ON audit_entry (course_id, id);
CREATE INDEX audit_entry_by_subject ON audit_entry (subject_id);
