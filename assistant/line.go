package assistant

import (
	"context"
	"sync/atomic"
	"time"

	"sparkler/classroom"
)

// maxWaiting is how many may stand in a line.
const maxWaiting = 64

// line lets a few work at once, lets some more wait a while, and refuses the rest.
type line struct {
	places   chan struct{}
	waiting  atomic.Int32
	patience time.Duration
	busy     error
}

func newLine(places int, patience time.Duration, busy string) *line {
	return &line{
		places: make(chan struct{}, places), patience: patience,
		busy: &classroom.Error{Code: classroom.Throttled, Message: busy, RetryAfter: 10 * time.Second},
	}
}

// enter is followed by leave, unless it fails.
func (l *line) enter(ctx context.Context) error {
	defer l.waiting.Add(-1)
	if l.waiting.Add(1) > maxWaiting {
		return l.busy
	}
	select {
	case l.places <- struct{}{}:
		return nil
	case <-time.After(l.patience):
		return l.busy
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *line) leave() { <-l.places }
