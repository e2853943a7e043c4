// Package authoring is a course's library of exercises as its staff work on it:
// writing, checking, uploading, publishing and archiving. Assistants read, and
// instructors change. What is a valid exercise is left to package exercises, and
// which students reach one to package course.
package authoring

import (
	"context"
	"database/sql"
	"errors"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/exercises"
	"sparkler/grader"
)

// Library keeps the exercises of one database. Its methods take a course's id,
// where 0 is the caller's first.
type Library struct {
	db      *db.DB
	courses *course.Catalog
	grader  *grader.Grader
}

// New returns the library of d.
func New(d *db.DB, courses *course.Catalog, g *grader.Grader) *Library {
	return &Library{db: d, courses: courses, grader: g}
}

// Entry is an exercise in the library, described by its newest version.
type Entry struct {
	Slug     string `json:"id"`
	Title    string `json:"title"`
	Language string `json:"language"`
	// Latest is the newest version's number. Published is that of the one that students get, or 0.
	Latest    int64 `json:"latest"`
	Published int64 `json:"published"`
	Practice  bool  `json:"practice"`
	Archived  bool  `json:"archived"`
	// CheckFailed is false too if the newest version has not been checked.
	CheckFailed bool `json:"check_failed"`
	// Unsaved says that the caller has changes that are in no version.
	Unsaved bool `json:"unsaved"`
	// AssignmentID is 0 for an exercise in none.
	AssignmentID    int64  `json:"assignment_id,omitempty"`
	AssignmentTitle string `json:"assignment_title,omitempty"`

	courseID int64
	row      query.ListEntriesRow
}

func entries(ctx context.Context, q *query.Queries, who account.Person, courseID int64, slug string) ([]Entry, error) {
	rows, err := q.ListEntries(ctx, query.ListEntriesParams{Viewer: who.ID, CourseID: courseID, Slug: slug})
	list := make([]Entry, len(rows))
	for i, row := range rows {
		list[i] = Entry{
			Slug: row.Slug, Title: row.Title, Language: row.Language, Latest: row.Number, Published: row.Published,
			Practice: row.Practice == 1, Archived: row.Archived == 1 || row.Listed == 0 && row.Published > 0,
			CheckFailed: row.Passed.Valid && row.Passed.Int64 == 0, Unsaved: row.UnsavedBy.Valid,
			AssignmentID: row.AssignmentID.Int64, AssignmentTitle: row.AssignmentTitle.String,
			courseID: courseID, row: row,
		}
	}
	return list, err
}

// entry asks for no rights.
func entry(ctx context.Context, q *query.Queries, who account.Person, courseID int64, slug string) (Entry, error) {
	list, err := entries(ctx, q, who, courseID, slug)
	if err != nil {
		return Entry{}, err
	}
	if slug == "" || len(list) == 0 {
		return Entry{}, classroom.Errorf(classroom.NotFound, "There is no exercise %.80q in this course's library.", slug)
	}
	return list[0], nil
}

// List returns a course's exercises in teaching order, archived ones too.
func (l *Library) List(ctx context.Context, who account.Person, courseID int64) ([]Entry, error) {
	in, err := l.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	return entries(ctx, query.New(l.db), who, in.ID, "")
}

// Find returns one entry of List.
func (l *Library) Find(ctx context.Context, who account.Person, courseID int64, slug string) (Entry, error) {
	in, err := l.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return Entry{}, err
	}
	return entry(ctx, query.New(l.db), who, in.ID, slug)
}

// own is Find for instructors alone.
func (l *Library) own(ctx context.Context, who account.Person, courseID int64, slug string) (Entry, error) {
	in, err := l.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return Entry{}, err
	}
	return entry(ctx, query.New(l.db), who, in.ID, slug)
}

// change runs do for an instructor, on the exercise as it is within the transaction.
func (l *Library) change(ctx context.Context, who account.Person, courseID int64, slug string, do func(*db.Tx, Entry) error) error {
	in, err := l.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	return l.db.Write(ctx, func(tx *db.Tx) error {
		e, err := entry(ctx, query.New(tx), who, in.ID, slug)
		if err != nil {
			return err
		}
		return do(tx, e)
	})
}

// Version returns the whole of a version to staff, or of the newest when number is 0. Do not change it.
func (l *Library) Version(ctx context.Context, who account.Person, courseID int64, slug string, number int64) (*exercises.Exercise, error) {
	e, err := l.Find(ctx, who, courseID, slug)
	if err != nil {
		return nil, err
	}
	return l.content(ctx, e, number)
}

func (l *Library) content(ctx context.Context, e Entry, number int64) (*exercises.Exercise, error) {
	if number == 0 {
		return l.courses.Version(ctx, e.row.VersionID)
	}
	id, err := query.New(l.db).FindVersion(ctx, query.FindVersionParams{ExerciseID: e.row.ID, Number: number})
	if errors.Is(err, sql.ErrNoRows) {
		return nil, classroom.Errorf(classroom.NotFound, "This exercise has no version %d.", number)
	} else if err != nil {
		return nil, err
	}
	return l.courses.Version(ctx, id)
}
