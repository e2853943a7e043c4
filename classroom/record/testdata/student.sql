-- A row in every table, for the person $P in the course $C. Each text holds the marker $M, and $S is their score.
UPDATE member SET email = '$M@example.org', login = '$M' WHERE course_id = $C AND person_id = $P;
INSERT INTO section_member (section_id, person_id) VALUES ($C, $P);
INSERT INTO submission (id, person_id, exercise_id, version_id, client_key, submitted_at, status, files)
SELECT $C$P, $P, $E, version_id, 'key of $C', 1000, 'graded',
    '[{"name":"src/main.py","content":"# $M' || replace(hex(zeroblob(3000)), '00', ' $M') || '"}]'
FROM regrade WHERE id = $C;
INSERT INTO result (submission_id, version_id, score, passed, graded_at, report)
SELECT $C$P, version_id, $S, 0, 2000, '{"score":$S,"tests":[
    {"name":"Seen","actual_output":"output of $M"},
    {"name":"Unseen","hidden":true,"input":"secret-in","expected_output":"secret-out","transcript":"secret-out","stderr":"secret-in"}]}'
FROM regrade WHERE id = $C;
INSERT INTO earlier_result (submission_id, regrade_id, version_id, score, passed, graded_at, replaced_at, report)
SELECT submission_id, $C, version_id, 0, 0, 1500, 2000, report FROM result WHERE submission_id = $C$P;
INSERT INTO regrade_trial (regrade_id, submission_id, status, failures, retry_at, note, score, passed, graded_at, report)
SELECT $C, submission_id, 'graded', 0, 0, '', 0, 0, 0, report FROM result WHERE submission_id = $C$P;
INSERT INTO regrade_outcome (regrade_id, submission_id, score_before, score_after, completed_before, completed_after, spared)
VALUES ($C, $C$P, 0, $S, 0, 0, 0);
INSERT INTO progress (person_id, exercise_id, attempts, passes, best_score) VALUES ($P, $E, 1, 0, $S);
INSERT INTO line_comment (submission_id, file, line, body, created_at) VALUES ($C$P, 'src/main.py', 1, 'comment for $M', 0);
INSERT INTO mark (submission_id, adjustment, note, revision, author_id, marked_at) VALUES ($C$P, 1, 'note for $M', '', $P, 0);
INSERT INTO mark_item (submission_id, item_id) VALUES ($C$P, $C);
INSERT INTO second_look (submission_id, reason, asked_at, points_before, answer, author_id, answered_at) VALUES ($C$P, 'plea of $M', 0, 7, 'answer to $M', $P, 1);
INSERT INTO allotment (exercise_id, person_id, marker_id) VALUES ($E, $P, $P);
INSERT INTO score_override (exercise_id, person_id, score, reason, created_at) VALUES ($E, $P, $S + 1, 'override for $M', $S);
INSERT INTO extension (assignment_id, person_id, due_at, extra_attempts, reason) VALUES ($C, $P, $S * 1000, 100 - $S, 'extension for $M');
INSERT INTO audit_entry (course_id, subject_id, action, detail, created_at) VALUES ($C, $P, 'extend', 'entry for $M', 0);
INSERT INTO extra_time (course_id, person_id, percent) VALUES ($C, $P, $S);
INSERT INTO sitting (id, assignment_id, person_id, started_at, ends_at, ending, address) VALUES ($C$P, 10$C, $P, $S, $S * 1000, 'time_up', 'desk of $M');
INSERT INTO seat (sitting_id, token_hash) VALUES ($C$P, CAST('secret-seat' AS BLOB));
INSERT INTO collected (submission_id) VALUES ($C$P);
INSERT INTO late_work (person_id, exercise_id, draft_version, ended_at, typed_at, arrived_at, address, state, files, draft_files)
VALUES ($P, $E, 1, 0, 0, 0, '', 'waiting', '[{"name":"main.py","content":"late edits of $M"}]', '[]');
REPLACE INTO open_hint (person_id, exercise_id, opened, failed) VALUES ($P, $E, 1, x'00');
REPLACE INTO seen_version (person_id, exercise_id, number) VALUES ($P, $E, 1);
INSERT INTO draft_checkpoint (draft_id, version, files)
SELECT id, 0, '[]' FROM draft WHERE person_id = $P AND exercise_id = $E;
INSERT INTO draft_origin (draft_id, version, traces) SELECT id, 0, '{}' FROM draft WHERE person_id = $P AND exercise_id = $E;
INSERT INTO project (id, person_id, name, language, created_at) VALUES ($C$P, $P, 'project', 'python', 0);
INSERT INTO draft (token, person_id, project_id, version, created_at) VALUES ('token', $P, $C$P, 0, 0);
INSERT INTO activity (person_id, exercise_id, kind, created_at, ok, summary, detail) VALUES ($P, $E, 'run', 500, 1, 'run of $M', '{"output":"$M ran"}');
INSERT INTO live_message (person_id, exercise_id, about, body, created_at) VALUES ($P, $E, '', 'message for $M', 0);
INSERT INTO tutor_exchange (person_id, exercise_id, asked_at, tokens, withheld, question, reply, original, work)
VALUES ($P, $E, 0, 1, 'passes', 'puzzle of $M', 'nudge for $M', 'secret-solution', 'work of $M');
INSERT INTO lti_user (id, context_id, subject, person_id, role) VALUES ($C$P, $C, 'subject of $M', $P, 'student');
INSERT INTO lti_score (column_id, user_id, state, given, maximum, submitted_at) VALUES ($C, $C$P, 'sent', $S, 100, 1000);
INSERT INTO session (token_hash, person_id, created_at, expires_at) VALUES (CAST('secret-session-$C$P' AS BLOB), $P, 0, 0);
INSERT INTO api_key (token_hash, person_id, name, scope, created_at) VALUES (CAST('secret-key-$C$P' AS BLOB), $P, 'key', 'none', 0);
REPLACE INTO recovery_link (person_id, token_hash, expires_at) VALUES ($P, CAST('secret-link-$P' AS BLOB), 0);

