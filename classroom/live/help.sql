-- Raising a hand that is up changes its question, and keeps its place.
-- name: RaiseHand :exec
INSERT INTO raised_hand (class_id, person_id, question, raised_at)
SELECT live_class.id, @person_id, @question, @now FROM live_class WHERE live_class.id = @class_id AND ended_at IS NULL
ON CONFLICT (class_id, person_id) DO UPDATE SET question = excluded.question;

-- name: LowerHand :exec
DELETE FROM raised_hand WHERE class_id = @class_id AND person_id = @person_id;

-- name: SetHelper :exec
UPDATE raised_hand SET helper_id = @helper_id WHERE id = @id;

-- name: FindHand :one
SELECT person_id, helper_id FROM raised_hand WHERE id = @id AND class_id = @class_id;

-- name: ListHands :many
SELECT raised_hand.id, raised_hand.person_id, raised_hand.helper_id, raised_hand.question, raised_hand.raised_at, helper.name AS helper
FROM raised_hand LEFT JOIN person AS helper ON helper.id = raised_hand.helper_id
WHERE raised_hand.class_id = @class_id ORDER BY raised_hand.id;
