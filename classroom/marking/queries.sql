-- name: ListExercises :many
SELECT exercise.id, exercise.slug, exercise.listed, exercise_version.title, exercise_version.language, exercise_version.untested,
    assignment.id AS assignment_id, assignment.title AS assignment_title
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
LEFT JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
LEFT JOIN assignment ON assignment.id = assignment_exercise.assignment_id
WHERE exercise.course_id = @course_id AND (CAST(@every AS INTEGER) = 1 OR exercise.slug = @slug)
ORDER BY assignment.id IS NULL, assignment.id DESC, assignment_exercise.position, exercise.position;

-- name: FindRubric :one
SELECT out_of, from_full, share, anonymous, second_looks, released, salt FROM rubric WHERE exercise_id = @exercise_id;

-- name: SetRubric :exec
INSERT INTO rubric (exercise_id, out_of, from_full, share, anonymous, second_looks, salt)
VALUES (@exercise_id, @out_of, @from_full, @share, @anonymous, @second_looks, @salt)
ON CONFLICT (exercise_id) DO UPDATE SET out_of = excluded.out_of, from_full = excluded.from_full, share = excluded.share,
    anonymous = excluded.anonymous, second_looks = excluded.second_looks;

-- name: DeleteRubric :exec
DELETE FROM rubric WHERE exercise_id = @exercise_id;

-- name: SetReleased :exec
UPDATE rubric SET released = @released WHERE exercise_id = @exercise_id;

-- name: CountHeldComments :one
SELECT count(*) FROM held_comment WHERE exercise_id = @exercise_id;

-- name: ListItems :many
SELECT id, title, points FROM rubric_item WHERE exercise_id = @exercise_id ORDER BY id;

-- name: CountUses :many
SELECT mark_item.item_id, count(*) AS uses FROM rubric_item JOIN mark_item ON mark_item.item_id = rubric_item.id
WHERE rubric_item.exercise_id = @exercise_id GROUP BY mark_item.item_id;

-- name: CreateItem :exec
INSERT INTO rubric_item (exercise_id, title, points) VALUES (@exercise_id, @title, @points);

-- name: UpdateItem :exec
UPDATE rubric_item SET title = @title, points = @points WHERE id = @id;

-- name: DeleteItem :exec
DELETE FROM rubric_item WHERE id = @id;

-- name: ListTotals :many
SELECT submission_id, person_id, points, out_of FROM mark_total WHERE exercise_id = @exercise_id ORDER BY submission_id;

-- name: ListAttempts :many
SELECT submission.id, submission.person_id, submission.submitted_at, result.score
FROM submission LEFT JOIN result ON result.submission_id = submission.id
WHERE submission.exercise_id = @exercise_id ORDER BY submission.id;

-- name: ListMarks :many
SELECT mark.submission_id, mark_total.points, mark.author_id, author.name AS author_name
FROM mark_total JOIN mark ON mark.submission_id = mark_total.submission_id
LEFT JOIN person AS author ON author.id = mark.author_id
WHERE mark_total.exercise_id = @exercise_id;

-- name: ListStudents :many
SELECT person.id, person.name, allotment.marker_id, score_override.score AS override
FROM member JOIN person ON person.id = member.person_id
LEFT JOIN allotment ON allotment.person_id = person.id AND allotment.exercise_id = @exercise_id
LEFT JOIN score_override ON score_override.person_id = person.id AND score_override.exercise_id = @exercise_id
WHERE member.course_id = @course_id AND member.role = 'student' AND member.removed_at IS NULL AND person.admin = 0
ORDER BY lower(person.name), person.id;

-- name: ListStaff :many
-- An administrator is among them only as a member of the course, or once they have looked or been given work.
SELECT person.id, person.name FROM course_role JOIN person ON person.id = course_role.person_id
WHERE course_role.course_id = @course_id AND course_role.role <> 'student' AND (person.id = @viewer
    OR EXISTS (SELECT 1 FROM member WHERE member.course_id = course_role.course_id AND member.person_id = person.id)
    OR EXISTS (SELECT 1 FROM allotment WHERE allotment.exercise_id = @exercise_id AND allotment.marker_id = person.id))
ORDER BY lower(person.name), person.id;

-- name: Allot :exec
REPLACE INTO allotment (exercise_id, person_id, marker_id) VALUES (@exercise_id, @person_id, @marker_id);

-- name: ClearAllotments :exec
DELETE FROM allotment WHERE exercise_id = @exercise_id;

-- name: FindMark :one
SELECT mark.adjustment, mark.note, mark.revision, mark.marked_at, mark_total.points, author.name AS author_name
FROM mark JOIN mark_total ON mark_total.submission_id = mark.submission_id
LEFT JOIN person AS author ON author.id = mark.author_id
WHERE mark.submission_id = @submission_id;

-- name: ListTicked :many
SELECT item_id FROM mark_item WHERE submission_id = @submission_id ORDER BY item_id;

-- name: CreateMark :exec
INSERT INTO mark (submission_id, adjustment, note, revision, author_id, marked_at)
VALUES (@submission_id, @adjustment, @note, @revision, @author_id, @now);

-- name: Tick :exec
INSERT INTO mark_item (submission_id, item_id) VALUES (@submission_id, @item_id);

-- name: DeleteMark :exec
DELETE FROM mark WHERE submission_id = @submission_id;

-- name: ListSaved :many
SELECT id, body FROM saved_comment WHERE exercise_id = @exercise_id ORDER BY id;

-- name: CreateSaved :exec
INSERT INTO saved_comment (exercise_id, body) VALUES (@exercise_id, @body);

-- name: DeleteSaved :exec
DELETE FROM saved_comment WHERE id = @id AND exercise_id = @exercise_id;

-- name: ListRequests :many
SELECT second_look.id, second_look.submission_id, submission.person_id, second_look.reason, second_look.asked_at, second_look.points_before,
    second_look.answer, second_look.points_after, second_look.answered_at, author.name AS author_name
FROM submission JOIN second_look ON second_look.submission_id = submission.id
LEFT JOIN person AS author ON author.id = second_look.author_id
WHERE submission.exercise_id = @exercise_id AND (CAST(@only AS INTEGER) = 0 OR submission.id = @only)
ORDER BY second_look.id;

-- name: CreateRequest :exec
INSERT INTO second_look (submission_id, reason, asked_at, points_before) VALUES (@submission_id, @reason, @now, @points);

-- name: AnswerRequest :exec
UPDATE second_look SET answer = @answer, points_after = @points, author_id = @author_id, answered_at = @now WHERE id = @id;

-- name: ListAnswered :many
SELECT DISTINCT submission.id, submission.exercise_id
FROM submission JOIN second_look ON second_look.submission_id = submission.id
JOIN rubric ON rubric.exercise_id = submission.exercise_id
WHERE submission.person_id = @person_id AND rubric.released = 1 AND second_look.answered_at > CAST(@since AS INTEGER)
ORDER BY submission.id;
