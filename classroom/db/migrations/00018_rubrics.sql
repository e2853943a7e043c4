-- +goose Up
ALTER TABLE exercise_version ADD COLUMN untested INTEGER NOT NULL DEFAULT 0 CHECK (untested IN (0, 1));

-- How staff mark an exercise. It belongs to no version, so publishing one leaves it as it is.
CREATE TABLE rubric (
    exercise_id  INTEGER PRIMARY KEY REFERENCES exercise (id) ON DELETE CASCADE,
    out_of       REAL NOT NULL CHECK (out_of > 0),
    -- Whether a mark starts at out_of, and not at 0.
    from_full    INTEGER NOT NULL CHECK (from_full IN (0, 1)),
    -- The percentage of a score that the mark gives. The tests give the rest.
    share        REAL NOT NULL,
    anonymous    INTEGER NOT NULL CHECK (anonymous IN (0, 1)),
    second_looks INTEGER NOT NULL CHECK (second_looks IN (0, 1)),
    released     INTEGER NOT NULL DEFAULT 0 CHECK (released IN (0, 1)),
    -- Makes a student's alias differ from one exercise to the next.
    salt         TEXT NOT NULL
) STRICT;

CREATE TABLE rubric_item (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    exercise_id INTEGER NOT NULL REFERENCES rubric (exercise_id) ON DELETE CASCADE,
    title       TEXT NOT NULL,
    points      REAL NOT NULL
) STRICT;
CREATE INDEX rubric_item_by_exercise ON rubric_item (exercise_id);

CREATE TABLE saved_comment (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    exercise_id INTEGER NOT NULL REFERENCES rubric (exercise_id) ON DELETE CASCADE,
    body        TEXT NOT NULL
) STRICT;
CREATE INDEX saved_comment_by_exercise ON saved_comment (exercise_id);

-- A mark stores what was ticked and no total, so that it follows the rubric.
CREATE TABLE mark (
    submission_id INTEGER PRIMARY KEY REFERENCES submission (id) ON DELETE CASCADE,
    adjustment    REAL NOT NULL,
    note          TEXT NOT NULL,
    -- New with each save, so that nobody replaces a mark that they have not seen.
    revision      TEXT NOT NULL,
    author_id     INTEGER REFERENCES person (id) ON DELETE SET NULL,
    marked_at     INTEGER NOT NULL
) STRICT;

CREATE TABLE mark_item (
    submission_id INTEGER NOT NULL REFERENCES mark (submission_id) ON DELETE CASCADE,
    item_id       INTEGER NOT NULL REFERENCES rubric_item (id) ON DELETE CASCADE,
    PRIMARY KEY (submission_id, item_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX mark_item_by_item ON mark_item (item_id);

-- Who is to mark a student's work in an exercise.
CREATE TABLE allotment (
    exercise_id INTEGER NOT NULL REFERENCES rubric (exercise_id) ON DELETE CASCADE,
    person_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    marker_id   INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    PRIMARY KEY (exercise_id, person_id)
) STRICT;
CREATE INDEX allotment_by_person ON allotment (person_id);

CREATE TABLE second_look (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    submission_id INTEGER NOT NULL REFERENCES submission (id) ON DELETE CASCADE,
    reason        TEXT NOT NULL,
    asked_at      INTEGER NOT NULL,
    points_before REAL NOT NULL,
    answer        TEXT NOT NULL DEFAULT '',
    points_after  REAL NOT NULL DEFAULT 0,
    author_id     INTEGER REFERENCES person (id) ON DELETE SET NULL,
    answered_at   INTEGER
) STRICT;
CREATE INDEX second_look_by_submission ON second_look (submission_id);
CREATE UNIQUE INDEX second_look_one_open ON second_look (submission_id) WHERE answered_at IS NULL;

-- Whether it was written while staff were marking the exercise.
ALTER TABLE line_comment ADD COLUMN for_marking INTEGER NOT NULL DEFAULT 0 CHECK (for_marking IN (0, 1));

-- The exercises that staff mark: those with a rubric, and those with no tests even before they have one.
CREATE VIEW marked_exercise AS
SELECT exercise.id AS exercise_id, exercise.course_id AS course_id, exercise_version.untested AS untested,
    CAST(CASE WHEN exercise_version.untested = 1 THEN 100 ELSE rubric.share END AS REAL) AS share,
    CAST(coalesce(rubric.released, 0) AS INTEGER) AS released
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
LEFT JOIN rubric ON rubric.exercise_id = exercise.id
WHERE rubric.exercise_id IS NOT NULL OR exercise_version.untested = 1;

-- What each mark comes to by its rubric as that now is.
CREATE VIEW mark_total AS
SELECT mark.submission_id AS submission_id, submission.exercise_id AS exercise_id, submission.person_id AS person_id, rubric.out_of AS out_of,
    CAST(round(max(0, min(rubric.out_of, rubric.from_full * rubric.out_of + mark.adjustment + (
        SELECT total(rubric_item.points) FROM mark_item JOIN rubric_item ON rubric_item.id = mark_item.item_id
        WHERE mark_item.submission_id = mark.submission_id))), 2) AS REAL) AS points
FROM mark
JOIN submission ON submission.id = mark.submission_id
JOIN rubric ON rubric.exercise_id = submission.exercise_id;

-- The comments that their student may not read yet.
CREATE VIEW held_comment AS
SELECT line_comment.id AS id, submission.exercise_id AS exercise_id
FROM line_comment
JOIN submission ON submission.id = line_comment.submission_id
JOIN marked_exercise ON marked_exercise.exercise_id = submission.exercise_id
WHERE line_comment.for_marking = 1 AND marked_exercise.released = 0;

-- A row of mark_item changes only with its mark or its item.
-- +goose StatementBegin
CREATE TRIGGER lti_rubric_insert AFTER INSERT ON rubric
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (NEW.exercise_id); END;
CREATE TRIGGER lti_rubric_update AFTER UPDATE ON rubric
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (NEW.exercise_id); END;
CREATE TRIGGER lti_rubric_delete AFTER DELETE ON rubric
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (OLD.exercise_id); END;
CREATE TRIGGER lti_rubric_item_update AFTER UPDATE ON rubric_item
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (NEW.exercise_id); END;
CREATE TRIGGER lti_rubric_item_delete AFTER DELETE ON rubric_item
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (OLD.exercise_id); END;
CREATE TRIGGER lti_mark_insert AFTER INSERT ON mark
BEGIN INSERT INTO lti_exercise_changed (id) SELECT exercise_id FROM submission WHERE id = NEW.submission_id; END;
CREATE TRIGGER lti_mark_update AFTER UPDATE ON mark
BEGIN INSERT INTO lti_exercise_changed (id) SELECT exercise_id FROM submission WHERE id = NEW.submission_id; END;
CREATE TRIGGER lti_mark_delete AFTER DELETE ON mark
BEGIN INSERT INTO lti_exercise_changed (id) SELECT exercise_id FROM submission WHERE id = OLD.submission_id; END;
CREATE TRIGGER lti_exercise_published AFTER UPDATE OF published ON exercise WHEN NEW.published <> OLD.published
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (NEW.id); END;
-- +goose StatementEnd
