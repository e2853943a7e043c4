// Package regrade grades an exercise's submissions again after a fix. The new
// results wait in a table of their own, where a preview compares them with
// those in force, until an instructor applies them. Which attempt counts is
// left to package assignment, and grading to package submission.
package regrade

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/regrade/internal/query"
)

// maxListed is the most regrades in a course's list.
const maxListed = 200

// State is how far a regrade has come.
type State string

const (
	// Open is being graded, or waits to be applied.
	Open State = "open"
	// Superseded can no longer be applied, since another version has been published.
	Superseded State = "superseded"
	// Cancelled changed nothing.
	Cancelled State = "cancelled"
	// Applied has replaced results.
	Applied State = "applied"
)

// Regrade is one pass over an exercise's submissions by one version of it.
type Regrade struct {
	ID       int64
	Exercise course.Entry
	Version  int
	State    State
	// EndedAt is zero until it is applied or cancelled.
	StartedAt, EndedAt time.Time

	versionID int64
	role      course.Role
}

func fromRow(row query.FindRegradeRow) Regrade {
	r := Regrade{
		ID:       row.ID,
		Exercise: course.Entry{ID: row.ExerciseID, CourseID: row.CourseID, Slug: row.Slug, Title: row.Title, Language: row.Language},
		Version:  int(row.Number), State: State(row.State), StartedAt: time.UnixMilli(row.StartedAt),
		versionID: row.VersionID, role: course.Role(row.Role),
	}
	if r.State == Open && row.Number != row.Published {
		r.State = Superseded
	}
	if row.EndedAt.Valid {
		r.EndedAt = time.UnixMilli(row.EndedAt.Int64)
	}
	return r
}

// find returns a regrade to the staff of its course.
func find(ctx context.Context, q *query.Queries, who account.Person, id int64) (Regrade, error) {
	row, err := q.FindRegrade(ctx, query.FindRegradeParams{Viewer: who.ID, ID: id})
	if errors.Is(err, sql.ErrNoRows) {
		return Regrade{}, classroom.Errorf(classroom.NotFound, "There is no such regrade in a course that you teach.")
	}
	return fromRow(row), err
}

func findToChange(ctx context.Context, q *query.Queries, who account.Person, id int64) (Regrade, error) {
	r, err := find(ctx, q, who, id)
	if err == nil && r.role != course.Instructor {
		return Regrade{}, classroom.Errorf(classroom.Forbidden, "Only the course's instructors can do this.")
	}
	return r, err
}

// List returns a course's latest regrades, newest first, to its staff.
func (r *Runner) List(ctx context.Context, who account.Person, courseID int64) ([]Regrade, error) {
	in, err := r.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(r.db).ListRegrades(ctx, query.ListRegradesParams{Viewer: who.ID, CourseID: in.ID, Most: maxListed})
	list := make([]Regrade, len(rows))
	for i, row := range rows {
		list[i] = fromRow(query.FindRegradeRow(row))
	}
	return list, err
}
