package pool

import (
	"testing"
	"time"
)

func TestARunsPlaceIsTheTurnThatItGets(t *testing.T) {
	var q queue[struct{}]
	now := time.Now()
	q.serve(q.join(Request{Owner: "again"}, now), struct{}{})
	for _, r := range []Request{{Owner: "graded", Priority: Batch}, {Owner: "again"}, {Owner: "first"}, {Owner: "second"}, {Owner: "checker", Priority: Batch, companion: true}} {
		q.join(r, now)
	}
	promised := map[string]int{}
	for _, owner := range []string{"again", "first", "second"} {
		promised[owner] = q.place(owner)
	}
	if graded, absent := q.place("graded"), q.place("absent"); graded != 0 || absent != 0 {
		t.Errorf("got the places %d and %d for those with no Run, want 0", graded, absent)
	}
	for turn := 1; len(q.waiting) > 0; turn++ {
		w := q.next(now, func(Request) bool { return true })
		if q.serve(w, struct{}{}); w.Priority == Run && promised[w.Owner] != turn {
			t.Errorf("%s was told place %d, and got turn %d", w.Owner, promised[w.Owner], turn)
		}
	}
}
