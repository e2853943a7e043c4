-- +goose Up
-- Between them these hold all that a grade is made of, so the gradebook reads
-- no page of the tables, which are mostly programs and reports.
CREATE INDEX submission_for_grades ON submission (person_id, exercise_id, submitted_at, status);
CREATE INDEX result_for_grades ON result (submission_id, score);
