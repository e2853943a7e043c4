-- +goose Up
-- From when a member may reach an exercise as a student: 0 for always, NULL for
-- not at all. Of their sections that have dates of their own, the earliest counts.
CREATE VIEW exercise_opening AS
SELECT exercise.id AS exercise_id, member.person_id AS person_id,
    CASE
        WHEN assignment.id IS NULL AND exercise.practice = 1 THEN 0
        WHEN assignment.published = 1 THEN coalesce(
            (SELECT min(coalesce(section_dates.opens_at, assignment.opens_at, 0))
                FROM section_dates JOIN section_member ON section_member.section_id = section_dates.section_id
                WHERE section_dates.assignment_id = assignment.id AND section_member.person_id = member.person_id),
            assignment.opens_at, 0)
    END AS opens_at
FROM exercise
JOIN member ON member.course_id = exercise.course_id
LEFT JOIN assignment_exercise ON assignment_exercise.exercise_id = exercise.id
LEFT JOIN assignment ON assignment.id = assignment_exercise.assignment_id;
