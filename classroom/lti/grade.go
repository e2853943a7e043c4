package lti

import (
	"context"
	"math"
	"slices"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
	"sparkler/exercises"
)

// The states of a row of the outbox.
const (
	held    = "held"
	waiting = "waiting"
	sent    = "sent"
)

// grade is what a student has in a column.
type grade struct {
	given       float64
	submittedAt int64
	// heldFor says why the student may not learn it yet.
	heldFor string
}

// tally works out the grades of one column, by person.
type tally struct {
	*Store
	plan   *assignment.Plan
	now    time.Time
	grades map[int64]grade
	// release is the next time at which a held grade is free to go, or 0.
	release int64
}

// grades returns what each person has earned of an item's points.
func (s *Store) grades(ctx context.Context, m Menu, item Item) (*tally, error) {
	t := &tally{Store: s, plan: m.plan, now: s.db.Now(), grades: map[int64]grade{}}
	parts := item.Parts
	if item.exerciseID != 0 {
		parts = []Item{item}
	}
	for _, part := range parts {
		if err := t.add(ctx, part); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (t *tally) add(ctx context.Context, e Item) error {
	q := query.New(t.db)
	results, err := q.ListResults(ctx, e.exerciseID)
	if err != nil {
		return err
	}
	overrides, err := q.ListOverrides(ctx, e.exerciseID)
	if err != nil {
		return err
	}
	attempts, hidden, hides := map[int64][]assignment.Attempt{}, map[int64]bool{}, map[int64]bool{}
	for _, row := range results {
		if _, known := hides[row.VersionID]; !known {
			version, err := t.courses.Version(ctx, row.VersionID)
			if err != nil {
				return err
			}
			hides[row.VersionID] = slices.ContainsFunc(version.Tests, func(test exercises.Test) bool { return test.Hidden })
		}
		attempts[row.PersonID] = append(attempts[row.PersonID], assignment.Attempt{SubmissionID: row.ID, At: time.UnixMilli(row.SubmittedAt), Score: row.Score})
		hidden[row.PersonID] = hidden[row.PersonID] || hides[row.VersionID]
	}
	for _, row := range overrides {
		// An override is shown at once, and is never late.
		at := row.CreatedAt
		if due := t.plan.Terms(row.PersonID, e.exerciseID).Due; !due.IsZero() {
			at = min(at, due.UnixMilli())
		}
		t.credit(row.PersonID, assignment.Earned(row.Score, e.Points), at, "")
		delete(attempts, row.PersonID)
	}
	for person, theirs := range attempts {
		terms := t.plan.Terms(person, e.exerciseID)
		counted, graded := terms.Grade(theirs)
		if !graded {
			if _, unmarked := terms.ToMark(theirs); unmarked {
				t.credit(person, 0, 0, "“"+e.Title+"” is not marked yet.")
			}
			continue
		}
		at := theirs[slices.IndexFunc(theirs, func(a assignment.Attempt) bool { return a.SubmissionID == counted.SubmissionID })].At
		heldFor := ""
		if hidden[person] && !terms.HiddenShown(t.now) && !terms.Marking.Alone() {
			heldFor = t.hold(terms)
		}
		if terms.Marking.Counts() && terms.Marking.Held() {
			heldFor = "The marks of “" + e.Title + "” are not released. An instructor does that under Marking."
		}
		t.credit(person, assignment.Earned(counted.Score, e.Points), at.UnixMilli(), heldFor)
	}
	return nil
}

func (t *tally) hold(terms assignment.Terms) string {
	at, ever := terms.HiddenAt()
	if !ever {
		return "The assignment never shows the results of hidden tests. Change that to send the grade."
	}
	if t.release == 0 || at.UnixMilli() < t.release {
		t.release = at.UnixMilli()
	}
	return "The results of hidden tests are shown after " + assignment.FormatTime(at, terms.Zone) + "."
}

func (t *tally) credit(person int64, points float64, at int64, heldFor string) {
	g := t.grades[person]
	g.given, g.submittedAt = math.Round((g.given+points)*100)/100, max(g.submittedAt, at)
	if heldFor != "" {
		g.heldFor = heldFor
	}
	t.grades[person] = g
}

// settle brings a column's rows of the outbox up to date. A change that comes
// meanwhile is counted beyond column.Changes, so the column is settled again.
func (s *Store) settle(ctx context.Context, column query.LtiColumn) error {
	q := query.New(s.db)
	in, err := q.FindContextByID(ctx, column.ContextID)
	if err != nil {
		return err
	}
	m, err := s.menu(ctx, in.CourseID)
	if err != nil {
		return err
	}
	item, _ := m.itemOf(column)
	t, err := s.grades(ctx, m, item)
	if err != nil {
		return err
	}
	students, err := q.ListStudents(ctx, query.ListStudentsParams{ContextID: in.ID, CourseID: in.CourseID})
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if n, err := q.Settle(ctx, query.SettleParams{ID: column.ID, Settled: column.Changes, ReleaseAt: optional(t.release)}); err != nil || n == 0 {
			return err
		}
		stored, err := scoresByUser(ctx, q, column.ID)
		if err != nil {
			return err
		}
		for _, student := range students {
			if !student.UserID.Valid || student.Dropped.Int64 == 1 {
				continue
			}
			g, graded := t.grades[student.ID]
			old, had := stored[student.UserID.Int64]
			if !graded && old.TriedAt == 0 {
				continue
			}
			delete(stored, student.UserID.Int64)
			next := query.SaveScoreParams{ColumnID: column.ID, UserID: student.UserID.Int64, State: waiting}
			if graded && item.Points > 0 {
				next.Given, next.Maximum, next.SubmittedAt, next.Problem = g.given, item.Points, g.submittedAt, g.heldFor
			}
			if next.Problem != "" {
				next.State = held
			}
			if had && !differs(old, next) {
				continue
			}
			if err := q.SaveScore(ctx, next); err != nil {
				return err
			}
		}
		// What is left is of those who have gone, or was taken back before it left.
		for user := range stored {
			if err := q.DeleteScore(ctx, query.DeleteScoreParams{ColumnID: column.ID, UserID: user}); err != nil {
				return err
			}
		}
		return nil
	})
}

func differs(old query.LtiScore, next query.SaveScoreParams) bool {
	if (old.State == held) != (next.State == held) || old.State == held && old.Problem != next.Problem {
		return true
	}
	return old.Given != next.Given || old.Maximum != next.Maximum || old.SubmittedAt != next.SubmittedAt
}

func scoresByUser(ctx context.Context, q *query.Queries, columnID int64) (map[int64]query.LtiScore, error) {
	rows, err := q.ListScores(ctx, columnID)
	scores := make(map[int64]query.LtiScore, len(rows))
	for _, row := range rows {
		scores[row.UserID] = row
	}
	return scores, err
}
