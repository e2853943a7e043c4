-- name: CopyRubric :exec
INSERT INTO rubric (exercise_id, out_of, from_full, share, anonymous, second_looks, salt)
SELECT @exercise_id, old.out_of, old.from_full, old.share, old.anonymous, old.second_looks, hex(randomblob(16)) FROM rubric AS old WHERE old.exercise_id = @old_id;

-- name: CopyRubricItems :exec
INSERT INTO rubric_item (exercise_id, title, points)
SELECT @exercise_id, old.title, old.points FROM rubric_item AS old WHERE old.exercise_id = @old_id ORDER BY old.id;

-- name: CopySavedComments :exec
INSERT INTO saved_comment (exercise_id, body)
SELECT @exercise_id, old.body FROM saved_comment AS old WHERE old.exercise_id = @old_id ORDER BY old.id;
