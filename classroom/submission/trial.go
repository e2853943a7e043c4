package submission

import (
	"context"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/submission/internal/query"
	"sparkler/grader"
)

// trialOwner is the one name under which all trials take turns for sandboxes,
// so that they use up no student's turn.
const trialOwner = "trials"

// Trial grades a stored submission by any version of its exercise, and records
// nothing. It first waits until no submission is waiting for its own grade. It
// asks for no rights, and its result has the hidden tests in full.
func (q *Queue) Trial(ctx context.Context, id, versionID int64) (grader.Result, error) {
	read := query.New(q.db)
	for {
		waiting, err := read.CountReady(ctx, q.db.Now().UnixMilli())
		if err != nil {
			return grader.Result{}, err
		}
		if waiting == 0 {
			break
		}
		select {
		case <-ctx.Done():
			return grader.Result{}, ctx.Err()
		case <-time.After(pause):
		}
	}
	row, err := read.FindFiles(ctx, id)
	if err != nil {
		return grader.Result{}, err
	}
	return q.grade(ctx, trialOwner, account.Person{ID: row.PersonID}, versionID, row.Files)
}
