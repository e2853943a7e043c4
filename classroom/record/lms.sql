-- name: MoveLMSUsers :exec
UPDATE OR IGNORE lti_user SET person_id = @into_id
WHERE lti_user.person_id = @from_id AND context_id IN (SELECT lti_context.id FROM lti_context WHERE lti_context.course_id = @course_id);

-- name: EraseLMSUsers :exec
DELETE FROM lti_user WHERE person_id = @person_id AND context_id IN (SELECT lti_context.id FROM lti_context WHERE lti_context.course_id = @course_id);

-- name: ListLMSUsers :many
SELECT lti_platform.issuer, lti_context.title, lti_user.subject FROM lti_user
JOIN lti_context ON lti_context.id = lti_user.context_id
JOIN lti_platform ON lti_platform.id = lti_context.platform_id
WHERE lti_user.person_id = @person_id AND lti_context.course_id = @course_id ORDER BY lti_user.id;
