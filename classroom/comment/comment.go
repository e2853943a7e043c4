// Package comment keeps what staff write on the lines of a submission. Its
// author and the course's staff read them, and every change is in the audit log.
// One that is written while the exercise is marked waits for the marks' release.
package comment

import (
	"context"
	"strings"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/comment/internal/query"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
)

const (
	// MaxBody is the most characters in a comment.
	MaxBody = 4000
	// maxLine is the last line of a file that can take a comment.
	maxLine = 5000
	// maxComments is the most comments on one submission.
	maxComments = 200
)

// Comment is a remark on one line, as one person sees it.
type Comment struct {
	ID   int64
	File string
	// Line counts from 1.
	Line int
	Body string
	// Author is a name, and is empty once that person has been erased.
	Author string
	At     time.Time
	Edited bool
	// Held says that the student sees it only once the exercise's marks are released.
	Held bool
	// Editable is for its author, so that nobody's name stands over another's
	// words. Deletable is for the course's instructors too.
	Editable, Deletable bool
}

// Store keeps the comments of one database.
type Store struct{ db *db.DB }

// New returns the store of d.
func New(d *db.DB) *Store { return &Store{db: d} }

// List returns a submission's comments, oldest first, and none to somebody who may not see it.
func (s *Store) List(ctx context.Context, who account.Person, submissionID int64) ([]Comment, error) {
	return list(ctx, query.New(s.db), who, submissionID)
}

func list(ctx context.Context, q *query.Queries, who account.Person, submissionID int64) ([]Comment, error) {
	rows, err := q.ListComments(ctx, query.ListCommentsParams{Viewer: who.ID, SubmissionID: submissionID})
	comments := make([]Comment, len(rows))
	for i, row := range rows {
		role := course.Role(row.Role)
		own := role.Staff() && row.AuthorID.Int64 == who.ID
		comments[i] = Comment{
			ID: row.ID, File: row.File, Line: int(row.Line), Body: row.Body,
			Author: row.AuthorName.String, At: time.UnixMilli(row.CreatedAt), Edited: row.EditedAt.Valid, Held: row.Held > 0,
			Editable: own, Deletable: own || role == course.Instructor,
		}
	}
	return comments, err
}

// Counts returns how many comments each of a person's submissions has, by its
// ID. Those with none, and those that the asker may not see, are left out.
func (s *Store) Counts(ctx context.Context, who account.Person, personID int64) (map[int64]int, error) {
	rows, err := query.New(s.db).CountBySubmission(ctx, query.CountBySubmissionParams{Viewer: who.ID, PersonID: personID})
	counts := make(map[int64]int, len(rows))
	for _, row := range rows {
		counts[row.ID] = int(row.Comments)
	}
	return counts, err
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Lines splits a file, as the editor does, into the lines that can take a
// comment and whatever follows the last of them.
func Lines(content string) (lines []string, rest string) {
	lines = strings.SplitN(strings.TrimSuffix(lineEnds.Replace(content), "\n"), "\n", maxLine+1)
	if len(lines) > maxLine {
		return lines[:maxLine], lines[maxLine]
	}
	return lines, ""
}
