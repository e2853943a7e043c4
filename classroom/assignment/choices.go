package assignment

import (
	"context"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment/internal/query"
	"sparkler/classroom/course"
)

// Choices are what an assignment can be made of.
type Choices struct {
	// Exercises are the listed ones that are in no assignment, in teaching order.
	Exercises []course.Entry
	// Sections are all the course's, without dates.
	Sections []SectionDates
}

// Choices returns what a course has to offer, to its instructors.
func (s *Store) Choices(ctx context.Context, who account.Person, courseID int64) (Choices, error) {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return Choices{}, err
	}
	read := query.New(s.db)
	free, err := read.ListUnassigned(ctx, in.ID)
	if err != nil {
		return Choices{}, err
	}
	var c Choices
	for _, row := range free {
		c.Exercises = append(c.Exercises, course.Entry(row))
	}
	sections, err := read.ListSections(ctx, in.ID)
	for _, row := range sections {
		c.Sections = append(c.Sections, SectionDates{SectionID: row.ID, Name: row.Name})
	}
	return c, err
}

// Turnout returns, by exercise id, how many students have submitted to each
// exercise of an assignment. It is for the course's staff.
func (s *Store) Turnout(ctx context.Context, who account.Person, id int64) (map[int64]int, error) {
	if _, err := s.staffCourse(ctx, who, id); err != nil {
		return nil, err
	}
	rows, err := query.New(s.db).CountSubmitters(ctx, id)
	turnout := map[int64]int{}
	for _, row := range rows {
		turnout[row.ExerciseID] = int(row.Students)
	}
	return turnout, err
}
