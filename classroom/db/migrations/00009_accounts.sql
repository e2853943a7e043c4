-- +goose Up
ALTER TABLE api_key ADD COLUMN used_at INTEGER;

-- An identity of the kind 'oidc' has an issuer for its realm, the issuer's
-- subject, and no secret. Its label is what its owner knows it by.
ALTER TABLE identity ADD COLUMN label TEXT NOT NULL DEFAULT '';

-- Single sign-on looks for its people on every roster.
CREATE INDEX member_by_email ON member (lower(email));
CREATE INDEX member_by_login ON member (lower(login));

-- An unused link that sets a person's password.
CREATE TABLE recovery_link (
    person_id  INTEGER PRIMARY KEY REFERENCES person (id) ON DELETE CASCADE,
    token_hash BLOB NOT NULL UNIQUE,
    expires_at INTEGER NOT NULL
) STRICT;

-- Those who now teach or assist in some course, or run the server.
CREATE VIEW staff AS
SELECT person.id AS person_id FROM person
WHERE person.admin = 1 OR EXISTS (
    SELECT 1 FROM member WHERE member.person_id = person.id AND member.role <> 'student' AND member.removed_at IS NULL
);
