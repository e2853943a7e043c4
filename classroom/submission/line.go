package submission

import (
	"context"
	"slices"

	"sparkler/classroom/submission/internal/query"
)

// line is the queue as the dispatcher last left it. It is never changed once published.
type line struct {
	// waiting has the oldest submission of each person who is not being graded, in the order of their turns.
	waiting []query.ListQueueHeadsRow
	// grading has the submission in hand for each person who is.
	grading map[int64]int64
}

// publish lets Place see the line, after started have been handed out.
func (q *Queue) publish(t *turns, started []query.ListQueueHeadsRow) {
	now := &line{waiting: t.behind, grading: make(map[int64]int64, len(t.busy))}
	if before := q.line.Load(); before != nil {
		for person, id := range before.grading {
			if t.busy[person] {
				now.grading[person] = id
			}
		}
	}
	for _, head := range started {
		now.grading[head.PersonID] = head.ID
	}
	q.line.Store(now)
}

// Place returns a submission's place in the line, from 1. It is 0 for one that
// is being graded, is about to be, or has left the queue.
func (q *Queue) Place(r Receipt) int {
	l := q.line.Load()
	if l == nil || r.Status != Queued || l.grading[r.PersonID] == r.ID {
		return 0
	}
	if i := slices.IndexFunc(l.waiting, func(head query.ListQueueHeadsRow) bool { return head.ID == r.ID }); i >= 0 {
		return i + 1
	}
	if len(l.waiting) == 0 && l.grading[r.PersonID] == 0 {
		return 0
	}
	// It has just come, or is behind its author's earlier work, and will join the end.
	if i := slices.IndexFunc(l.waiting, func(head query.ListQueueHeadsRow) bool { return head.Collected }); i >= 0 && !r.Collected {
		return i + 1
	}
	return len(l.waiting) + 1
}

// Drain starts no more grading, lets what is in hand finish until ctx ends, and
// then closes the queue. What is unfinished stays queued for the next Start.
func (q *Queue) Drain(ctx context.Context) {
	q.drain()
	select {
	case <-q.stopped:
	case <-ctx.Done():
	}
	q.Close()
}
