package pool

import (
	"testing"
	"time"
)

func TestOnlyManySessionsAtOnceAreACrowd(t *testing.T) {
	now, c := time.Now(), crowd{}
	for sessions := 1; sessions <= 5; sessions++ {
		c[&Lease{}] = now
		if got, want := c.tooLarge(now, 2), sessions == 5; got != want {
			t.Errorf("%d sessions on 2 cores: got %v, want %v", sessions, got, want)
		}
	}
	if c.tooLarge(now.Add(crowdWindow+time.Second), 2) || len(c) != 0 {
		t.Errorf("got %d sessions remembered after the window, want none", len(c))
	}
}
