package regrade

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"fmt"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/regrade/internal/query"
	"sparkler/classroom/submission"
)

// Preview is what applying an Open regrade would do, or what an Applied one did.
// In the other states it holds the Regrade alone.
type Preview struct {
	Regrade
	// Done counts those of the Total submissions that have been graded again or given up.
	Done, Total int
	// Held counts the submissions to other versions that have no result to compare.
	Held int
	// Changes has a line for everybody with a new result, by name.
	Changes []Change
	// Failures keep the results that they have.
	Failures []Failure
	// Token names this preview to Apply.
	Token string
}

// Ready reports whether the regrade can be applied.
func (p Preview) Ready() bool { return p.State == Open && p.Done == p.Total }

// Failure is a submission that Sparkler failed to grade again.
type Failure struct {
	SubmissionID int64
	PersonName   string
	Cause        string
}

// Effect is what a regrade does to one person.
type Effect int

// The effects.
const (
	Loses Effect = iota - 1
	Stays
	Gains
)

// Change is one person's grade before and after.
type Change struct {
	PersonID   int64
	PersonName string
	// Student is false for staff, and for those who were removed from the course.
	Student bool
	// Before and After are what the submissions earn. Once the regrade is
	// applied, they hold the scores and the submission that counts after it.
	Before, After                   assignment.Grade
	CompletedBefore, CompletedAfter bool
	// Override, unless nil, is the grade both before and after.
	Override *float64
	// Attempts are the submissions with a new result. An applied regrade lists none.
	Attempts []Attempt
	// Spared says that an applied regrade left this person's results as they were.
	Spared bool
}

// Attempt is one submission's score before and after, with no late penalty.
type Attempt struct {
	SubmissionID  int64
	Number        int
	Before, After float64
	// Failing names tests that it fails in the new version.
	Failing string
}

// Effect looks beneath an override, which may yet be removed. To have an
// exercise no longer completed is a loss, whatever the score.
func (c Change) Effect() Effect {
	switch {
	case c.After.Score < c.Before.Score || c.CompletedBefore && !c.CompletedAfter:
		return Loses
	case c.After.Score > c.Before.Score || c.CompletedAfter && !c.CompletedBefore:
		return Gains
	}
	return Stays
}

// Preview returns a regrade to the staff of its course.
func (r *Runner) Preview(ctx context.Context, who account.Person, id int64) (Preview, error) {
	read := query.New(r.db)
	found, err := find(ctx, read, who, id)
	if err != nil {
		return Preview{}, err
	}
	switch found.State {
	case Open:
		// One that was superseded comes back to life, unannounced, if its version is published again.
		r.wake()
		plan, err := r.assignments.Plan(ctx, who, found.Exercise.CourseID)
		if err != nil {
			return Preview{}, err
		}
		return compare(ctx, read, found, plan)
	case Applied:
		return outcome(ctx, read, found)
	default:
		return Preview{Regrade: found}, nil
	}
}

func compare(ctx context.Context, q *query.Queries, of Regrade, plan *assignment.Plan) (Preview, error) {
	rows, err := q.ListAttempts(ctx, query.ListAttemptsParams{RegradeID: of.ID, CourseID: of.Exercise.CourseID, ExerciseID: of.Exercise.ID})
	if err != nil {
		return Preview{}, err
	}
	p := Preview{Regrade: of}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && rows[n].PersonID == rows[0].PersonID {
			n++
		}
		p.add(rows[:n], plan.Terms(rows[0].PersonID, of.Exercise.ID))
		rows = rows[n:]
	}
	p.Token = token(p.Changes)
	return p, nil
}

// add takes in all of one person's submissions, oldest first.
func (p *Preview) add(rows []query.ListAttemptsRow, terms assignment.Terms) {
	first := rows[0]
	c := Change{PersonID: first.PersonID, PersonName: first.Name, Student: isStudent(first.Role, first.RemovedAt), Override: optional(first.Override)}
	var before, after []assignment.Attempt
	number := 0
	for _, row := range rows {
		p.count(row)
		if submission.Status(row.Status) != submission.Held {
			number++
		}
		if !row.Score.Valid {
			continue
		}
		attempt, passed := assignment.Attempt{SubmissionID: row.ID, At: time.UnixMilli(row.SubmittedAt), Score: row.Score.Float64}, row.Passed.Int64 == 1
		counts := !terms.BeforeExam(attempt.At)
		before, c.CompletedBefore = append(before, attempt), c.CompletedBefore || counts && passed
		if row.TrialStatus.String == trialGraded {
			attempt.Score, passed = row.TrialScore.Float64, row.TrialPassed.Int64 == 1
			c.Attempts = append(c.Attempts, Attempt{SubmissionID: row.ID, Number: number, Before: row.Score.Float64, After: attempt.Score, Failing: row.Note.String})
		}
		after, c.CompletedAfter = append(after, attempt), c.CompletedAfter || counts && passed
	}
	if _, marked := terms.Grade(before); !marked {
		// Until there is a mark, the tests are all that can be compared.
		terms.Marking = nil
	}
	if len(c.Attempts) == 0 {
		return
	}
	c.Before, _ = terms.Grade(before)
	if c.After, _ = terms.Grade(after); c.After.SubmissionID == 0 {
		// All of it is from before an exam's start and earns nothing, but an outcome needs a submission to hang on.
		c.After.SubmissionID = c.Attempts[0].SubmissionID
		c.Before = c.After
	}
	p.Changes = append(p.Changes, c)
}

// count adds a submission to the progress, unless the regrade's version grades it anyway.
func (p *Preview) count(row query.ListAttemptsRow) {
	version := row.SubmittedVersionID
	if row.VersionID.Valid {
		version = row.VersionID.Int64
	}
	if version == p.versionID {
		return
	}
	if submission.Status(row.Status) == submission.Held {
		p.Held++
		return
	}
	p.Total++
	switch row.TrialStatus.String {
	case trialGraded:
		p.Done++
	case trialFailed:
		p.Done++
		p.Failures = append(p.Failures, Failure{SubmissionID: row.ID, PersonName: row.Name, Cause: row.Note.String})
	}
}

// token sums up which results would be replaced and whose grades would move. It
// leaves out the grades that stay, so that a class at work does not keep voiding it.
func token(changes []Change) string {
	sum := sha256.New()
	for _, c := range changes {
		fmt.Fprintln(sum, c.PersonID, c.Attempts)
		if c.Effect() != Stays {
			fmt.Fprintln(sum, c.Effect(), c.Before.Score, c.After.Score, c.Override != nil)
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

func outcome(ctx context.Context, q *query.Queries, of Regrade) (Preview, error) {
	rows, err := q.ListOutcomes(ctx, query.ListOutcomesParams{RegradeID: of.ID, CourseID: of.Exercise.CourseID})
	p := Preview{Regrade: of}
	for _, row := range rows {
		p.Changes = append(p.Changes, Change{
			PersonID: row.PersonID, PersonName: row.Name, Student: isStudent(row.Role, row.RemovedAt),
			Before: assignment.Grade{Score: row.ScoreBefore}, After: assignment.Grade{SubmissionID: row.ID, Score: row.ScoreAfter},
			CompletedBefore: row.CompletedBefore == 1, CompletedAfter: row.CompletedAfter == 1,
			Override: optional(row.Override), Spared: row.Spared == 1,
		})
	}
	return p, err
}

func isStudent(role sql.NullString, removedAt sql.NullInt64) bool {
	return course.Role(role.String) == course.Student && !removedAt.Valid
}

func optional(score sql.NullFloat64) *float64 {
	if !score.Valid {
		return nil
	}
	return &score.Float64
}
