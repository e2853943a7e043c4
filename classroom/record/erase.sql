-- What hangs on a submission or a draft goes with it, by the foreign keys.

-- name: EraseSubmissions :exec
DELETE FROM submission WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseDrafts :exec
DELETE FROM draft WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseActivity :exec
DELETE FROM activity WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseMessages :exec
DELETE FROM live_message WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseProgress :exec
DELETE FROM progress WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseOverrides :exec
DELETE FROM score_override WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseOpenHints :exec
DELETE FROM open_hint WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseSeenVersions :exec
DELETE FROM seen_version WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseUnsavedExercises :exec
DELETE FROM unsaved_exercise WHERE person_id = @person_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: EraseExtensions :exec
DELETE FROM extension WHERE person_id = @person_id AND assignment_id IN (SELECT assignment.id FROM assignment WHERE assignment.course_id = @course_id);

-- name: ErasePlaces :exec
DELETE FROM section_member WHERE person_id = @person_id AND section_id IN (SELECT section.id FROM section WHERE section.course_id = @course_id);

-- name: EraseInvitations :exec
DELETE FROM invitation WHERE author_id = @person_id AND course_id = @course_id;

-- name: EraseLog :exec
DELETE FROM audit_entry WHERE subject_id = CAST(@person_id AS INTEGER) AND course_id = @course_id;

-- name: EraseMember :exec
DELETE FROM member WHERE person_id = @person_id AND course_id = @course_id;

-- name: UnsignComments :exec
UPDATE line_comment SET author_id = NULL WHERE author_id = CAST(@person_id AS INTEGER) AND submission_id IN (
    SELECT submission.id FROM submission JOIN exercise ON exercise.id = submission.exercise_id WHERE exercise.course_id = @course_id);

-- name: UnsignOverrides :exec
UPDATE score_override SET author_id = NULL WHERE author_id = CAST(@person_id AS INTEGER) AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: UnsignVersions :exec
UPDATE version_author SET author_id = NULL WHERE author_id = CAST(@person_id AS INTEGER) AND version_id IN (
    SELECT exercise_version.id FROM exercise_version JOIN exercise ON exercise.id = exercise_version.exercise_id WHERE exercise.course_id = @course_id);

-- name: UnsignMessages :exec
UPDATE live_message SET author_id = NULL WHERE author_id = CAST(@person_id AS INTEGER) AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: UnsignLog :exec
UPDATE audit_entry SET actor_id = NULL WHERE actor_id = CAST(@person_id AS INTEGER) AND course_id = @course_id;

-- name: EraseIdentity :exec
DELETE FROM identity WHERE id = @id;

-- name: ErasePerson :exec
DELETE FROM person WHERE id = @id;
