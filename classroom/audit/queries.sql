-- name: Record :exec
INSERT INTO audit_entry (course_id, actor_id, subject_id, action, detail, created_at)
VALUES (@course_id, @actor_id, nullif(CAST(@subject_id AS INTEGER), 0), @action, @detail, @now);

-- name: ListEntries :many
SELECT audit_entry.id, audit_entry.course_id, audit_entry.actor_id, actor.name AS actor_name,
    audit_entry.subject_id, subject.name AS subject_name, audit_entry.action, audit_entry.detail, audit_entry.created_at
FROM audit_entry
JOIN course_role ON course_role.course_id = audit_entry.course_id AND course_role.person_id = @viewer
LEFT JOIN person AS actor ON actor.id = audit_entry.actor_id
LEFT JOIN person AS subject ON subject.id = audit_entry.subject_id
WHERE audit_entry.course_id = @course_id AND course_role.role <> 'student' AND audit_entry.id < @before
    AND (CAST(@subject_id AS INTEGER) = 0 OR audit_entry.subject_id = @subject_id)
ORDER BY audit_entry.id DESC LIMIT @most;
