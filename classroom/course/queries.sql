-- name: CreateCourse :one
INSERT INTO course (title, code, builtin, created_at) VALUES (@title, @code, @builtin, @now) RETURNING id;

-- name: FindBuiltinCourse :one
SELECT id, title, code, joinable, time_zone FROM course WHERE builtin = 1;

-- name: ListCourses :many
SELECT course.id, course.title, course.joinable, course.time_zone, course_role.role,
    CAST(CASE WHEN course_role.role = 'student' THEN '' ELSE course.code END AS TEXT) AS code
FROM course_role JOIN course ON course.id = course_role.course_id
WHERE course_role.person_id = @viewer
ORDER BY course.id;

-- name: SetRole :execrows
INSERT INTO member (course_id, person_id, role, joined_at)
SELECT course_role.course_id, person.id, @role, @now
FROM course_role JOIN person ON person.id = @person_id
WHERE course_role.course_id = @course_id AND course_role.person_id = @viewer AND course_role.role = 'instructor'
ON CONFLICT (course_id, person_id) DO UPDATE SET role = excluded.role;

-- name: ListExercises :many
SELECT exercise.id, exercise.course_id, exercise.slug, exercise_version.title, exercise_version.language
FROM course_role
JOIN exercise ON exercise.course_id = course_role.course_id
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE course_role.person_id = @viewer AND course_role.course_id = @course_id AND exercise.listed = 1
    AND (course_role.role <> 'student' OR EXISTS (SELECT 1 FROM exercise_opening
        WHERE exercise_opening.exercise_id = exercise.id AND exercise_opening.person_id = @viewer AND exercise_opening.opens_at <= CAST(@now AS INTEGER)))
    AND (CAST(@exam_id AS INTEGER) = 0 OR EXISTS (SELECT 1 FROM assignment_exercise
        WHERE assignment_exercise.exercise_id = exercise.id AND assignment_exercise.assignment_id = @exam_id))
ORDER BY exercise.position;

-- name: FindExercise :one
SELECT exercise.id, exercise.course_id, exercise_version.id AS version_id, exercise_version.number, course_role.role,
    CAST(coalesce((SELECT exam.assignment_id FROM assignment_exercise JOIN exam ON exam.assignment_id = assignment_exercise.assignment_id
        WHERE assignment_exercise.exercise_id = exercise.id), 0) AS INTEGER) AS exam_id
FROM course_role
JOIN exercise ON exercise.course_id = course_role.course_id
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE course_role.person_id = @viewer AND exercise.slug = @slug AND exercise.listed = 1
    AND (course_role.role <> 'student' OR EXISTS (SELECT 1 FROM exercise_opening
        WHERE exercise_opening.exercise_id = exercise.id AND exercise_opening.person_id = @viewer AND exercise_opening.opens_at <= CAST(@now AS INTEGER)))
    AND (CAST(@course_id AS INTEGER) = 0 OR exercise.course_id = @course_id)
ORDER BY exercise.course_id LIMIT 1;

-- name: CreateVersion :one
INSERT INTO exercise_version (exercise_id, number, digest, title, language, template, untested, created_at)
VALUES (@exercise_id, @number, @digest, @title, @language, @template, @untested, @now) RETURNING id;

-- name: CreateFile :exec
INSERT INTO exercise_file (version_id, path, content) VALUES (@version_id, @path, @content);

-- name: ListFiles :many
SELECT path, content FROM exercise_file WHERE version_id = @version_id;
