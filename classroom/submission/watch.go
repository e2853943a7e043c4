package submission

import (
	"context"
	"errors"
	"sync"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/logs"
	"sparkler/classroom/submission/internal/query"
	"sparkler/vmm/pool"
)

// maxTraced bounds the queued submissions whose requests are remembered.
const maxTraced = 1 << 16

// Outcome is how one try at grading ended.
type Outcome string

const (
	// Finished has a result, whatever the score.
	Finished Outcome = "graded"
	// Failed is the server's fault.
	Failed Outcome = "failed"
	// Postponed found no sandbox, or was cut off by a stop.
	Postponed Outcome = "postponed"
)

// Timing is one try at grading a submission.
type Timing struct {
	Language string
	Outcome  Outcome
	// Waited is from the submission to the start of this try, and Took from there to its end.
	Waited, Took time.Duration
}

// Watch has observe hear of every later try, in place of any earlier observer.
func (q *Queue) Watch(observe func(Timing)) { q.observe.Store(&observe) }

// begin returns a context that names the request which sent a submission, and
// a function that takes the grader's error.
func (q *Queue) begin(ctx context.Context, id int64) (context.Context, func(error)) {
	ctx, began := logs.WithRequest(ctx, q.requests.of(id)), q.db.Now()
	return ctx, func(cause error) {
		timing := Timing{Outcome: Failed, Took: q.db.Now().Sub(began)}
		switch {
		case cause == nil:
			timing.Outcome = Finished
			q.requests.forget(id)
		case ctx.Err() != nil || errors.Is(cause, pool.ErrBusy) || errors.Is(cause, pool.ErrClosed):
			timing.Outcome = Postponed
		}
		arrival, err := query.New(q.db).FindArrival(context.WithoutCancel(ctx), id)
		if err != nil {
			return // Its author has been erased.
		}
		timing.Language, timing.Waited = arrival.Language, max(0, began.Sub(time.UnixMilli(arrival.SubmittedAt)))
		if observe := q.observe.Load(); observe != nil {
			(*observe)(timing)
		}
		if cause == nil {
			q.log.InfoContext(ctx, "graded", "submission", id, "language", timing.Language, "waited_ms", timing.Waited.Milliseconds(), "took_ms", timing.Took.Milliseconds())
		}
	}
}

// untilStored repeats store while the disk is full, so that a result is not
// worked out again and again only to be thrown away.
func (q *Queue) untilStored(ctx context.Context, id int64, store func() error) error {
	err := store()
	if errors.Is(err, db.ErrFull) {
		q.log.WarnContext(ctx, "a result waits for room on the disk", "submission", id)
	}
	for errors.Is(err, db.ErrFull) {
		select {
		case <-q.draining.Done():
			return err
		case <-time.After(pause):
		}
		err = store()
	}
	return err
}

// requests remembers which request sent each queued submission. After a
// restart, the log's line "submitted" is what joins the two.
type requests struct {
	mu  sync.Mutex
	ids map[int64]string
}

func (r *requests) note(ctx context.Context, id int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	// Those that were held or erased are never forgotten one by one.
	if r.ids == nil || len(r.ids) >= maxTraced {
		r.ids = map[int64]string{}
	}
	r.ids[id] = logs.Request(ctx)
}

func (r *requests) of(id int64) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.ids[id]
}

func (r *requests) forget(id int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.ids, id)
}
