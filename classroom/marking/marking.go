// Package marking keeps what staff make of submissions by reading them: rubrics,
// marks, who is to mark whom, release, and second looks. A mark stores no total,
// so it follows its rubric. How marks become grades is left to package
// assignment, and comments on lines to package comment.
package marking

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/marking/internal/query"
	"sparkler/classroom/submission"
)

// Store keeps the marking of one database. Share one: it knows who has what open.
type Store struct {
	db          *db.DB
	courses     *course.Catalog
	assignments *assignment.Store
	submissions *submission.Queue
	seats       seats
}

// New returns the store of d.
func New(d *db.DB, courses *course.Catalog, submissions *submission.Queue) *Store {
	return &Store{db: d, courses: courses, assignments: assignment.New(d, courses), submissions: submissions}
}

// Exercise is a published exercise, with how it is marked.
type Exercise struct {
	course.Entry
	// Course has the asker's role.
	Course course.Course
	// AssignmentID is 0 for practice.
	AssignmentID int64
	Assignment   string
	Untested     bool
	// Rubric is nil until an instructor makes one.
	Rubric *Rubric
	listed bool
}

var errNoRubric = classroom.Errorf(classroom.Conflict, "This exercise has no rubric. An instructor can make one under Marking.")

func listExercises(ctx context.Context, q *query.Queries, in course.Course, which query.ListExercisesParams) ([]Exercise, error) {
	which.CourseID = in.ID
	rows, err := q.ListExercises(ctx, which)
	if err != nil {
		return nil, err
	}
	all := make([]Exercise, len(rows))
	for i, row := range rows {
		all[i] = Exercise{
			Entry:  course.Entry{ID: row.ID, CourseID: in.ID, Slug: row.Slug, Title: row.Title, Language: row.Language},
			Course: in, AssignmentID: row.AssignmentID.Int64, Assignment: row.AssignmentTitle.String, Untested: row.Untested == 1, listed: row.Listed == 1,
		}
		if all[i].Rubric, err = readRubric(ctx, q, all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func findExercise(ctx context.Context, q *query.Queries, in course.Course, slug string) (Exercise, error) {
	found, err := listExercises(ctx, q, in, query.ListExercisesParams{Slug: slug})
	if err != nil {
		return Exercise{}, err
	}
	if len(found) == 0 {
		return Exercise{}, classroom.Errorf(classroom.NotFound, "There is no published exercise %.80q in this course.", slug)
	}
	return found[0], nil
}

// Place names an exercise. A CourseID of 0 is the asker's first course.
type Place struct {
	CourseID int64
	Slug     string
}

// Exercise returns how an exercise is marked, to staff.
func (s *Store) Exercise(ctx context.Context, who account.Person, p Place) (Exercise, error) {
	in, err := s.courses.AsStaff(ctx, who, p.CourseID)
	if err != nil {
		return Exercise{}, err
	}
	return findExercise(ctx, query.New(s.db), in, p.Slug)
}

// right is Catalog.AsStaff or one like it.
type right func(context.Context, account.Person, int64) (course.Course, error)

// change is one write to an exercise's marking.
type change struct {
	Exercise
	tx    *db.Tx
	q     *query.Queries
	event audit.Event
}

// write reads the exercise where nothing else can change it, and runs do.
func (s *Store) write(ctx context.Context, may right, who account.Person, p Place, do func(change) error) error {
	in, err := may(ctx, who, p.CourseID)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) (err error) {
		c := change{tx: tx, q: query.New(tx), event: audit.Event{CourseID: in.ID, ActorID: who.ID, At: s.db.Now()}}
		if c.Exercise, err = findExercise(ctx, c.q, in, p.Slug); err != nil {
			return err
		}
		return do(c)
	})
}

// writeMarked is write for an exercise that must have a rubric.
func (s *Store) writeMarked(ctx context.Context, may right, who account.Person, p Place, do func(change) error) error {
	return s.write(ctx, may, who, p, func(c change) error {
		if c.Rubric == nil {
			return errNoRubric
		}
		return do(c)
	})
}

func (c change) record(ctx context.Context, subjectID int64, action, format string, args ...any) error {
	c.event.SubjectID, c.event.Action, c.event.Detail = subjectID, action, fmt.Sprintf(format, args...)
	return audit.Record(ctx, c.tx, c.event)
}

func (c change) author() sql.NullInt64 { return sql.NullInt64{Int64: c.event.ActorID, Valid: true} }

func absent(err error) bool { return errors.Is(err, sql.ErrNoRows) }

func bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}
