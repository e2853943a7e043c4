package regrade

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/regrade/internal/query"
	"sparkler/classroom/submission"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

const (
	// pause is the wait between looks for work while a regrade is open.
	pause = time.Second
	// maxNamed is the most failing tests that a preview names for one submission.
	maxNamed = 3
)

// The statuses of a trial.
const (
	trialRetry  = "retry"
	trialFailed = "failed"
	trialGraded = "graded"
)

// backOff is the wait after each failure to grade. One failure more gives the submission up.
var backOff = [...]time.Duration{time.Second, 5 * time.Second}

// Config is what a Runner needs.
type Config struct {
	DB          *db.DB
	Courses     *course.Catalog
	Submissions *submission.Queue
	Log         *slog.Logger
}

// Runner keeps the regrades of one database, and grades for those that are open.
type Runner struct {
	db          *db.DB
	courses     *course.Catalog
	assignments *assignment.Store
	submissions *submission.Queue
	log         *slog.Logger

	changed chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}
}

// Start returns a Runner that grades until Close, beginning where an earlier run left off.
func Start(config Config) *Runner {
	ctx, stop := context.WithCancel(context.Background())
	r := &Runner{
		db: config.DB, courses: config.Courses, assignments: assignment.New(config.DB, config.Courses),
		submissions: config.Submissions, log: config.Log,
		changed: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{}),
	}
	// Half the cores stay free for those who are running their programs.
	go r.run(ctx, max(1, runtime.GOMAXPROCS(0)/2))
	return r
}

// Close stops grading. What is unfinished waits for the next Start.
func (r *Runner) Close() {
	r.stop()
	<-r.stopped
}

func (r *Runner) wake() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}

func (r *Runner) run(ctx context.Context, workers int) {
	defer close(r.stopped)
	for ctx.Err() == nil {
		open, tried, err := r.round(ctx, workers)
		if err != nil && ctx.Err() == nil {
			r.log.Warn("a regrade has to wait", "error", err)
		}
		if err == nil && tried > 0 {
			continue
		}
		var again <-chan time.Time
		if err != nil || open > 0 {
			again = time.After(pause)
		}
		select {
		case <-r.changed:
		case <-again:
		case <-ctx.Done():
		}
	}
}

// round tries a few submissions of each open regrade, so that a small one does not wait for a large one.
func (r *Runner) round(ctx context.Context, workers int) (open, tried int, err error) {
	read := query.New(r.db)
	live, err := read.ListLiveRegrades(ctx)
	if err != nil {
		return 0, 0, err
	}
	for _, regrade := range live {
		untried, err := read.ListUntried(ctx, query.ListUntriedParams{
			RegradeID: regrade.ID, ExerciseID: regrade.ExerciseID, VersionID: regrade.VersionID,
			Now: r.db.Now().UnixMilli(), Most: int64(workers),
		})
		if err != nil {
			return 0, 0, err
		}
		var group sync.WaitGroup
		errs := make([]error, len(untried))
		for i, next := range untried {
			group.Go(func() { errs[i] = r.try(ctx, regrade, next) })
		}
		group.Wait()
		if err := errors.Join(errs...); err != nil {
			return 0, 0, err
		}
		tried += len(untried)
	}
	return len(live), tried, nil
}

// try grades one submission, and stores the result or the failure. With an error it has stored neither.
func (r *Runner) try(ctx context.Context, regrade query.ListLiveRegradesRow, next query.ListUntriedRow) error {
	result, err := r.submissions.Trial(ctx, next.ID, regrade.VersionID)
	if err != nil && (ctx.Err() != nil || errors.Is(err, pool.ErrBusy) || errors.Is(err, pool.ErrClosed)) {
		return err
	}
	var report []byte
	if err == nil {
		report, err = json.Marshal(result)
	}
	now := r.db.Now()
	row := query.RecordTrialParams{RegradeID: regrade.ID, SubmissionID: next.ID, Failures: next.Failures.Int64, Now: now.UnixMilli()}
	if err == nil {
		row.Status, row.Note, row.Score, row.Passed, row.Report = trialGraded, failing(result), result.Score, bit(result.Passed), string(report)
	} else {
		row.Status, row.Note = trialFailed, fmt.Sprintf("%.500v", err)
		if row.Failures++; int(row.Failures) <= len(backOff) {
			row.Status, row.RetryAt = trialRetry, now.Add(backOff[row.Failures-1]).UnixMilli()
		}
		r.log.Error("regrading failed", "regrade", regrade.ID, "submission", next.ID, "failures", row.Failures, "error", err)
	}
	return r.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).RecordTrial(ctx, row) })
}

// failing names the first tests that a result fails.
func failing(result grader.Result) string {
	var names []string
	for _, test := range result.Tests {
		if test.Failed() {
			names = append(names, test.Name)
		}
	}
	if more := len(names) - maxNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), more)
	}
	return strings.Join(names, ", ")
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
