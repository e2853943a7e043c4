-- +goose Up
-- One registration of this server with an LMS.
CREATE TABLE lti_platform (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    name        TEXT NOT NULL,
    issuer      TEXT NOT NULL,
    client_id   TEXT NOT NULL,
    auth_url    TEXT NOT NULL,
    token_url   TEXT NOT NULL,
    keys_url    TEXT NOT NULL,
    -- Of the client assertion. Empty means token_url.
    audience    TEXT NOT NULL,
    -- Each is a list with spaces between. No deployments means any.
    deployments TEXT NOT NULL,
    sites       TEXT NOT NULL,
    UNIQUE (issuer, client_id)
) STRICT;

-- This server's signing keys, in PKCS #1.
CREATE TABLE lti_key (
    id         TEXT NOT NULL PRIMARY KEY,
    private    BLOB NOT NULL,
    signs_from INTEGER NOT NULL
) STRICT;

-- A secret that lets its holder finish one errand.
CREATE TABLE lti_ticket (
    token_hash BLOB NOT NULL PRIMARY KEY,
    errand     TEXT NOT NULL,
    -- JSON.
    content    TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

-- A course of an LMS. Several may lead to one course here.
CREATE TABLE lti_context (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    platform_id INTEGER NOT NULL REFERENCES lti_platform (id) ON DELETE CASCADE,
    remote_id   TEXT NOT NULL,
    course_id   INTEGER NOT NULL REFERENCES course (id) ON DELETE CASCADE,
    title       TEXT NOT NULL,
    roster_url  TEXT NOT NULL DEFAULT '',
    columns_url TEXT NOT NULL DEFAULT '',
    -- When the roster and the columns are next read, when that last worked, and why not since.
    sync_at     INTEGER,
    synced_at   INTEGER,
    problem     TEXT NOT NULL DEFAULT '',
    -- One that is disconnected keeps its users, so that their other LMS courses still open their accounts.
    connected   INTEGER NOT NULL DEFAULT 1 CHECK (connected IN (0, 1)),
    UNIQUE (platform_id, remote_id, course_id)
) STRICT;
CREATE UNIQUE INDEX lti_context_connected ON lti_context (platform_id, remote_id) WHERE connected = 1;
CREATE INDEX lti_context_by_course ON lti_context (course_id);

CREATE TABLE lti_user (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    context_id INTEGER NOT NULL REFERENCES lti_context (id) ON DELETE CASCADE,
    subject    TEXT NOT NULL,
    person_id  INTEGER NOT NULL REFERENCES person (id) ON DELETE CASCADE,
    -- What the LMS last said, which staff may since have changed here.
    role       TEXT NOT NULL,
    dropped    INTEGER NOT NULL DEFAULT 0 CHECK (dropped IN (0, 1)),
    UNIQUE (subject, context_id),
    UNIQUE (context_id, person_id)
) STRICT;
CREATE INDEX lti_user_by_person ON lti_user (person_id);

-- Whose account the word of a platform opens: it has named the same subject in every course that they are in.
CREATE VIEW lti_opening AS
SELECT lti_context.platform_id AS platform_id, lti_user.subject AS subject, lti_user.person_id AS person_id
FROM lti_user
JOIN lti_context ON lti_context.id = lti_user.context_id
JOIN person ON person.id = lti_user.person_id
WHERE person.admin = 0 AND lti_context.connected = 1 AND NOT EXISTS (
    SELECT 1 FROM member WHERE member.person_id = person.id AND member.removed_at IS NULL AND NOT EXISTS (
        SELECT 1 FROM lti_user AS named JOIN lti_context AS place ON place.id = named.context_id
        WHERE named.person_id = member.person_id AND named.subject = lti_user.subject
            AND place.course_id = member.course_id AND place.platform_id = lti_context.platform_id));

-- A session that a launch began names who vouched for it, and the sites that may frame its pages.
ALTER TABLE session ADD COLUMN platform_id INTEGER REFERENCES lti_platform (id) ON DELETE CASCADE;
ALTER TABLE session ADD COLUMN subject TEXT NOT NULL DEFAULT '';
ALTER TABLE session ADD COLUMN framers TEXT NOT NULL DEFAULT '';

-- A column of a gradebook in an LMS, for one exercise or one assignment.
CREATE TABLE lti_column (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    context_id    INTEGER NOT NULL REFERENCES lti_context (id) ON DELETE CASCADE,
    url           TEXT NOT NULL,
    exercise_id   INTEGER REFERENCES exercise (id) ON DELETE CASCADE,
    assignment_id INTEGER REFERENCES assignment (id) ON DELETE CASCADE,
    -- The triggers below count what may change a grade, in the transaction that does it.
    -- The scores in lti_score reflect the first `settled` of those changes.
    changes       INTEGER NOT NULL DEFAULT 1,
    settled       INTEGER NOT NULL DEFAULT 0,
    -- When the next score is released.
    release_at    INTEGER,
    UNIQUE (context_id, url),
    CHECK ((exercise_id IS NULL) <> (assignment_id IS NULL))
) STRICT;
CREATE INDEX lti_column_by_exercise ON lti_column (exercise_id);
CREATE INDEX lti_column_by_assignment ON lti_column (assignment_id);

-- The outbox: the latest score of each student in each column.
CREATE TABLE lti_score (
    column_id    INTEGER NOT NULL REFERENCES lti_column (id) ON DELETE CASCADE,
    user_id      INTEGER NOT NULL REFERENCES lti_user (id) ON DELETE CASCADE,
    state        TEXT NOT NULL CHECK (state IN ('held', 'waiting', 'sent')),
    -- A maximum of 0 takes a grade back.
    given        REAL NOT NULL,
    maximum      REAL NOT NULL,
    submitted_at INTEGER NOT NULL,
    failures     INTEGER NOT NULL DEFAULT 0,
    tried_at     INTEGER NOT NULL DEFAULT 0,
    retry_at     INTEGER NOT NULL DEFAULT 0,
    problem      TEXT NOT NULL DEFAULT '',
    -- When the LMS last took a score, and the submitted_at of that one.
    sent_at      INTEGER NOT NULL DEFAULT 0,
    sent_for     INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (column_id, user_id)
) STRICT;
CREATE INDEX lti_score_by_user ON lti_score (user_id);
CREATE INDEX lti_score_waiting ON lti_score (retry_at) WHERE state = 'waiting';

-- Inserting into these views marks the columns that an exercise, a course or a person bears on.
CREATE VIEW lti_exercise_changed AS SELECT id FROM exercise WHERE 0;
CREATE VIEW lti_course_changed AS SELECT id FROM course WHERE 0;
CREATE VIEW lti_person_changed AS SELECT id FROM person WHERE 0;

-- +goose StatementBegin
CREATE TRIGGER lti_mark_exercise INSTEAD OF INSERT ON lti_exercise_changed BEGIN
    UPDATE lti_column SET changes = changes + 1
    WHERE exercise_id = NEW.id OR assignment_id IN (SELECT assignment_id FROM assignment_exercise WHERE exercise_id = NEW.id);
END;
CREATE TRIGGER lti_mark_course INSTEAD OF INSERT ON lti_course_changed BEGIN
    UPDATE lti_column SET changes = changes + 1 WHERE context_id IN (SELECT id FROM lti_context WHERE course_id = NEW.id);
END;
CREATE TRIGGER lti_mark_person INSTEAD OF INSERT ON lti_person_changed BEGIN
    UPDATE lti_column SET changes = changes + 1 WHERE context_id IN (SELECT context_id FROM lti_user WHERE person_id = NEW.id);
END;
CREATE TRIGGER lti_result_insert AFTER INSERT ON result
BEGIN INSERT INTO lti_exercise_changed (id) SELECT exercise_id FROM submission WHERE id = NEW.submission_id; END;
CREATE TRIGGER lti_result_update AFTER UPDATE ON result
BEGIN INSERT INTO lti_exercise_changed (id) SELECT exercise_id FROM submission WHERE id = NEW.submission_id; END;
CREATE TRIGGER lti_submission_update AFTER UPDATE OF person_id ON submission
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (NEW.exercise_id); END;
CREATE TRIGGER lti_score_override_insert AFTER INSERT ON score_override
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (NEW.exercise_id); END;
CREATE TRIGGER lti_score_override_update AFTER UPDATE ON score_override
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (NEW.exercise_id); END;
CREATE TRIGGER lti_score_override_delete AFTER DELETE ON score_override
BEGIN INSERT INTO lti_exercise_changed (id) VALUES (OLD.exercise_id); END;
CREATE TRIGGER lti_assignment_insert AFTER INSERT ON assignment
BEGIN INSERT INTO lti_course_changed (id) VALUES (NEW.course_id); END;
CREATE TRIGGER lti_assignment_update AFTER UPDATE ON assignment
BEGIN INSERT INTO lti_course_changed (id) VALUES (NEW.course_id); END;
CREATE TRIGGER lti_assignment_delete AFTER DELETE ON assignment
BEGIN INSERT INTO lti_course_changed (id) VALUES (OLD.course_id); END;
CREATE TRIGGER lti_course_update AFTER UPDATE OF time_zone ON course
BEGIN INSERT INTO lti_course_changed (id) VALUES (NEW.id); END;
CREATE TRIGGER lti_extension_insert AFTER INSERT ON extension
BEGIN INSERT INTO lti_person_changed (id) VALUES (NEW.person_id); END;
CREATE TRIGGER lti_extension_update AFTER UPDATE ON extension
BEGIN INSERT INTO lti_person_changed (id) VALUES (NEW.person_id); END;
CREATE TRIGGER lti_extension_delete AFTER DELETE ON extension
BEGIN INSERT INTO lti_person_changed (id) VALUES (OLD.person_id); END;
CREATE TRIGGER lti_section_member_insert AFTER INSERT ON section_member
BEGIN INSERT INTO lti_person_changed (id) VALUES (NEW.person_id); END;
CREATE TRIGGER lti_section_member_update AFTER UPDATE ON section_member
BEGIN INSERT INTO lti_person_changed (id) VALUES (NEW.person_id); END;
CREATE TRIGGER lti_section_member_delete AFTER DELETE ON section_member
BEGIN INSERT INTO lti_person_changed (id) VALUES (OLD.person_id); END;
CREATE TRIGGER lti_member_update AFTER UPDATE OF role, removed_at ON member
BEGIN INSERT INTO lti_person_changed (id) VALUES (NEW.person_id); END;
CREATE TRIGGER lti_user_insert AFTER INSERT ON lti_user
BEGIN INSERT INTO lti_person_changed (id) VALUES (NEW.person_id); END;
CREATE TRIGGER lti_user_update AFTER UPDATE ON lti_user
BEGIN INSERT INTO lti_person_changed (id) VALUES (NEW.person_id); END;
-- +goose StatementEnd
