// Package term makes courses, keeps their titles and time zones, and copies one
// to a new term. Who is in a course is left to package roster, and what it
// teaches to packages authoring and assignment.
package term

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/term/internal/query"
	"sparkler/exercises"
)

// maxInstructed is the most courses that somebody may instruct and still make
// another. It does not bind administrators, who instruct them all.
const maxInstructed = 200

// Store makes and changes the courses of one database.
type Store struct {
	db          *db.DB
	accounts    *account.Registry
	courses     *course.Catalog
	assignments *assignment.Store
}

// New returns the store of d.
func New(d *db.DB, accounts *account.Registry, courses *course.Catalog) *Store {
	return &Store{db: d, accounts: accounts, courses: courses, assignments: assignment.New(d, courses)}
}

// MayCreate reports whether somebody who has these courses may make another.
func MayCreate(who account.Person, theirs []course.Course) bool {
	return who.Admin || slices.ContainsFunc(theirs, func(c course.Course) bool { return c.Role == course.Instructor })
}

// CheckCreator returns a Forbidden error unless the person may make a course.
func (s *Store) CheckCreator(ctx context.Context, who account.Person) error {
	theirs, err := s.courses.Courses(ctx, who)
	if err == nil && !MayCreate(who, theirs) {
		return classroom.Errorf(classroom.Forbidden, "Only an administrator, or an instructor of another course, can make a course.")
	}
	return err
}

// Create makes a course that the person instructs, empty or with the built-in
// exercises, and returns its ID.
func (s *Store) Create(ctx context.Context, who account.Person, settings Settings, builtin bool) (id int64, err error) {
	if err := s.CheckCreator(ctx, who); err != nil {
		return 0, err
	}
	if settings, err = settings.clean(); err != nil {
		return 0, err
	}
	var starters []*exercises.Exercise
	if builtin {
		if starters, err = exercises.Builtin(); err != nil {
			return 0, fmt.Errorf("load the built-in exercises: %w", err)
		}
	}
	err = s.db.Write(ctx, func(tx *db.Tx) (err error) {
		if id, err = s.create(ctx, tx, who, settings, "Made the course."); err != nil {
			return err
		}
		return s.addExercises(ctx, tx, id, starters)
	})
	return id, err
}

func (s *Store) create(ctx context.Context, tx *db.Tx, who account.Person, settings Settings, story string) (int64, error) {
	q, now := query.New(tx), s.db.Now()
	instructed, err := q.ListInstructed(ctx, who.ID)
	if err != nil {
		return 0, err
	}
	if !who.Admin && len(instructed) >= maxInstructed {
		return 0, classroom.Errorf(classroom.Conflict, "You instruct %d courses, which is the limit. Ask an administrator to make this one.", len(instructed))
	}
	if err := checkTitleFree(instructed, settings.Title, 0); err != nil {
		return 0, err
	}
	id, err := q.CreateCourse(ctx, query.CreateCourseParams{Title: settings.Title, Code: account.NewClassCode(), TimeZone: settings.TimeZone, Now: now.UnixMilli()})
	if err != nil {
		return 0, err
	}
	if err := s.addStaff(ctx, tx, id, who, course.Instructor); err != nil {
		return 0, err
	}
	return id, audit.Record(ctx, tx, audit.Event{CourseID: id, ActorID: who.ID, Action: "course_create", Detail: story, At: now})
}

// addStaff also lets the person sign in with the new class code, unless they need
// none, or their password is still the one on a card that others have seen.
func (s *Store) addStaff(ctx context.Context, tx *db.Tx, courseID int64, who account.Person, role course.Role) error {
	enrolment := s.accounts.Enrolment(tx, courseID)
	card, err := enrolment.UsesCard(ctx, who.ID)
	if err != nil {
		return err
	}
	if who.Admin || card {
		return query.New(tx).AddMember(ctx, query.AddMemberParams{CourseID: courseID, PersonID: who.ID, Role: string(role), Now: s.db.Now().UnixMilli()})
	}
	_, err = enrolment.Enter(ctx, who, string(role), account.Secret{})
	return err
}

// checkTitleFree keeps a person's courses apart in their menu, and a double click from making two.
func checkTitleFree(instructed []query.ListInstructedRow, title string, butID int64) error {
	for _, other := range instructed {
		if other.ID != butID && strings.EqualFold(other.Title, title) {
			return classroom.Errorf(classroom.Conflict, "You already have a course called “%s”. Add the term or the year to tell them apart.", other.Title)
		}
	}
	return nil
}
