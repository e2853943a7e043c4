-- What a student's rows hang on, in the course $C with its exercise $E. Each has the course's id.
INSERT INTO section (id, course_id, name) VALUES ($C, $C, 'Monday');
INSERT INTO assignment (id, course_id, title, published, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at, due_at)
VALUES ($C, $C, 'Week 1', 1, 10, 0, 'best', 'at_once', 'never', 0, 5000);
INSERT INTO assignment_exercise (exercise_id, assignment_id, position, points) VALUES ($E, $C, 1, 10);
INSERT INTO assignment (id, course_id, title, published, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at)
VALUES (10$C, $C, 'Final', 1, 0, 0, 'best', 'at_once', 'never', 0);
INSERT INTO exam (assignment_id, minutes, password, networks, one_session) VALUES (10$C, 60, 'secret-room', '', 1);
INSERT INTO regrade (id, exercise_id, version_id, state, started_at)
SELECT $C, $E, id, 'applied', 0 FROM exercise_version WHERE exercise_id = $E AND number = 1;
INSERT INTO rubric (exercise_id, out_of, from_full, share, anonymous, second_looks, released, salt) VALUES ($E, 10, 0, 0, 0, 1, 1, '');
INSERT INTO rubric_item (id, exercise_id, title, points) VALUES ($C, $E, 'Clear names', 6);
INSERT INTO lti_platform VALUES ($C, 'LMS', 'issuer', 'client $C', '', '', '', '', '', '');
INSERT INTO lti_context (id, platform_id, remote_id, course_id, title) VALUES ($C, $C, 'remote', $C, 'Course in the LMS');
INSERT INTO lti_column (id, context_id, url, exercise_id) VALUES ($C, $C, 'column', $E);
