package submission

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/submission/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// backOff is the wait after each failure to grade. One failure more holds the submission.
var backOff = [...]time.Duration{time.Second, 5 * time.Second}

// work tries once to give a queued submission its result.
func (q *Queue) work(ctx context.Context, id int64) {
	row, err := q.findWork(ctx, id)
	if err != nil {
		q.rest(ctx, id, err)
		return
	}
	author := account.Person{ID: row.PersonID}
	ctx, ended := q.begin(ctx, id)
	result, err := q.grade(ctx, author.Owner(), author, row.VersionID, row.Files)
	ended(err)
	switch {
	case err == nil:
		// A finished result is worth keeping even though the server is stopping.
		err = q.untilStored(ctx, id, func() error { return q.recordResult(context.WithoutCancel(ctx), id, row, result) })
	case ctx.Err() == nil && !errors.Is(err, pool.ErrBusy) && !errors.Is(err, pool.ErrClosed):
		err = q.recordFailure(ctx, id, row.Failures+1, err)
	}
	if err != nil {
		q.rest(ctx, id, err)
	}
}

// findWork reads a queued submission. One that was held through a regrade is
// graded like its classmates' work, and not by the tests that were found wrong.
func (q *Queue) findWork(ctx context.Context, id int64) (query.FindWorkRow, error) {
	read := query.New(q.db)
	row, err := read.FindWork(ctx, id)
	if err != nil {
		return row, err
	}
	regraded, err := read.FindRegradedVersion(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		return row, nil
	}
	row.VersionID = regraded
	return row, err
}

// rest leaves a submission queued as it was, and keeps its next try from coming at once.
func (q *Queue) rest(ctx context.Context, id int64, cause error) {
	if ctx.Err() != nil {
		return
	}
	q.log.WarnContext(ctx, "a submission has to wait", "submission", id, "error", cause)
	select {
	case <-q.draining.Done():
	case <-time.After(backOff[0]):
	}
}

func (q *Queue) grade(ctx context.Context, owner string, author account.Person, versionID int64, text string) (_ grader.Result, err error) {
	// The row outlives a restart, so a panic would end every later run of the server too.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic while grading: %v", cause)
		}
	}()
	exercise, err := q.courses.Version(ctx, versionID)
	if err != nil {
		return grader.Result{}, err
	}
	var files []exercises.File
	if err := json.Unmarshal([]byte(text), &files); err != nil {
		return grader.Result{}, fmt.Errorf("read the files: %w", err)
	}
	return q.grader.Grade(ctx, owner, pool.Batch, grader.NewJob(exercise, files).For(author.Owner()))
}

func (q *Queue) recordResult(ctx context.Context, id int64, row query.FindWorkRow, result grader.Result) error {
	report, err := json.Marshal(result)
	if err != nil {
		return q.recordFailure(ctx, id, row.Failures+1, err)
	}
	stored := query.CreateResultParams{SubmissionID: id, VersionID: row.VersionID, Score: result.Score, Report: string(report), Now: q.db.Now().UnixMilli()}
	if result.Passed {
		stored.Passed = 1
	}
	exercise, err := q.courses.Version(ctx, row.VersionID)
	if err != nil {
		return err
	}
	var files []exercises.File
	if err := json.Unmarshal([]byte(row.Files), &files); err != nil {
		return err
	}
	news := News{VersionID: row.VersionID, Result: result}
	err = q.db.Write(ctx, func(tx *db.Tx) error {
		write := query.New(tx)
		// Its author may have been erased, or merged into somebody else, while it was graded.
		current, err := write.FindWork(ctx, id)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		if marked, err := write.MarkGraded(ctx, id); err != nil || marked == 0 {
			return err
		}
		if err := write.CreateResult(ctx, stored); err != nil {
			return err
		}
		if err := q.openHint(ctx, tx, attempt{current.PersonID, current.ExerciseID, len(exercise.Hints), files, result}); err != nil {
			return err
		}
		news.PersonID, news.ExerciseID = current.PersonID, current.ExerciseID
		return RefreshProgress(ctx, tx, current.PersonID, current.ExerciseID)
	})
	if err != nil {
		return err
	}
	q.waiters.notify(id)
	if q.onGraded != nil && news.PersonID != 0 {
		q.onGraded(ctx, news)
	}
	return nil
}

// RefreshProgress brings a person's progress in an exercise into line with
// their results. Call it in the transaction that changes one.
func RefreshProgress(ctx context.Context, tx *db.Tx, personID, exerciseID int64) error {
	return query.New(tx).RefreshProgress(ctx, query.RefreshProgressParams{PersonID: personID, ExerciseID: exerciseID})
}

func (q *Queue) recordFailure(ctx context.Context, id, failures int64, cause error) error {
	row := query.RecordFailureParams{ID: id, Status: string(Held), Failures: failures, Failure: fmt.Sprintf("%.500v", cause)}
	if int(failures) <= len(backOff) {
		row.Status, row.RetryAt = string(Queued), q.db.Now().Add(backOff[failures-1]).UnixMilli()
	}
	q.log.ErrorContext(ctx, "grading failed", "submission", id, "failures", failures, "status", row.Status, "error", cause)
	err := q.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).RecordFailure(ctx, row) })
	if err == nil && row.Status == string(Held) {
		q.waiters.notify(id)
	}
	return err
}
