-- A course of ? students in five sections, with 20 assignments of five exercises.
-- Each student has three attempts at each, some late, spread over the term as real ones are.
CREATE TEMP TABLE counter AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < ?) SELECT n FROM c;
INSERT INTO course (id, title, code, created_at, time_zone) VALUES (1, 'Programming', 'AAAAAA', 0, 'America/New_York');
INSERT INTO person (id, name, created_at) VALUES (1, 'Instructor', 0);
INSERT INTO member (course_id, person_id, role, joined_at) VALUES (1, 1, 'instructor', 0);
INSERT INTO person (id, name, created_at) SELECT n + 1, 'Student ' || (n * 7919 % 10007), 0 FROM counter;
INSERT INTO member (course_id, person_id, role, joined_at, login, email, student_number)
SELECT 1, n + 1, 'student', 0, 's' || n, 's' || n || '@example.edu', printf('%07d', n) FROM counter;
INSERT INTO section (id, course_id, name) SELECT n, 1, 'Section ' || n FROM counter WHERE n <= 5;
INSERT INTO section_member SELECT n % 5 + 1, n + 1 FROM counter;

INSERT INTO exercise (id, course_id, slug, source, position, listed, published, practice)
WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 100) SELECT n, 1, 'exercise-' || n, '', n, 1, 1, 0 FROM c;
INSERT INTO exercise_version (id, exercise_id, number, digest, title, language, created_at) SELECT id, id, 1, '', 'Exercise ' || id, 'python', 0 FROM exercise;
INSERT INTO assignment (id, course_id, title, published, due_at, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at)
SELECT id, 1, 'Lab ' || id, 1, (unixepoch('2026-08-01') + id * 4 * 86400) * 1000, 10, 0, 'best', 'at_once', 'never', 0 FROM exercise WHERE id <= 20;
INSERT INTO assignment_exercise (exercise_id, assignment_id, position, points) SELECT id, (id + 4) / 5, id, 10 FROM exercise;
INSERT INTO section_dates (assignment_id, section_id, due_at) SELECT id, 1, due_at + 86400000 FROM assignment;
INSERT INTO extension (assignment_id, person_id, due_at, extra_attempts, reason)
SELECT id, n + 1, due_at + 3 * 86400000, 0, 'Ill' FROM assignment, counter WHERE (id + n) % 25 = 0;
INSERT INTO score_override (exercise_id, person_id, score, reason, author_id, created_at)
SELECT id, n + 1, 80, 'Marked by hand', 1, 0 FROM exercise, counter WHERE (id * 3 + n) % 97 = 0;

INSERT INTO submission (person_id, exercise_id, version_id, client_key, submitted_at, status, files)
SELECT student.n + 1, exercise.id, exercise.id, exercise.id || '-' || try.n,
    assignment.due_at + (try.n * 3 + (student.n * 31 + exercise.id * 7) % 60 - 62) * 3600000, 'graded',
    json_array(json_object('name', 'main.py', 'content', printf('%.*c', 600, '#')))
FROM exercise JOIN assignment ON assignment.id = (exercise.id + 4) / 5, counter AS try, counter AS student
WHERE try.n <= 3 ORDER BY exercise.id, try.n, student.n;
INSERT INTO result (submission_id, version_id, score, passed, graded_at, report)
SELECT id, version_id, (id * 7919 + person_id * person_id) % 10001 / 100.0, 0, 0, json_object('tests', json_array(
    json_object('name', 'Test ' || (person_id * person_id % 11), 'verdict', 'wrong_answer', 'actual_output', printf('%.*c', 900, '#'))))
FROM submission;
DROP TABLE counter;
