package pool

import (
	"strings"
	"testing"
	"time"
)

func TestWhoGoesNext(t *testing.T) {
	type arrival struct {
		owner    string
		priority Priority
		waited   time.Duration
	}
	for name, c := range map[string]struct {
		arrivals []arrival
		want     string
	}{
		"a flood takes turns with the others": {
			[]arrival{{"a", Batch, 0}, {"a", Batch, 0}, {"a", Batch, 0}, {"b", Batch, 0}, {"c", Batch, 0}, {"b", Batch, 0}}, "abcaba"},
		"a run goes ahead of grading": {
			[]arrival{{"a", Batch, 0}, {"b", Check, 0}, {"c", Run, 0}}, "cba"},
		"old batch work passes checks but not runs": {
			[]arrival{{"a", Batch, time.Minute}, {"b", Check, 0}, {"c", Run, 0}}, "cab"},
	} {
		var q queue[struct{}]
		now := time.Now()
		for _, a := range c.arrivals {
			q.join(Request{Owner: a.owner, Priority: a.priority}, now.Add(-a.waited))
		}
		var got strings.Builder
		for range c.arrivals {
			w := q.next(now, func(Request) bool { return true })
			q.serve(w, struct{}{})
			q.leave(w.Owner)
			got.WriteString(w.Owner)
		}
		if got.String() != c.want || len(q.owners) != 0 {
			t.Errorf("%s: got %s with %d owners remembered, want %s with none", name, &got, len(q.owners), c.want)
		}
	}
}
