package regrade

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/classroom/regrade/internal/query"
	"sparkler/classroom/submission"
)

// Scope says whose results a regrade replaces.
type Scope string

const (
	// Everybody gets the new results.
	Everybody Scope = "all"
	// NobodyLoses leaves all the results of those who would lose as they are.
	NobodyLoses Scope = "nobody_loses"
)

// Apply lets an instructor put a regrade's results in force, in one transaction.
// The token is that of the Preview which they saw: if the regrade would now do
// something else, it is a Conflict. A regrade that has been applied stays as it is.
func (r *Runner) Apply(ctx context.Context, who account.Person, id int64, token string, scope Scope) error {
	found, err := findToChange(ctx, query.New(r.db), who, id)
	if err != nil {
		return err
	}
	if scope != Everybody && scope != NobodyLoses {
		return classroom.Errorf(classroom.Invalid, "Choose whether to apply the regrade to everybody, or only where nobody loses.")
	}
	plan, err := r.assignments.Plan(ctx, who, found.Exercise.CourseID)
	if err != nil {
		return err
	}
	return r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		found, err := findToChange(ctx, q, who, id)
		switch {
		case err != nil || found.State == Applied:
			return err
		case found.State == Cancelled:
			return classroom.Errorf(classroom.Conflict, "Nothing was changed: this regrade was cancelled.")
		case found.State == Superseded:
			return classroom.Errorf(classroom.Conflict, "Nothing was changed: another version of the exercise has been published.")
		}
		p, err := compare(ctx, q, found, plan)
		switch {
		case err != nil:
			return err
		case !p.Ready():
			return classroom.Errorf(classroom.Conflict, "Nothing was changed: some submissions have yet to be graded again. Wait for the new preview.")
		case p.Token != token:
			return classroom.Errorf(classroom.Conflict, "Nothing was changed: the preview that you saw is out of date, because submissions, dates or overrides have changed. Check the new one.")
		}
		a := application{tx: tx, q: q, of: found, actorID: who.ID, now: r.db.Now()}
		if err := a.all(ctx, p, scope); err != nil {
			return err
		}
		return r.end(ctx, q, found.Exercise.ID, Applied)
	})
}

// application is the write that applies a regrade.
type application struct {
	tx      *db.Tx
	q       *query.Queries
	of      Regrade
	actorID int64
	now     time.Time
}

func (a application) all(ctx context.Context, p Preview, scope Scope) error {
	var replaced, spared int
	people := map[Effect]int{}
	for _, c := range p.Changes {
		c.Spared = scope == NobodyLoses && c.Effect() == Loses
		if err := a.keepOutcome(ctx, c); err != nil {
			return err
		}
		if c.Spared {
			spared++
			continue
		}
		if err := a.replace(ctx, c); err != nil {
			return err
		}
		replaced += len(c.Attempts)
		people[c.Effect()]++
	}
	return a.record(ctx, 0, fmt.Sprintf(
		"Results replaced: %d. People who gained: %d; lost: %d; stayed: %d; were spared a loss: %d. Submissions that could not be graded again: %d.",
		replaced, people[Gains], people[Loses], people[Stays], spared, len(p.Failures)))
}

// keepOutcome stores a person's line of the preview, and logs it unless nothing moves.
func (a application) keepOutcome(ctx context.Context, c Change) error {
	row := query.RecordOutcomeParams{
		RegradeID: a.of.ID, SubmissionID: c.After.SubmissionID, ScoreBefore: c.Before.Score, ScoreAfter: c.After.Score,
		CompletedBefore: bit(c.CompletedBefore), CompletedAfter: bit(c.CompletedAfter), Spared: bit(c.Spared),
	}
	detail := fmt.Sprintf("The submissions earned %g%% and now earn %g%%.", c.Before.Score, c.After.Score)
	switch {
	case c.Spared:
		row.SubmissionID = c.Before.SubmissionID
		detail = fmt.Sprintf("The earlier results were kept, and earn %g%%. The new ones would have earned %g%%.", c.Before.Score, c.After.Score)
	case c.CompletedBefore && !c.CompletedAfter:
		detail += " The exercise is no longer completed."
	case c.CompletedAfter && !c.CompletedBefore:
		detail += " The exercise is now completed."
	}
	if c.Override != nil {
		row.Override = sql.NullFloat64{Float64: *c.Override, Valid: true}
		detail += fmt.Sprintf(" The override of %g%% stands.", *c.Override)
	}
	if err := a.q.RecordOutcome(ctx, row); err != nil || c.Effect() == Stays {
		return err
	}
	return a.record(ctx, c.PersonID, detail)
}

func (a application) replace(ctx context.Context, c Change) error {
	for _, attempt := range c.Attempts {
		keep := query.KeepEarlierResultParams{RegradeID: a.of.ID, SubmissionID: attempt.SubmissionID, Now: a.now.UnixMilli()}
		if err := a.q.KeepEarlierResult(ctx, keep); err != nil {
			return err
		}
		if err := a.q.ReplaceResult(ctx, query.ReplaceResultParams{RegradeID: a.of.ID, SubmissionID: attempt.SubmissionID}); err != nil {
			return err
		}
	}
	return submission.RefreshProgress(ctx, a.tx, c.PersonID, a.of.Exercise.ID)
}

func (a application) record(ctx context.Context, subjectID int64, detail string) error {
	return audit.Record(ctx, a.tx, audit.Event{
		CourseID: a.of.Exercise.CourseID, ActorID: a.actorID, SubjectID: subjectID, Action: "regrade", At: a.now,
		Detail: fmt.Sprintf("Regraded “%s” by version %d. %s", a.of.Exercise.Title, a.of.Version, detail),
	})
}
