-- +goose Up
-- A plan to grade an exercise's submissions again by one version of it.
CREATE TABLE regrade (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    exercise_id INTEGER NOT NULL REFERENCES exercise (id) ON DELETE CASCADE,
    version_id  INTEGER NOT NULL REFERENCES exercise_version (id),
    state       TEXT NOT NULL CHECK (state IN ('open', 'cancelled', 'applied')),
    started_at  INTEGER NOT NULL,
    ended_at    INTEGER
) STRICT;
CREATE INDEX regrade_by_exercise ON regrade (exercise_id);
CREATE UNIQUE INDEX regrade_one_open ON regrade (exercise_id) WHERE state = 'open';

-- What a submission would get from an open regrade. The work that remains is
-- the submissions that have no row here, so those graded meanwhile are covered.
CREATE TABLE regrade_trial (
    regrade_id    INTEGER NOT NULL REFERENCES regrade (id) ON DELETE CASCADE,
    submission_id INTEGER NOT NULL REFERENCES submission (id) ON DELETE CASCADE,
    status        TEXT NOT NULL CHECK (status IN ('retry', 'failed', 'graded')),
    -- How often grading failed through the server's fault, and when to try again.
    failures      INTEGER NOT NULL,
    retry_at      INTEGER NOT NULL,
    -- Why grading failed, or else which tests the submission fails.
    note          TEXT NOT NULL,
    score         REAL NOT NULL,
    passed        INTEGER NOT NULL CHECK (passed IN (0, 1)),
    graded_at     INTEGER NOT NULL,
    report        TEXT NOT NULL,
    PRIMARY KEY (regrade_id, submission_id)
) STRICT;
CREATE INDEX regrade_trial_by_submission ON regrade_trial (submission_id);

-- One person's line of the preview that was applied. It hangs on the submission
-- that came to count, so that it follows their work when they are merged or erased.
CREATE TABLE regrade_outcome (
    regrade_id       INTEGER NOT NULL REFERENCES regrade (id) ON DELETE CASCADE,
    submission_id    INTEGER NOT NULL REFERENCES submission (id) ON DELETE CASCADE,
    score_before     REAL NOT NULL,
    score_after      REAL NOT NULL,
    completed_before INTEGER NOT NULL CHECK (completed_before IN (0, 1)),
    completed_after  INTEGER NOT NULL CHECK (completed_after IN (0, 1)),
    override         REAL,
    -- 1 where the earlier results stayed in force, because the person would have lost.
    spared           INTEGER NOT NULL CHECK (spared IN (0, 1)),
    PRIMARY KEY (regrade_id, submission_id)
) STRICT;
CREATE INDEX regrade_outcome_by_submission ON regrade_outcome (submission_id);

-- A result that a regrade replaced.
CREATE TABLE earlier_result (
    submission_id INTEGER NOT NULL REFERENCES submission (id) ON DELETE CASCADE,
    regrade_id    INTEGER NOT NULL REFERENCES regrade (id),
    version_id    INTEGER NOT NULL REFERENCES exercise_version (id),
    score         REAL NOT NULL,
    passed        INTEGER NOT NULL CHECK (passed IN (0, 1)),
    graded_at     INTEGER NOT NULL,
    replaced_at   INTEGER NOT NULL,
    report        TEXT NOT NULL,
    PRIMARY KEY (submission_id, regrade_id)
) STRICT;

ALTER TABLE line_comment ADD COLUMN edited_at INTEGER;
