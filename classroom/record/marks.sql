-- name: EraseAllotments :exec
DELETE FROM allotment WHERE (person_id = @person_id OR marker_id = @person_id) AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: UnsignMarks :exec
UPDATE mark SET author_id = NULL WHERE author_id = CAST(@person_id AS INTEGER) AND submission_id IN (
    SELECT submission.id FROM submission JOIN exercise ON exercise.id = submission.exercise_id WHERE exercise.course_id = @course_id);

-- name: UnsignSecondLooks :exec
UPDATE second_look SET author_id = NULL WHERE author_id = CAST(@person_id AS INTEGER) AND submission_id IN (
    SELECT submission.id FROM submission JOIN exercise ON exercise.id = submission.exercise_id WHERE exercise.course_id = @course_id);

-- name: MoveAllotments :exec
UPDATE OR IGNORE allotment SET person_id = @into_id
WHERE allotment.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: CreditMarks :exec
UPDATE mark SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND submission_id IN (
    SELECT submission.id FROM submission JOIN exercise ON exercise.id = submission.exercise_id WHERE exercise.course_id = @course_id);

-- name: CreditSecondLooks :exec
UPDATE second_look SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND submission_id IN (
    SELECT submission.id FROM submission JOIN exercise ON exercise.id = submission.exercise_id WHERE exercise.course_id = @course_id);

-- name: FindMark :one
SELECT mark_total.points, mark_total.out_of, mark.adjustment, mark.note, mark.marked_at, author.name AS author
FROM mark JOIN mark_total ON mark_total.submission_id = mark.submission_id
LEFT JOIN person AS author ON author.id = mark.author_id WHERE mark.submission_id = @id;

-- name: ListTicked :many
SELECT rubric_item.title, rubric_item.points FROM mark_item JOIN rubric_item ON rubric_item.id = mark_item.item_id
WHERE mark_item.submission_id = @id ORDER BY rubric_item.id;

-- name: ListSecondLooks :many
SELECT second_look.reason, second_look.asked_at, second_look.answer, second_look.answered_at, author.name AS author
FROM second_look LEFT JOIN person AS author ON author.id = second_look.author_id WHERE second_look.submission_id = @id ORDER BY second_look.id;
