package exam

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/exam/internal/query"
	"sparkler/classroom/submission"
)

// lookEvery is how often the clocks are read. After a failure it is retryAfter.
const lookEvery, retryAfter = time.Second, 10 * time.Second

// keepTime holds no timers: the table of sittings says what is due, also after a crash.
func (h *Hall) keepTime(ctx context.Context) {
	defer close(h.stopped)
	for {
		wait := lookEvery
		if err := h.Collect(ctx); err != nil && ctx.Err() == nil {
			h.log.Error("cannot collect an exam's drafts", "error", err)
			wait = retryAfter
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// Collect ends the sittings whose time has run out, which the Hall also does by
// itself every second. One that fails does not keep the others waiting.
func (h *Hall) Collect(ctx context.Context) error {
	due, failure := query.New(h.db).ListDue(ctx, endedBy(h.db.Now()))
	for _, s := range due {
		err := h.db.Write(ctx, func(tx *db.Tx) error {
			// It may have been collected, or given more time, since it was listed.
			row, err := findSitting(ctx, query.New(tx), s.AssignmentID, s.PersonID)
			if err != nil || row.ID == 0 || row.Ending != "" || row.EndsAt >= endedBy(h.db.Now()) {
				return err
			}
			return h.end(ctx, tx, row, TimeUp)
		})
		if err != nil {
			failure = errors.Join(failure, fmt.Errorf("exam %d, person %d: %w", s.AssignmentID, s.PersonID, err))
		}
		h.submissions.Wake()
	}
	if len(due) > 0 {
		h.forget()
	}
	return failure
}

// end marks a sitting as ended and submits its drafts in one write, so that each is graded exactly once.
func (h *Hall) end(ctx context.Context, tx *db.Tx, row query.Sitting, ending Ending) error {
	write := query.New(tx)
	started, ended := time.UnixMilli(row.StartedAt), max(row.StartedAt, min(row.EndsAt, h.db.Now().UnixMilli()))
	exercises, err := write.ListExercises(ctx, row.AssignmentID)
	if err != nil {
		return err
	}
	for _, id := range exercises {
		script, err := draft.ReadScript(ctx, tx, row.PersonID, id, started)
		if err == nil && script.Typed {
			err = submission.Collect(ctx, tx, submission.Collection{
				PersonID: row.PersonID, ExerciseID: id, Files: script.Files, Started: started, At: time.UnixMilli(ended),
			})
		}
		if err != nil {
			return err
		}
	}
	return write.SetEnd(ctx, query.SetEndParams{ID: row.ID, EndsAt: ended, Ending: string(ending)})
}
