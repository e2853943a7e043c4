package submission

import (
	"context"
	"sync"
	"time"

	"sparkler/classroom/account"
)

// Wait is Get, but first waits up to patience for the submission to leave the
// queue. It returns early when the queue is closed.
func (q *Queue) Wait(ctx context.Context, who account.Person, id int64, patience time.Duration) (Submission, error) {
	// Listening before reading leaves no moment in which the news is missed.
	settled := q.waiters.add(id)
	defer q.waiters.remove(settled)
	s, err := q.Get(ctx, who, id)
	if err != nil || s.Status != Queued || patience <= 0 {
		return s, err
	}
	select {
	case <-settled:
	case <-time.After(patience):
	case <-q.stopped:
	case <-ctx.Done():
		return Submission{}, ctx.Err()
	}
	return q.Get(ctx, who, id)
}

type waiters struct {
	mu  sync.Mutex
	ids map[chan struct{}]int64
}

func (w *waiters) add(id int64) chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ids == nil {
		w.ids = map[chan struct{}]int64{}
	}
	settled := make(chan struct{})
	w.ids[settled] = id
	return settled
}

func (w *waiters) remove(settled chan struct{}) {
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.ids, settled)
}

func (w *waiters) notify(id int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for settled, wanted := range w.ids {
		if wanted == id {
			close(settled)
			delete(w.ids, settled)
		}
	}
}
