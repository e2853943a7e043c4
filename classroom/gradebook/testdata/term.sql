-- A small course in New York, whose clocks go back on 1 November 2026.
INSERT INTO course (id, title, code, created_at, time_zone) VALUES (1, 'Programming', 'AAAAAA', 0, 'America/New_York'), (2, 'Other', 'BBBBBB', 0, 'UTC');
INSERT INTO person (id, name, created_at) VALUES
    (1, 'Instructor', 0), (2, 'Assistant', 0), (3, 'Outsider', 0), (4, 'Removed', 0),
    (11, 'Ana Zamora', 0), (12, 'Émile Young', 0), (13, 'fay Xu', 0), (14, 'Łukasz Wu', 0);
INSERT INTO member (course_id, person_id, role, joined_at, removed_at, email, student_number) VALUES
    (1, 1, 'instructor', 0, NULL, '', ''), (1, 2, 'assistant', 0, NULL, '', ''), (2, 3, 'instructor', 0, NULL, '', ''),
    (1, 4, 'student', 0, 1, '', ''), (1, 11, 'student', 0, NULL, 'ana@example.edu', '0011'),
    (1, 12, 'student', 0, NULL, 'emile@example.edu', '0012'), (1, 13, 'student', 0, NULL, '', ''), (1, 14, 'student', 0, NULL, '', '');
INSERT INTO section (id, course_id, name) VALUES (1, 1, 'Monday'), (2, 2, 'Elsewhere');
INSERT INTO section_member VALUES (1, 12), (1, 13);

INSERT INTO exercise (id, course_id, slug, source, position, listed, published, practice) VALUES
    (1, 1, 'loops', '', 1, 1, 1, 0), (2, 1, 'lists', '', 2, 1, 1, 0), (3, 1, 'maps', '', 3, 1, 1, 0),
    (4, 1, 'warm-up', '', 4, 1, 1, 1), (5, 1, 'exam', '', 5, 1, 1, 0), (6, 1, 'unused', '', 6, 1, 1, 0), (7, 2, 'foreign', '', 1, 1, 1, 1);
INSERT INTO exercise_version (id, exercise_id, number, digest, title, language, created_at) SELECT id, id, 1, '', slug, 'python', 0 FROM exercise;
INSERT INTO assignment (id, course_id, title, published, due_at, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at) VALUES
    (1, 1, 'Lab 1', 1, unixepoch('2026-10-31 20:00-04:00') * 1000, 10, 0, 'best', 'at_once', 'never', 0),
    (2, 1, 'Lab 2', 1, unixepoch('2026-12-01 20:00-05:00') * 1000, 0, 0, 'latest', 'after_due', 'never', 0),
    (3, 1, 'Exam', 0, unixepoch('2026-10-01') * 1000, 0, 0, 'best', 'never', 'never', 0),
    (4, 2, 'Foreign', 1, NULL, 0, 0, 'best', 'never', 'never', 0);
INSERT INTO assignment_exercise (exercise_id, assignment_id, position, points) VALUES (1, 1, 1, 10), (2, 1, 2, 20), (3, 2, 1, 5), (5, 3, 1, 50);
INSERT INTO extension (assignment_id, person_id, due_at, extra_attempts, reason) VALUES (1, 14, unixepoch('2026-11-20') * 1000, 0, 'Ill');

CREATE TEMP TABLE handed (id, person, exercise, at, status, score, first, second);
INSERT INTO handed VALUES
    (1, 11, 1, '2026-10-30', 'graded', 50, 'passed', 'wrong_answer'),
    (2, 11, 1, '2026-10-31', 'graded', 100, 'passed', 'passed'),
    (3, 11, 2, '2026-10-31', 'graded', 0, 'time_limit', 'time_limit'),
    (4, 11, 3, '2026-11-02', 'graded', 100, 'passed', 'passed'),
    (5, 11, 3, '2026-11-03', 'graded', 50, 'passed', 'wrong_answer'),
    (6, 12, 1, '2026-11-01 19:30-05:00', 'graded', 50, 'passed', 'wrong_answer'),
    (7, 13, 1, '2026-10-30', 'held', NULL, NULL, NULL),
    (8, 13, 2, '2026-10-30', 'queued', NULL, NULL, NULL),
    (9, 14, 1, '2026-11-05', 'graded', 0, 'runtime_error', 'runtime_error'),
    (10, 12, 4, '2026-10-01', 'graded', 50, 'passed', 'wrong_answer'),
    (11, 4, 1, '2026-10-30', 'graded', 100, 'passed', 'passed'),
    (12, 2, 1, '2026-10-30', 'graded', 100, 'passed', 'passed');
INSERT INTO submission (id, person_id, exercise_id, version_id, client_key, submitted_at, status, files)
SELECT id, person, exercise, exercise, id, unixepoch(at) * 1000, status, json_array(json_object('name', 'main.py', 'content', '# ' || id)) FROM handed;
INSERT INTO result (submission_id, version_id, score, passed, graded_at, report)
SELECT id, exercise, score, score = 100, 0, json_object('tests', json_array(
    json_object('name', 'Small', 'verdict', first), json_object('name', 'Large', 'verdict', second, 'hidden', json('true'))))
FROM handed WHERE status = 'graded';
DROP TABLE handed;
