package throttle

import (
	"strconv"
	"testing"
	"time"

	"sparkler/classroom"
)

func taken(t *Throttle, key string) int {
	n := 0
	for t.Take(key) == nil {
		n++
	}
	return n
}

func TestTurnsComeBackOneByOneUpToTheBurst(t *testing.T) {
	var clock classroom.Clock
	limit := New(&clock, "tries", 3, time.Hour)
	for _, step := range []struct {
		wait time.Duration
		want int
	}{{0, 3}, {0, 0}, {time.Hour, 1}, {100 * time.Hour, 3}} {
		clock.Advance(step.wait)
		if got := taken(limit, "a"); got != step.want {
			t.Errorf("after %v: got %d turns, want %d", step.wait, got, step.want)
		}
	}
	if got := taken(limit, "b"); got != 3 {
		t.Errorf("another key got %d turns, want 3", got)
	}
	limit.Refund("a")
	if got := taken(limit, "a"); got != 1 {
		t.Errorf("a refund gave %d turns, want 1", got)
	}
}

func TestRestedKeysAreForgotten(t *testing.T) {
	var clock classroom.Clock
	limit := New(&clock, "tries", 1, time.Second)
	for i := range 10 * minSweep {
		if err := limit.Take(strconv.Itoa(i)); err != nil {
			t.Fatal(err)
		}
		clock.Advance(time.Second)
	}
	if got := len(limit.rested); got > minSweep {
		t.Errorf("got %d keys in memory, want at most %d", got, minSweep)
	}
}
