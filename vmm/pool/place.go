package pool

import "cmp"

// Place returns where an owner's first Run stands in the line for a sandbox or a compiler,
// from 1, or 0 if none waits. Those who come later may still get ahead of it.
func (p *Pool) Place(owner string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return cmp.Or(p.line.place(owner), p.compilers.line.place(owner))
}

func (q *queue[T]) place(name string) int {
	own := q.owners[name]
	if own == nil {
		return 0
	}
	place, found := 1, false
	for _, w := range q.waiting {
		turn := q.owners[w.Owner].lastTurn
		switch {
		case w.companion:
			place++
		case w.Priority != Run:
		case w.Owner == name:
			found = true
		case turn < own.lastTurn, turn == own.lastTurn && !found:
			place++
		}
	}
	if !found {
		return 0
	}
	return place
}
