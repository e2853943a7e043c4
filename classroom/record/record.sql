-- name: CountInRole :one
SELECT count(*) FROM course_role WHERE course_id = @course_id AND person_id = @viewer AND role = @role;

-- name: FindMember :one
SELECT person.name, person.admin, member.role, member.joined_at, member.removed_at,
    member.first_name, member.last_name, member.login, member.email, member.student_number, member.canvas_id,
    (SELECT count(*) FROM member AS other WHERE other.person_id = person.id AND other.course_id <> member.course_id) AS other_courses,
    (SELECT count(*) FROM member AS other WHERE other.person_id = person.id AND other.course_id <> member.course_id AND NOT EXISTS (
        SELECT 1 FROM identity WHERE identity.person_id = person.id AND identity.kind = 'class' AND identity.realm = CAST(other.course_id AS TEXT)
    )) AS courses_without_name,
    (SELECT count(*) FROM submission JOIN exercise ON exercise.id = submission.exercise_id
        WHERE submission.person_id = person.id AND exercise.course_id = member.course_id) AS submissions,
    (SELECT count(*) FROM draft JOIN exercise ON exercise.id = draft.exercise_id
        WHERE draft.person_id = person.id AND exercise.course_id = member.course_id) AS drafts,
    (SELECT count(*) FROM line_comment JOIN submission ON submission.id = line_comment.submission_id
        JOIN exercise ON exercise.id = submission.exercise_id
        WHERE submission.person_id = person.id AND exercise.course_id = member.course_id) AS comments,
    (SELECT count(*) FROM score_override JOIN exercise ON exercise.id = score_override.exercise_id
        WHERE score_override.person_id = person.id AND exercise.course_id = member.course_id) AS overrides,
    (SELECT count(*) FROM extension JOIN assignment ON assignment.id = extension.assignment_id
        WHERE extension.person_id = person.id AND assignment.course_id = member.course_id) AS extensions,
    (SELECT count(*) FROM audit_entry WHERE audit_entry.subject_id = person.id AND audit_entry.course_id = member.course_id) AS log_entries
FROM member JOIN person ON person.id = member.person_id
WHERE member.person_id = @person_id AND member.course_id = @course_id;

-- name: ListStudents :many
SELECT person.id, person.name, member.removed_at, member.email, member.student_number, member.login,
    (SELECT count(*) FROM submission JOIN exercise ON exercise.id = submission.exercise_id
        WHERE submission.person_id = person.id AND exercise.course_id = member.course_id) AS submissions
FROM member JOIN person ON person.id = member.person_id
WHERE member.course_id = @course_id AND member.role = 'student' AND person.admin = 0
ORDER BY lower(person.name), person.id;

-- name: ListSections :many
SELECT section.name FROM section JOIN section_member ON section_member.section_id = section.id
WHERE section_member.person_id = @person_id AND section.course_id = @course_id ORDER BY section.name;

-- name: ListIdentities :many
SELECT id, kind, realm, subject, created_at FROM identity WHERE person_id = @person_id ORDER BY id;

-- name: ListDrafts :many
SELECT exercise.id, exercise.slug FROM draft JOIN exercise ON exercise.id = draft.exercise_id
WHERE draft.person_id = @person_id AND exercise.course_id = @course_id ORDER BY exercise.id;

-- name: ListOverrides :many
SELECT exercise.id AS exercise_id, exercise.slug, score_override.score, score_override.reason, score_override.created_at, author.name AS author
FROM score_override JOIN exercise ON exercise.id = score_override.exercise_id
LEFT JOIN person AS author ON author.id = score_override.author_id
WHERE score_override.person_id = @person_id AND exercise.course_id = @course_id ORDER BY exercise.id;

-- name: ListExtensions :many
SELECT assignment.id AS assignment_id, assignment.title, extension.due_at, extension.closes_at, extension.extra_attempts, extension.reason
FROM extension JOIN assignment ON assignment.id = extension.assignment_id
WHERE extension.person_id = @person_id AND assignment.course_id = @course_id ORDER BY assignment.id;
