-- name: ListInstructed :many
SELECT course.id, course.title FROM course_role JOIN course ON course.id = course_role.course_id
WHERE course_role.person_id = @viewer AND course_role.role = 'instructor';

-- name: CreateCourse :one
INSERT INTO course (title, code, time_zone, created_at) VALUES (@title, @code, @time_zone, @now) RETURNING id;

-- name: AddMember :exec
INSERT INTO member (course_id, person_id, role, joined_at) VALUES (@course_id, @person_id, @role, @now);

-- name: CreateExercise :one
INSERT INTO exercise (course_id, slug, source, position, listed, published)
VALUES (@course_id, @slug, 'library', @position, 1, 1) RETURNING id;

-- name: FindSettings :one
SELECT title, time_zone FROM course WHERE id = @id;

-- name: UpdateCourse :exec
UPDATE course SET title = @title, time_zone = @time_zone WHERE id = @id;

-- name: SetBuiltinZone :exec
UPDATE course SET time_zone = @time_zone WHERE builtin = 1;

-- name: ListExercises :many
-- Each comes with its published version, or its latest if it has never been published.
SELECT exercise.id, exercise_version.id AS version_id FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = coalesce(nullif(exercise.published, 0),
    (SELECT max(saved.number) FROM exercise_version AS saved WHERE saved.exercise_id = exercise.id))
WHERE exercise.course_id = @course_id ORDER BY exercise.position, exercise.id;

-- name: CopyExercise :one
INSERT INTO exercise (course_id, slug, source, position, listed, published, practice, archived)
SELECT @course_id, old.slug, 'library', @position, old.listed, old.published > 0, old.practice, old.archived FROM exercise AS old WHERE old.id = @id
RETURNING id;

-- name: CopyVersion :one
INSERT INTO exercise_version (exercise_id, number, digest, title, language, template, untested, created_at)
SELECT @exercise_id, 1, old.digest, old.title, old.language, old.template, old.untested, @now FROM exercise_version AS old WHERE old.id = @id
RETURNING id;

-- name: CopyFiles :exec
INSERT INTO exercise_file (version_id, path, content)
SELECT @version_id, old.path, old.content FROM exercise_file AS old WHERE old.version_id = @old_id;

-- name: CopyCheck :exec
INSERT INTO version_check (version_id, passed, report)
SELECT @version_id, old.passed, old.report FROM version_check AS old WHERE old.version_id = @old_id;

-- name: ListSections :many
SELECT id, name FROM section WHERE course_id = @course_id ORDER BY id;

-- name: CreateSection :one
INSERT INTO section (course_id, name) VALUES (@course_id, @name) RETURNING id;

-- name: CreateAssignment :one
INSERT INTO assignment (course_id, title, published, opens_at, due_at, closes_at, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at)
VALUES (@course_id, @title, @published, @opens_at, @due_at, @closes_at, @late_penalty, @max_attempts, @counts, @show_hidden, @show_solutions, @now)
RETURNING id;

-- name: CopyExam :exec
INSERT INTO exam (assignment_id, minutes, password, networks, one_session)
SELECT @assignment_id, old.minutes, old.password, old.networks, old.one_session FROM exam AS old WHERE old.assignment_id = @old_id;

-- name: CopyTutorSetting :exec
INSERT INTO tutor_setting (assignment_id, enabled, per_student, per_class)
SELECT @assignment_id, old.enabled, old.per_student, old.per_class FROM tutor_setting AS old WHERE old.assignment_id = @old_id;

-- name: CreateAssignmentExercise :exec
INSERT INTO assignment_exercise (exercise_id, assignment_id, position, points) VALUES (@exercise_id, @assignment_id, @position, @points);

-- name: CreateSectionDates :exec
INSERT INTO section_dates (assignment_id, section_id, opens_at, due_at, closes_at) VALUES (@assignment_id, @section_id, @opens_at, @due_at, @closes_at);

-- name: ListStaff :many
-- Those whose only way in is an LMS are left out: a course that it has not named would lock them out.
SELECT person.id, person.name, person.admin, member.role FROM member JOIN person ON person.id = member.person_id
WHERE member.course_id = @course_id AND member.role <> 'student' AND member.removed_at IS NULL AND person.id <> @but_id
    AND (NOT EXISTS (SELECT 1 FROM lti_user WHERE lti_user.person_id = person.id)
        OR EXISTS (SELECT 1 FROM identity WHERE identity.person_id = person.id AND (identity.secret <> '' OR identity.kind = 'oidc')))
ORDER BY lower(person.name), person.id;

-- name: CopyHints :exec
INSERT INTO kept_hint (exercise_id, mistake, heading, body, created_at)
SELECT @exercise_id, old.mistake, old.heading, old.body, old.created_at FROM kept_hint AS old WHERE old.exercise_id = @old_id ORDER BY old.id;
