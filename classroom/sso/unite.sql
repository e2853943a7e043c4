-- These hand all that one person has to another with whom they share no course, so no two rows compete.

-- name: MoveSignInNames :exec
UPDATE identity SET person_id = @into_id, secret = @secret WHERE person_id = @from_id AND kind = 'class';

-- name: RenameClashingKeys :exec
UPDATE submission SET client_key = client_key || ' joined ' || id
WHERE submission.person_id = @from_id AND client_key IN (SELECT kept.client_key FROM submission AS kept WHERE kept.person_id = @into_id);

-- name: MoveMemberships :exec
UPDATE member SET person_id = @into_id WHERE person_id = @from_id;

-- name: MovePlaces :exec
UPDATE section_member SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveSubmissions :exec
UPDATE submission SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveProgress :exec
UPDATE progress SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveOwnEdits :exec
UPDATE draft_edit SET author_id = CAST(@into_id AS INTEGER)
WHERE author_id = CAST(@from_id AS INTEGER) AND draft_id IN (SELECT draft.id FROM draft WHERE draft.person_id = @from_id);

-- name: MoveDrafts :exec
UPDATE draft SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveProjects :exec
UPDATE project SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveTraces :exec
UPDATE trace SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveActivity :exec
UPDATE activity SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveMessages :exec
UPDATE live_message SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveMessagesBy :exec
UPDATE live_message SET author_id = CAST(@into_id AS INTEGER) WHERE author_id = CAST(@from_id AS INTEGER);

-- name: MoveExtensions :exec
UPDATE extension SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveSittings :exec
UPDATE sitting SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveLateWork :exec
UPDATE late_work SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveExtraTime :exec
UPDATE extra_time SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveLMSUsers :exec
UPDATE lti_user SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveOverrides :exec
UPDATE score_override SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveOpenHints :exec
UPDATE open_hint SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveSeenVersions :exec
UPDATE seen_version SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveUnsavedExercises :exec
UPDATE unsaved_exercise SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveLogAbout :exec
UPDATE audit_entry SET subject_id = CAST(@into_id AS INTEGER) WHERE subject_id = CAST(@from_id AS INTEGER);

-- name: MoveLogBy :exec
UPDATE audit_entry SET actor_id = CAST(@into_id AS INTEGER) WHERE actor_id = CAST(@from_id AS INTEGER);

-- name: MoveCommentsBy :exec
UPDATE line_comment SET author_id = CAST(@into_id AS INTEGER) WHERE author_id = CAST(@from_id AS INTEGER);

-- name: MoveMarksBy :exec
UPDATE mark SET author_id = CAST(@into_id AS INTEGER) WHERE author_id = CAST(@from_id AS INTEGER);

-- name: MoveSecondLooksBy :exec
UPDATE second_look SET author_id = CAST(@into_id AS INTEGER) WHERE author_id = CAST(@from_id AS INTEGER);

-- name: MoveAllotments :exec
UPDATE allotment SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveAllotmentsTo :exec
UPDATE allotment SET marker_id = @into_id WHERE marker_id = @from_id;

-- name: MoveOverridesBy :exec
UPDATE score_override SET author_id = CAST(@into_id AS INTEGER) WHERE author_id = CAST(@from_id AS INTEGER);

-- name: MoveVersionsBy :exec
UPDATE version_author SET author_id = CAST(@into_id AS INTEGER) WHERE author_id = CAST(@from_id AS INTEGER);

-- name: DeletePerson :exec
DELETE FROM person WHERE id = @id;

-- name: MoveDraftComments :exec
UPDATE draft_comment SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveDraftCommentsBy :exec
UPDATE draft_comment SET author_id = CAST(@into_id AS INTEGER) WHERE author_id = CAST(@from_id AS INTEGER);

-- name: MoveTutorExchanges :exec
UPDATE tutor_exchange SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveErrands :exec
UPDATE errand SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveHands :exec
UPDATE raised_hand SET person_id = @into_id WHERE person_id = @from_id;

-- name: MoveClaims :exec
UPDATE raised_hand SET helper_id = CAST(@into_id AS INTEGER) WHERE helper_id = CAST(@from_id AS INTEGER);

-- name: MovePresenter :exec
UPDATE presenter SET person_id = @into_id WHERE person_id = @from_id;
