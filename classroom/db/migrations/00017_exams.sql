-- +goose Up

-- What makes an assignment an exam.
CREATE TABLE exam (
    assignment_id INTEGER PRIMARY KEY REFERENCES assignment (id) ON DELETE CASCADE,
    minutes       INTEGER NOT NULL,
    -- Empty for none. Invigilators read it out, so it is not hashed.
    password      TEXT NOT NULL,
    -- Addresses and ranges with commas between them, or empty for anywhere.
    networks      TEXT NOT NULL,
    one_session   INTEGER NOT NULL CHECK (one_session IN (0, 1))
) STRICT;

-- What a student gets on top of the minutes of every exam in a course.
CREATE TABLE extra_time (
    course_id INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    person_id INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    percent   INTEGER NOT NULL,
    PRIMARY KEY (course_id, person_id)
) STRICT;
CREATE INDEX extra_time_by_person ON extra_time (person_id);

-- One student's go at an exam, and their clock.
CREATE TABLE sitting (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES exam (assignment_id) ON DELETE CASCADE,
    person_id     INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    started_at    INTEGER NOT NULL,
    ends_at       INTEGER NOT NULL,
    -- Empty until the drafts are collected, and then 'time_up', 'handed_in' or 'stopped'.
    ending        TEXT NOT NULL DEFAULT '',
    -- Of the computer that was last let in.
    address       TEXT NOT NULL DEFAULT '',
    UNIQUE (person_id, assignment_id)
) STRICT;
CREATE INDEX sitting_by_exam ON sitting (assignment_id, ends_at);
CREATE INDEX sitting_uncollected ON sitting (ends_at) WHERE ending = '';

-- A browser that has been let into a sitting.
CREATE TABLE seat (
    id         INTEGER PRIMARY KEY,
    sitting_id INTEGER NOT NULL REFERENCES sitting (id) ON DELETE CASCADE,
    token_hash BLOB NOT NULL,
    UNIQUE (sitting_id, token_hash)
) STRICT;

CREATE TABLE announcement (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment_id INTEGER NOT NULL REFERENCES exam (assignment_id) ON DELETE CASCADE,
    body          TEXT NOT NULL,
    created_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX announcement_by_exam ON announcement (assignment_id);

-- The submissions that their authors did not send: last drafts, and late edits that were accepted.
CREATE TABLE collected (
    submission_id INTEGER PRIMARY KEY REFERENCES submission (id) ON DELETE CASCADE
) STRICT;

-- What a browser held of an exam's exercise, and could send only after the end.
CREATE TABLE late_work (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    person_id     INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    exercise_id   INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    -- The draft's version, and the end of the sitting, when this arrived.
    draft_version INTEGER NOT NULL,
    ended_at      INTEGER NOT NULL,
    -- typed_at is the browser's word for its last edit. arrived_at is the server's own.
    typed_at      INTEGER NOT NULL,
    arrived_at    INTEGER NOT NULL,
    address       TEXT NOT NULL,
    -- 'waiting', 'accepted' or 'declined'.
    state         TEXT NOT NULL,
    -- JSON: the files, and those of the draft when they arrived.
    files         TEXT NOT NULL,
    draft_files   TEXT NOT NULL
) STRICT;
CREATE INDEX late_work_by_person ON late_work (person_id);
CREATE INDEX late_work_by_exercise ON late_work (exercise_id);

-- When a draft last went back to the starter for an exam, and its version then. No page is sent the log before that.
ALTER TABLE draft ADD COLUMN restarted_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE draft ADD COLUMN restart_version INTEGER NOT NULL DEFAULT 0;

DROP VIEW exercise_opening;
-- From when a member may reach an exercise as a student: 0 for always, NULL for not at all.
-- Of their sections that have dates of their own, the earliest counts. An exam opens when they start it.
CREATE VIEW exercise_opening AS
SELECT exercise.id AS exercise_id, member.person_id AS person_id,
    CASE
        WHEN assignment.id IS NULL AND exercise.practice = 1 THEN 0
        WHEN assignment.published = 1 AND exam.assignment_id IS NOT NULL THEN
            (SELECT 0 FROM sitting WHERE sitting.person_id = member.person_id AND sitting.assignment_id = assignment.id)
        WHEN assignment.published = 1 THEN coalesce(
            (SELECT min(coalesce(section_dates.opens_at, assignment.opens_at, 0))
                FROM section_dates JOIN section_member ON section_member.section_id = section_dates.section_id
                WHERE section_dates.assignment_id = assignment.id AND section_member.person_id = member.person_id),
            assignment.opens_at, 0)
    END AS opens_at
FROM exercise
JOIN member ON member.course_id = exercise.course_id
LEFT JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
LEFT JOIN assignment ON assignment.id = assignment_exercise.assignment_id
LEFT JOIN exam ON exam.assignment_id = assignment.id;

-- One student's end bears on when everybody's results are shown.
-- +goose StatementBegin
CREATE TRIGGER lti_sitting_update AFTER UPDATE OF person_id, started_at, ends_at ON sitting
BEGIN INSERT INTO lti_course_changed (id) SELECT course_id FROM assignment WHERE id = NEW.assignment_id; END;
CREATE TRIGGER lti_extra_time_insert AFTER INSERT ON extra_time
BEGIN INSERT INTO lti_course_changed (id) VALUES (NEW.course_id); END;
CREATE TRIGGER lti_extra_time_delete AFTER DELETE ON extra_time
BEGIN INSERT INTO lti_course_changed (id) VALUES (OLD.course_id); END;
-- +goose StatementEnd
