-- name: RenameClashingKeys :exec
-- A key only keeps a request that is sent twice from counting twice.
UPDATE submission SET client_key = client_key || ' merged ' || id
WHERE client_key IN (SELECT kept.client_key FROM submission AS kept WHERE kept.person_id = @into_id)
    AND submission.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveSubmissions :exec
UPDATE submission SET person_id = @into_id
WHERE submission.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveActivity :exec
UPDATE activity SET person_id = @into_id
WHERE activity.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveMessages :exec
UPDATE live_message SET person_id = @into_id
WHERE live_message.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveOverrides :exec
UPDATE score_override SET person_id = @into_id
WHERE score_override.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveExtensions :exec
UPDATE extension SET person_id = @into_id
WHERE extension.person_id = @from_id AND assignment_id IN (SELECT assignment.id FROM assignment WHERE assignment.course_id = @course_id);

-- name: MovePlaces :exec
UPDATE OR IGNORE section_member SET person_id = @into_id
WHERE section_member.person_id = @from_id AND section_id IN (SELECT section.id FROM section WHERE section.course_id = @course_id);

-- name: MoveOpenHints :exec
UPDATE OR IGNORE open_hint SET person_id = @into_id
WHERE open_hint.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveSeenVersions :exec
UPDATE OR IGNORE seen_version SET person_id = @into_id
WHERE seen_version.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveUnsavedExercises :exec
UPDATE OR IGNORE unsaved_exercise SET person_id = @into_id
WHERE unsaved_exercise.person_id = @from_id AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: MoveLog :exec
UPDATE audit_entry SET subject_id = CAST(@into_id AS INTEGER)
WHERE audit_entry.subject_id = CAST(@from_id AS INTEGER) AND course_id = @course_id;

-- name: CreditComments :exec
UPDATE line_comment SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND submission_id IN (
    SELECT submission.id FROM submission JOIN exercise ON exercise.id = submission.exercise_id WHERE exercise.course_id = @course_id);

-- name: CreditOverrides :exec
UPDATE score_override SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: CreditVersions :exec
UPDATE version_author SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND version_id IN (
    SELECT exercise_version.id FROM exercise_version JOIN exercise ON exercise.id = exercise_version.exercise_id WHERE exercise.course_id = @course_id);

-- name: CreditMessages :exec
UPDATE live_message SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND exercise_id IN (SELECT exercise.id FROM exercise WHERE exercise.course_id = @course_id);

-- name: CreditEdits :exec
UPDATE draft_edit SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND draft_id IN (
    SELECT draft.id FROM draft JOIN exercise ON exercise.id = draft.exercise_id WHERE exercise.course_id = @course_id AND draft.person_id = @from_id);

-- name: CreditLog :exec
UPDATE audit_entry SET actor_id = CAST(@into_id AS INTEGER)
WHERE actor_id = CAST(@from_id AS INTEGER) AND course_id = @course_id;

-- name: DropOverride :exec
DELETE FROM score_override WHERE person_id = @person_id AND exercise_id = @exercise_id;

-- name: DropExtension :exec
DELETE FROM extension WHERE person_id = @person_id AND assignment_id = @assignment_id;

-- name: SetExtension :exec
UPDATE extension SET due_at = @due_at, closes_at = @closes_at, extra_attempts = @extra_attempts, reason = @reason
WHERE person_id = @person_id AND assignment_id = @assignment_id;

-- name: ListGradedExercises :many
SELECT progress.exercise_id FROM progress JOIN exercise ON exercise.id = progress.exercise_id
WHERE progress.person_id = @person_id AND exercise.course_id = @course_id;

-- name: SetMember :exec
UPDATE member SET first_name = @first_name, last_name = @last_name, login = @login, email = @email,
    student_number = @student_number, canvas_id = @canvas_id, joined_at = @joined_at, removed_at = @removed_at
WHERE person_id = @person_id AND course_id = @course_id;

-- name: MoveIdentity :exec
-- A person's first sign-in name is the one that pages show, so this one goes last.
UPDATE identity SET person_id = @into_id, id = (SELECT max(every.id) + 1 FROM identity AS every) WHERE identity.id = @id;
