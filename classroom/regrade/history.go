package regrade

import (
	"context"
	"slices"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/regrade/internal/query"
	"sparkler/classroom/submission"
	"sparkler/exercises"
)

// Replacement is one time that a regrade replaced a submission's result.
type Replacement struct {
	RegradeID int64
	At        time.Time
	// Version is the one that graded it again.
	Version int
	// From is the score that was replaced. It is 0 when Withheld.
	From float64
	// Withheld says that From depends on hidden tests which are not yet released to the asker.
	Withheld bool
}

// History returns, oldest first, the regrades of a submission that the queue has given to who.
func (r *Runner) History(ctx context.Context, who account.Person, s submission.Receipt) ([]Replacement, error) {
	rows, err := query.New(r.db).ListEarlierResults(ctx, s.ID)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	in, err := r.courses.Course(ctx, who, s.Exercise.CourseID)
	if err != nil {
		return nil, err
	}
	terms, err := r.assignments.Terms(ctx, s.PersonID, s.Exercise.ID)
	if err != nil {
		return nil, err
	}
	released := in.Role.Staff() || terms.HiddenShown(r.db.Now())
	history := make([]Replacement, len(rows))
	for i, row := range rows {
		history[i] = Replacement{RegradeID: row.RegradeID, At: time.UnixMilli(row.ReplacedAt), Version: int(row.Number)}
		if !released {
			// The earlier version may have had hidden tests even if this one has none.
			earlier, err := r.courses.Version(ctx, row.VersionID)
			if err != nil {
				return nil, err
			}
			history[i].Withheld = slices.ContainsFunc(earlier.Tests, func(t exercises.Test) bool { return t.Hidden })
		}
		if !history[i].Withheld {
			history[i].From = row.Score
		}
	}
	return history, nil
}
