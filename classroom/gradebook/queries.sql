-- name: ListStudents :many
SELECT person.id, person.name, member.first_name, member.last_name, member.login, member.email,
    member.student_number, member.canvas_id
FROM member JOIN person ON person.id = member.person_id
WHERE member.course_id = @course_id AND member.role = 'student' AND member.removed_at IS NULL AND person.admin = 0
    AND (CAST(@only AS INTEGER) = 0 OR member.person_id = @only);

-- name: ListSections :many
SELECT id, name FROM section WHERE course_id = @course_id ORDER BY name;

-- name: ListSectionMembers :many
SELECT section.id, section.name, section_member.person_id
FROM section JOIN section_member ON section_member.section_id = section.id
WHERE section.course_id = @course_id ORDER BY section.name;

-- name: ListUnassigned :many
-- One that is not open for practice is still shown where students have work or grades in it.
SELECT exercise.id, exercise.slug, exercise.listed, exercise_version.title, exercise_version.language,
    CAST((exercise.listed = 1 AND exercise.practice = 1)
        OR EXISTS (SELECT 1 FROM score_override WHERE score_override.exercise_id = exercise.id)
        OR EXISTS (SELECT 1 FROM submission JOIN member ON member.person_id = submission.person_id
            WHERE submission.exercise_id = exercise.id AND member.course_id = exercise.course_id AND member.role = 'student')
    AS INTEGER) AS shown
FROM exercise
JOIN exercise_version ON exercise_version.exercise_id = exercise.id AND exercise_version.number = exercise.published
WHERE exercise.course_id = @course_id
    AND NOT EXISTS (SELECT 1 FROM assignment_exercise WHERE assignment_exercise.exercise_id = exercise.id)
ORDER BY exercise.position, exercise.id;

-- name: ListWork :many
-- A person's submissions come packed in one row, since the driver takes longer
-- over a row than SQLite does. Scores are in millionths.
SELECT submission.person_id, CAST(group_concat(printf('%d %d %d %d %s', submission.exercise_id, submission.id,
    submission.submitted_at, round(result.score * 1000000), submission.status)) AS TEXT) AS packed
FROM submission INDEXED BY submission_for_grades
LEFT JOIN result INDEXED BY result_for_grades ON result.submission_id = submission.id
WHERE submission.person_id IN (sqlc.slice('people')) AND submission.exercise_id IN (sqlc.slice('exercises'))
GROUP BY submission.person_id;

-- name: ListOverrides :many
SELECT score_override.person_id, score_override.exercise_id, score_override.score, score_override.reason,
    score_override.created_at, author.name AS author_name
FROM score_override LEFT JOIN person AS author ON author.id = score_override.author_id
WHERE score_override.person_id IN (sqlc.slice('people')) AND score_override.exercise_id IN (sqlc.slice('exercises'));

-- name: ListReports :many
SELECT submission_id, report FROM result WHERE submission_id IN (sqlc.slice('ids'));

-- name: ListFiles :many
SELECT id, files FROM submission WHERE id IN (sqlc.slice('ids'));

-- name: SetOverride :exec
REPLACE INTO score_override (exercise_id, person_id, score, reason, author_id, created_at)
VALUES (@exercise_id, @person_id, @score, @reason, @author_id, @now);

-- name: RemoveOverride :exec
DELETE FROM score_override WHERE exercise_id = @exercise_id AND person_id = @person_id;
