// Package submission takes students' work, has it graded, and keeps their
// progress. A submission is on disk before it is acknowledged, and its table is
// the queue, so a crash loses nothing. Judging is left to package grader.
package submission

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/submission/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
)

// MaxListed is the most submissions in one list.
const MaxListed = 200

// Status is how far a submission has come.
type Status string

const (
	// Queued is waiting for its turn, or being graded.
	Queued Status = "queued"
	// Graded has its result.
	Graded Status = "graded"
	// Held could not be graded through the server's fault. It counts for
	// nothing until staff put it back in the queue.
	Held Status = "held"
)

// Receipt is a submission in a list.
type Receipt struct {
	ID         int64
	PersonID   int64
	PersonName string
	// Exercise has the title and language of the version that was submitted to.
	Exercise course.Entry
	Version  int
	// Attempt is 1 more than the person's earlier submissions to the exercise, held ones aside.
	Attempt     int
	SubmittedAt time.Time
	Status      Status
	// Score, Passed and Counted are set when Status is Graded, unless Withheld.
	Score  float64
	Passed bool
	// Counted is what is left of Score and any mark once LateDays have cost it Penalty percent.
	Counted  float64
	LateDays int
	Penalty  float64
	// Withheld says that the result depends on hidden tests which are not yet released to the asker.
	Withheld bool
	// Untested says that there were no tests to run, and so there is no Score or Result.
	Untested bool
	// Marked says that it has a mark which the asker may see. Unmarked says that Counted is unset for want of one.
	Marked, Unmarked bool
	// Collected says that it is an exam's last draft or accepted late edits, which its author did not send.
	Collected bool
	// Failure is why grading failed. Only Queue.Held sets it.
	Failure string
}

// Submission is a submission in full.
type Submission struct {
	Receipt
	Files []exercises.File
	// Result is nil unless Status is Graded. Hidden tests are redacted, except
	// for staff who look at somebody else's work.
	Result *grader.Result
	// Preview takes the place of a Result that is Withheld.
	Preview *Preview
	// Notebook is an Untested one as it ran. Any other is in Result or Preview.
	Notebook *grader.Notebook
}

var errNoSubmission = classroom.Errorf(classroom.NotFound, "There is no such submission.")

// Get returns a submission to the staff of its course, and to its author while its exercise is open to them.
func (q *Queue) Get(ctx context.Context, who account.Person, id int64) (Submission, error) {
	row, err := query.New(q.db).FindSubmission(ctx, query.FindSubmissionParams{Viewer: who.ID, ID: id, Now: q.db.Now().UnixMilli()})
	if errors.Is(err, sql.ErrNoRows) {
		return Submission{}, errNoSubmission
	}
	if err != nil {
		return Submission{}, err
	}
	s := Submission{Receipt: Receipt{
		ID: row.ID, PersonID: row.PersonID, PersonName: row.Name,
		Exercise: course.Entry{ID: row.ExerciseID, CourseID: row.CourseID, Slug: row.Slug, Title: row.Title, Language: row.Language},
		Version:  int(row.Number), Attempt: int(row.EarlierAttempts) + 1,
		SubmittedAt: time.UnixMilli(row.SubmittedAt), Status: Status(row.Status),
	}}
	if err := json.Unmarshal([]byte(row.Files), &s.Files); err != nil {
		return Submission{}, fmt.Errorf("read the files of submission %d: %w", id, err)
	}
	terms, err := q.assignments().Terms(ctx, row.PersonID, row.ExerciseID)
	if err != nil {
		return Submission{}, err
	}
	if s.closedTo(who, terms) {
		return Submission{}, classroom.ErrInExam
	}
	if !course.Role(row.Role).Staff() {
		terms = terms.ForStudent()
	}
	s.apply(terms)
	if !row.Report.Valid {
		return s, nil
	}
	var result grader.Result
	if err := json.Unmarshal([]byte(row.Report.String), &result); err != nil {
		return Submission{}, fmt.Errorf("read the result of submission %d: %w", id, err)
	}
	if s.Untested = len(result.Tests) == 0 && terms.Marking.Alone(); s.Untested {
		s.Notebook = result.Notebook
		return s, nil
	}
	hasHidden := slices.ContainsFunc(result.Tests, func(t grader.TestResult) bool { return t.Hidden })
	if hasHidden && !course.Role(row.Role).Staff() && !terms.HiddenShown(q.db.Now()) {
		s.Withheld, s.Preview = true, preview(result, terms)
		s.apply(terms)
		return s, nil
	}
	if row.PersonID == who.ID {
		result = result.ForStudent()
		result.Hints = allowedHints(terms, result.Hints)
	}
	s.Result, s.Score, s.Passed = &result, result.Score, result.Passed
	s.apply(terms)
	return s, nil
}

// Filter picks submissions to list.
type Filter struct {
	// CourseID is 0 for the asker's first course.
	CourseID int64
	// PersonID is 0 for the asker.
	PersonID int64
	// Slug is empty for every exercise.
	Slug string
	// Before, unless 0, continues a list after the submission with that ID.
	Before int64
}

// List returns up to MaxListed of one person's submissions, newest first. Those
// that the asker may not see are left out.
func (q *Queue) List(ctx context.Context, who account.Person, f Filter) ([]Receipt, error) {
	in, err := q.courses.Course(ctx, who, f.CourseID)
	if err != nil {
		return nil, err
	}
	if f.PersonID == 0 {
		f.PersonID = who.ID
	}
	if f.Before == 0 {
		f.Before = math.MaxInt64
	}
	rows, err := query.New(q.db).ListSubmissions(ctx, query.ListSubmissionsParams{
		Viewer: who.ID, PersonID: f.PersonID, CourseID: in.ID, Slug: f.Slug, Before: f.Before, Most: MaxListed, Now: q.db.Now().UnixMilli(),
	})
	if err != nil {
		return nil, err
	}
	plan, err := q.assignments().PlanFor(ctx, who, in, f.PersonID)
	if err != nil {
		return nil, err
	}
	receipts := make([]Receipt, len(rows))
	for i, row := range rows {
		receipts[i] = Receipt{
			ID: row.ID, PersonID: row.PersonID, PersonName: row.Name,
			Exercise: course.Entry{ID: row.ExerciseID, CourseID: row.CourseID, Slug: row.Slug, Title: row.Title, Language: row.Language},
			Version:  int(row.Number), Attempt: int(row.EarlierAttempts) + 1,
			SubmittedAt: time.UnixMilli(row.SubmittedAt), Status: Status(row.Status),
		}
		r, terms := &receipts[i], plan.Terms(row.PersonID, row.ExerciseID)
		if row.GradedBy.Valid && !in.Role.Staff() {
			if r.Withheld, err = q.withholds(ctx, terms, row.GradedBy.Int64); err != nil {
				return nil, err
			}
		}
		if row.GradedBy.Valid && terms.Marking.Alone() {
			version, err := q.courses.Version(ctx, row.GradedBy.Int64)
			if err != nil {
				return nil, err
			}
			r.Untested = len(version.Tests) == 0
		}
		if !r.Withheld {
			r.Score, r.Passed = row.Score.Float64, row.Passed.Int64 == 1
		}
		r.apply(terms)
	}
	return slices.DeleteFunc(receipts, func(r Receipt) bool { return r.closedTo(who, plan.Terms(r.PersonID, r.Exercise.ID)) }), nil
}
