-- name: ListDraftComments :many
SELECT exercise.slug, draft_comment.pin, draft_comment.body, draft_comment.created_at, draft_comment.resolved_at, author.name AS author
FROM draft_comment JOIN exercise ON exercise.id = draft_comment.exercise_id
LEFT JOIN person AS author ON author.id = draft_comment.author_id
WHERE draft_comment.person_id = @person_id AND exercise.course_id = @course_id ORDER BY draft_comment.id;

-- name: ListQuestions :many
SELECT question, raised_at FROM raised_hand
WHERE person_id = @person_id AND class_id IN (SELECT live_class.id FROM live_class WHERE live_class.course_id = @course_id) ORDER BY raised_hand.id;

-- name: MoveDraftComments :exec
UPDATE draft_comment SET person_id = @into_id
WHERE draft_comment.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: CreditDraftComments :exec
UPDATE draft_comment SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveHands :exec
UPDATE OR IGNORE raised_hand SET person_id = @into_id
WHERE raised_hand.person_id = @from_id AND class_id IN (SELECT live_class.id FROM live_class WHERE live_class.course_id = @course_id);

-- name: EraseDraftComments :exec
DELETE FROM draft_comment WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: UnsignDraftComments :exec
UPDATE draft_comment SET author_id = NULL
WHERE author_id = CAST(@person_id AS INTEGER) AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseHands :exec
DELETE FROM raised_hand WHERE person_id = @person_id AND class_id IN (SELECT live_class.id FROM live_class WHERE live_class.course_id = @course_id);

-- name: ReleaseHands :exec
UPDATE raised_hand SET helper_id = NULL
WHERE helper_id = CAST(@person_id AS INTEGER) AND class_id IN (SELECT live_class.id FROM live_class WHERE live_class.course_id = @course_id);

-- name: ErasePresenter :exec
DELETE FROM presenter WHERE person_id = @person_id AND class_id IN (SELECT live_class.id FROM live_class WHERE live_class.course_id = @course_id);
