package replay

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"sparkler/classroom/activity"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
)

// Retention is for how many days edits, runs and tries are kept. Zero is for ever.
type Retention int

// MaxRetention is a hundred years.
const MaxRetention Retention = 36500

// The first sweep comes soon, for a server that is started for each lesson.
const (
	firstSweep = time.Minute
	sweepEvery = time.Hour
)

// String ends a sentence such as "History is kept ...".
func (r Retention) String() string {
	switch r {
	case 0:
		return "with no time limit"
	case 1:
		return "for 1 day"
	}
	return fmt.Sprintf("for %d days", int(r))
}

// Notice is the sentence for students.
func (r Retention) Notice() string {
	return fmt.Sprintf("The history of your edits and runs is kept %s, and you and your teachers can replay it.", r)
}

// Prune deletes the edits, runs and tries that are too old.
func (r Retention) Prune(ctx context.Context, d *db.DB) (edits, events int64, err error) {
	if r == 0 {
		return 0, 0, nil
	}
	cutoff := d.Now().Add(-time.Duration(r) * 24 * time.Hour)
	edits, err = draft.Prune(ctx, d, cutoff)
	events, eventsErr := activity.Prune(ctx, d, cutoff)
	return edits, events, errors.Join(err, eventsErr)
}

// Enforce prunes in the background until stop is called.
func (r Retention) Enforce(d *db.DB, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var sweeper sync.WaitGroup
	sweeper.Go(func() {
		for wait := firstSweep; ; wait = sweepEvery {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			edits, events, err := r.Prune(ctx, d)
			if err != nil && ctx.Err() == nil {
				log.Error("pruning old history failed", "error", err)
			}
			if edits+events > 0 {
				log.Info("pruned old history", "edits", edits, "runs", events)
			}
		}
	})
	return func() { cancel(); sweeper.Wait() }
}
