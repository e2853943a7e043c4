-- name: FindContext :one
SELECT * FROM lti_context WHERE platform_id = @platform_id AND remote_id = @remote_id AND connected = 1;

-- name: FindContextByID :one
SELECT * FROM lti_context WHERE id = @id;

-- name: ListContexts :many
SELECT * FROM lti_context WHERE course_id = @course_id AND connected = 1 ORDER BY id;

-- name: ListContextsToSync :many
SELECT * FROM lti_context WHERE connected = 1 AND sync_at <= CAST(@now AS INTEGER) ORDER BY sync_at LIMIT 10;

-- name: CreateContext :exec
INSERT INTO lti_context (platform_id, remote_id, course_id, title) VALUES (@platform_id, @remote_id, @course_id, '')
ON CONFLICT (platform_id, remote_id, course_id) DO UPDATE SET connected = 1, problem = '';

-- name: UpdateContext :exec
UPDATE lti_context SET title = @title, roster_url = @roster_url, columns_url = @columns_url WHERE id = @id;

-- name: PlanSync :exec
UPDATE lti_context SET sync_at = CAST(@at AS INTEGER) WHERE id = @id AND (sync_at IS NULL OR sync_at > CAST(@at AS INTEGER));

-- name: NoteSync :exec
UPDATE lti_context SET sync_at = @sync_at, synced_at = @synced_at, problem = @problem WHERE id = @id;

-- name: DisconnectContext :one
UPDATE lti_context SET connected = 0 WHERE id = @id AND course_id = @course_id AND connected = 1 RETURNING title;

-- name: DeleteColumns :exec
DELETE FROM lti_column WHERE context_id = @context_id;

-- name: FindCourse :one
SELECT id, title, time_zone FROM course WHERE id = @id;

-- name: CloseCourse :exec
UPDATE course SET joinable = 0 WHERE id = @id;

-- name: CountAsInstructor :one
SELECT count(*) FROM course_role WHERE course_id = @course_id AND person_id = @person_id AND role = 'instructor';

-- name: ListExercises :many
SELECT exercise.id, exercise.slug, exercise.listed, exercise.practice, exercise_version.title FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE exercise.course_id = @course_id ORDER BY exercise.position, exercise.id;

-- name: FindExercise :one
SELECT id FROM exercise WHERE course_id = @course_id AND slug = @slug;

-- name: ListLikeAssignments :many
-- A link in a copied course still names the original, whose copy has the same title.
SELECT assignment.id FROM assignment JOIN assignment AS named ON named.title = assignment.title
WHERE assignment.course_id = @course_id AND named.id = @id;
