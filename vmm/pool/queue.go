package pool

import (
	"cmp"
	"slices"
	"time"
)

// Priority orders those who wait: the lowest goes first.
type Priority int

const (
	// Run is a person running their program.
	Run Priority = iota
	// Check is grading that a person is watching.
	Check
	// Batch is all other grading.
	Batch
	// API is a sandbox that is lent to another system.
	API
)

// promoteAfter is how long Batch work yields to Check, so that it never starves.
const promoteAfter = 10 * time.Second

// queue picks who goes next: by priority, then the owner whose last turn lies
// furthest back, then by arrival. The pool's lock guards it.
type queue[T any] struct {
	waiting []*waiter[T]
	owners  map[string]*owner
	turn    uint64
}

type owner struct {
	lastTurn uint64
	present  int // waiters, and those served who have not left
}

type waiter[T any] struct {
	Request
	since  time.Time
	served chan T
	// servedAt is set for a calm turn at a core.
	servedAt time.Time
}

func (q *queue[T]) join(r Request, now time.Time) *waiter[T] {
	if q.owners == nil {
		q.owners = map[string]*owner{}
	}
	if q.owners[r.Owner] == nil {
		q.owners[r.Owner] = &owner{}
	}
	q.owners[r.Owner].present++
	w := &waiter[T]{Request: r, since: now, served: make(chan T, 1)}
	q.waiting = append(q.waiting, w)
	return w
}

// next returns the first in line among the eligible, or nil.
func (q *queue[T]) next(now time.Time, eligible func(Request) bool) (first *waiter[T]) {
	priority := func(w *waiter[T]) Priority {
		if w.companion {
			return Run - 1
		}
		if w.Priority != API && now.Sub(w.since) > promoteAfter {
			return min(w.Priority, Check)
		}
		return w.Priority
	}
	for _, w := range q.waiting {
		if eligible(w.Request) && (first == nil || cmp.Or(
			cmp.Compare(priority(w), priority(first)),
			cmp.Compare(q.owners[w.Owner].lastTurn, q.owners[first.Owner].lastTurn),
		) < 0) {
			first = w
		}
	}
	return first
}

func (q *queue[T]) serve(w *waiter[T], value T) {
	q.remove(w)
	q.turn++
	q.owners[w.Owner].lastTurn = q.turn
	w.served <- value
}

// remove takes w out of the line. It reports false if w was served already.
func (q *queue[T]) remove(w *waiter[T]) bool {
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// leave undoes join, once the waiter has given up or given back.
func (q *queue[T]) leave(name string) {
	o := q.owners[name]
	if o.present--; o.present == 0 {
		delete(q.owners, name)
	}
}