INSERT INTO trace (person_id, course_id, of_class, kind, title, model, began_at, milliseconds, input_tokens, output_tokens, estimated, error, left_out, steps)
VALUES ($P, $C, 0, 'tutor', 'asked by $M', 'small', 0, 1, 2, 3, 0, '', 0, '[{"output":"secret-solution"}]');

-- What they left behind as one of the staff.
INSERT INTO unsaved_exercise (exercise_id, person_id, document) VALUES ($E, $P, '"secret-solution"');
INSERT INTO invitation (token_hash, course_id, role, note, author_id, expires_at) VALUES (randomblob(8), $C, 'assistant', '', $P, 0);
INSERT OR IGNORE INTO version_author (version_id, author_id, means) SELECT version_id, $P, 'editor' FROM regrade WHERE id = $C;
INSERT INTO audit_entry (course_id, actor_id, action, detail, created_at) VALUES ($C, $P, 'publish', 'Published.', 0);
UPDATE line_comment SET author_id = $P WHERE submission_id = $C$P;
UPDATE score_override SET author_id = $P WHERE exercise_id = $E AND person_id = $P;
UPDATE live_message SET author_id = $P WHERE exercise_id = $E AND person_id = $P;
INSERT INTO draft_comment (person_id, exercise_id, author_id, pin, body, created_at) VALUES ($P, $E, $P, '{"file":"main.py","line":1}', 'remark for $M', 0);
INSERT INTO live_class (id, course_id, exercise_id, started_at) VALUES ($C$P, $C, $E, 0);
INSERT INTO raised_hand (class_id, person_id, helper_id, question, raised_at) VALUES ($C$P, $P, $P, 'question of $M', 0);
INSERT INTO presenter (class_id, person_id) VALUES ($C$P, $P);
INSERT INTO errand (course_id, person_id, kind, request, started_at, state) VALUES ($C, $P, 'drafting', 'wish of $M', 0, 'done');
