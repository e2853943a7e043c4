package assignment

import (
	"context"
	"database/sql"
	"errors"
	"slices"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment/internal/query"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/exercises"
)

// PlanFor is Plan with the terms of one person alone, in a course as who sees it.
// A student gets their own whomever they ask for, and in Assignments only those that
// have opened for them. They get no mark that is held.
func (s *Store) PlanFor(ctx context.Context, who account.Person, in course.Course, personID int64) (*Plan, error) {
	if !in.Role.Staff() {
		personID = who.ID
	}
	p, err := load(ctx, query.New(s.db), scope{course: in, personID: personID})
	if err != nil || in.Role.Staff() {
		return p, err
	}
	for id, m := range p.marking {
		p.marking[id] = Terms{Marking: m}.ForStudent().Marking
	}
	now := s.db.Now()
	p.Assignments = slices.DeleteFunc(slices.Clone(p.Assignments), func(a Assignment) bool {
		return !a.Published || now.Before(p.TermsIn(personID, &a).Opens)
	})
	for i := range p.Assignments {
		p.Assignments[i].Sections = nil
		p.Assignments[i].hideExam(p.TermsIn(personID, &p.Assignments[i]))
	}
	return p, nil
}

// Terms returns a student's terms in one exercise, with held marks too. It asks for no rights.
func (s *Store) Terms(ctx context.Context, personID, exerciseID int64) (Terms, error) {
	return findTerms(ctx, query.New(s.db), personID, exerciseID)
}

// TermsWithin is Store.Terms for a write that depends on them.
func TermsWithin(ctx context.Context, tx *db.Tx, personID, exerciseID int64) (Terms, error) {
	return findTerms(ctx, query.New(tx), personID, exerciseID)
}

func findTerms(ctx context.Context, read *query.Queries, personID, exerciseID int64) (Terms, error) {
	marking, err := loadMarking(ctx, read, query.ListMarkedParams{ExerciseID: exerciseID}, personID)
	if err != nil {
		return Terms{}, err
	}
	row, err := read.FindAssignmentOf(ctx, exerciseID)
	if errors.Is(err, sql.ErrNoRows) {
		return Terms{Marking: marking[exerciseID]}, nil
	}
	if err != nil {
		return Terms{}, err
	}
	p, err := load(ctx, read, scope{course.Course{ID: row.CourseID, TimeZone: row.TimeZone}, row.ID, personID})
	if err != nil {
		return Terms{}, err
	}
	p.marking = marking
	return p.Terms(personID, exerciseID), nil
}

// Solution returns the solution of an exercise that who has reached, or nothing
// while their terms keep it back. Staff get what a student would.
func (s *Store) Solution(ctx context.Context, who account.Person, exercise course.Exercise) ([]exercises.File, error) {
	terms, err := s.Terms(ctx, who.ID, exercise.ID)
	if err != nil || !terms.SolutionsShown(s.db.Now()) {
		return nil, err
	}
	whole, err := s.courses.Version(ctx, exercise.VersionID)
	if err != nil {
		return nil, err
	}
	return whole.Solution, nil
}
