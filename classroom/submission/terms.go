package submission

import (
	"context"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/db"
	"sparkler/classroom/submission/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/explain"
	"sparkler/grader/rules"
)

// Preview is all that a student learns of a result until its hidden tests are
// released. It names each thing that it holds, so that nothing else slips through.
type Preview struct {
	// Until is the time of release, or zero if there is none.
	Until time.Time `json:"until,omitzero"`
	// Tests are the visible ones.
	Tests         []grader.TestResult `json:"tests"`
	CompileOutput string              `json:"compile_output,omitempty"`
	explain.Explanation
	BrokenRules []rules.Breach   `json:"broken_rules,omitempty"`
	RulePenalty float64          `json:"rule_penalty,omitempty"`
	Notebook    *grader.Notebook `json:"notebook,omitempty"`
}

func preview(result grader.Result, terms assignment.Terms) *Preview {
	until, _ := terms.HiddenAt()
	return &Preview{
		Until: until.UTC(), CompileOutput: result.CompileOutput, Notebook: result.Notebook,
		Explanation: result.Explanation, BrokenRules: result.BrokenRules, RulePenalty: result.RulePenalty,
		Tests: slices.DeleteFunc(result.ForStudent().Tests, func(t grader.TestResult) bool { return t.Hidden }),
	}
}

func (q *Queue) assignments() *assignment.Store { return assignment.New(q.db, q.courses) }

// withholds reports whether a student's terms still keep back a result that a version gave.
func (q *Queue) withholds(ctx context.Context, terms assignment.Terms, versionID int64) (bool, error) {
	if terms.HiddenShown(q.db.Now()) {
		return false, nil
	}
	version, err := q.courses.Version(ctx, versionID)
	return err != nil || slices.ContainsFunc(version.Tests, func(t exercises.Test) bool { return t.Hidden }), err
}

// apply sets what follows from its author's terms and the receipt's time and score.
func (r *Receipt) apply(terms assignment.Terms) {
	grade, _ := terms.Worth(assignment.Attempt{SubmissionID: r.ID, At: r.SubmittedAt, Score: r.Score})
	_, r.Marked = terms.Marking.Mark(r.ID)
	if r.Unmarked = terms.Marking.Counts() && !r.Marked; r.Unmarked || r.Withheld && !terms.Marking.Alone() {
		grade.Score = 0
	}
	r.LateDays, r.Penalty, r.Counted = grade.LateDays, terms.Penalty(grade.LateDays), grade.Score
	r.Collected = terms.Collected(r.ID)
}

// checkTerms refuses a student's submission after closing or past the limit.
// Writes take turns, so two at once cannot both take the last attempt.
func checkTerms(ctx context.Context, tx *db.Tx, who account.Person, row query.CreateSubmissionParams) error {
	terms, err := assignment.TermsWithin(ctx, tx, row.PersonID, row.ExerciseID)
	if err != nil {
		return err
	}
	if err := checkSitting(ctx, query.New(tx), who, terms, time.UnixMilli(row.Now)); err != nil {
		return err
	}
	if terms.Closed(time.UnixMilli(row.Now)) {
		return classroom.Errorf(classroom.Forbidden, "This assignment closed on %s. You can still run your program and try the tests. To submit, ask your teacher for an extension.",
			assignment.FormatTime(terms.Closes, terms.Zone))
	}
	if terms.MaxAttempts == 0 {
		return nil
	}
	used, err := countAttempts(ctx, query.New(tx), terms, row.PersonID, row.ExerciseID)
	if err == nil && used >= int64(terms.MaxAttempts) {
		return classroom.Errorf(classroom.Forbidden, "You have no attempts left: this exercise allows %d. You can still run your program and try the tests.", terms.MaxAttempts)
	}
	return err
}
