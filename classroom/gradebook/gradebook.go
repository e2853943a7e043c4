// Package gradebook shows a course's staff its students' grades: as a table, by
// student, by exercise and as files to take away. It also keeps the scores that
// staff set in place of the earned ones. Grades are worked out on each reading,
// by the rule in package assignment; file layouts are left to package sheet.
package gradebook

import (
	"context"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/gradebook/internal/query"
)

// practicePoints is what an exercise outside any assignment is shown out of.
const practicePoints = 100

// Book reads the grades of one database. It has no state of its own.
type Book struct {
	db          *db.DB
	courses     *course.Catalog
	assignments *assignment.Store
}

// New returns the gradebook of d.
func New(d *db.DB, courses *course.Catalog) *Book {
	return &Book{db: d, courses: courses, assignments: assignment.New(d, courses)}
}

// Filter picks students and exercises. The zero Filter is every student of the
// asker's first course in the published assignments, or in practice if there are none.
type Filter struct {
	CourseID  int64
	SectionID int64
	// Search holds words that must all be in a student's name, login, address or number.
	Search string

	// Of the rest, the first that is set picks the exercises.

	// Everything is every assignment, published or not, and practice too.
	Everything   bool
	Slug         string
	AssignmentID int64
	Practice     bool
}

// Group is an assignment's exercises, or those for practice.
type Group struct {
	// AssignmentID is 0 for practice.
	AssignmentID int64
	Title        string
	Draft        bool
	Exercises    []assignment.Item
}

// Points adds up what the group's exercises are worth.
func (g Group) Points() float64 { return assignment.Assignment{Exercises: g.Exercises}.Points() }

// counted reports whether the group is part of a student's total.
func (g Group) counted() bool { return g.AssignmentID != 0 && !g.Draft }

// View is what a filter picked from a course, and what else it could have.
type View struct {
	Course   course.Course
	Sections []Section
	// All holds the course's assignments, and then practice.
	All []Group
	// Groups holds the exercises that were picked. None of them is empty.
	Groups []Group
	// Enrolled counts the course's students, and Matched those who were picked.
	Enrolled, Matched int
}

// Points adds up what the picked exercises are worth.
func (v View) Points() (sum float64) {
	for _, g := range v.Groups {
		sum += g.Points()
	}
	return sum
}

// selection is a View with what it takes to fill in the grades.
type selection struct {
	View
	queries   *query.Queries
	plan      *assignment.Plan
	now       time.Time
	students  []Student
	exercises []assignment.Item
	// open holds the exercises that students can have been expected to do: not withdrawn, and in no draft.
	open map[int64]bool
}

// pick is the one way to a course's grades, and admits its staff alone.
// A studentID other than 0 picks that student.
func (b *Book) pick(ctx context.Context, who account.Person, f Filter, studentID int64) (*selection, error) {
	in, err := b.courses.AsStaff(ctx, who, f.CourseID)
	if err != nil {
		return nil, err
	}
	s := &selection{View: View{Course: in}, queries: query.New(b.db), now: b.db.Now(), open: map[int64]bool{}}
	if s.plan, err = b.assignments.Plan(ctx, who, in.ID); err != nil {
		return nil, err
	}
	if err := s.pickExercises(ctx, f); err != nil {
		return nil, err
	}
	if err := s.pickStudents(ctx, f, studentID); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *selection) pickExercises(ctx context.Context, f Filter) error {
	unassigned, err := s.queries.ListUnassigned(ctx, s.Course.ID)
	if err != nil {
		return err
	}
	practice := Group{Title: "Practice"}
	for _, row := range unassigned {
		if row.Shown == 1 || row.Slug == f.Slug {
			practice.Exercises = append(practice.Exercises, assignment.Item{
				Entry:  course.Entry{ID: row.ID, CourseID: s.Course.ID, Slug: row.Slug, Title: row.Title, Language: row.Language},
				Points: practicePoints, Listed: row.Listed == 1,
			})
		}
	}
	for _, a := range s.plan.Assignments {
		s.All = append(s.All, Group{AssignmentID: a.ID, Title: a.Title, Draft: !a.Published, Exercises: a.Exercises})
	}
	if !slices.ContainsFunc(s.All, Group.counted) {
		f.Practice = true
	}
	s.All = append(s.All, practice)

	found := false
	for _, g := range s.All {
		if g, picked := f.narrow(g); picked {
			found = true
			for _, e := range g.Exercises {
				s.open[e.ID] = e.Listed && !g.Draft
			}
			if len(g.Exercises) > 0 {
				s.Groups, s.exercises = append(s.Groups, g), append(s.exercises, g.Exercises...)
			}
		}
	}
	switch {
	case found:
		return nil
	case f.Slug != "":
		return classroom.Errorf(classroom.NotFound, "There is no exercise %.80q in this course.", f.Slug)
	}
	return classroom.Errorf(classroom.NotFound, "There is no such assignment in this course.")
}

// narrow returns what the filter picks of a group.
func (f Filter) narrow(g Group) (Group, bool) {
	switch {
	case f.Everything:
		return g, true
	case f.Slug != "":
		g.Exercises = slices.DeleteFunc(slices.Clone(g.Exercises), func(e assignment.Item) bool { return e.Slug != f.Slug })
		return g, len(g.Exercises) > 0
	case f.AssignmentID != 0:
		return g, g.AssignmentID == f.AssignmentID
	case f.Practice:
		return g, g.AssignmentID == 0
	}
	return g, g.counted()
}
