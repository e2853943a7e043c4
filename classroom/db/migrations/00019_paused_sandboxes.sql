-- +goose Up
-- A lent sandbox that is kept as a snapshot. The record is JSON. It outlives its
-- API key for a moment, since the snapshot has to be deleted too.
CREATE TABLE paused_sandbox (
    id     TEXT NOT NULL PRIMARY KEY,
    record TEXT NOT NULL
) STRICT;
