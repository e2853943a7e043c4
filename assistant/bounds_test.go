package assistant

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/classroom"
)

func TestRunsPastEightWaitAndPastTheLineAreRefused(t *testing.T) {
	a, err := New(Config{})
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		// A channel from outside the bubble would keep its clock still.
		runs, began := newLine(cap(a.runs.places), a.runs.patience, "busy"), time.Now()
		const callers = 8 + 64 + 1
		fates := make(chan string, callers)
		for range callers {
			go func() {
				if classroom.CodeOf(runs.enter(t.Context())) == classroom.Throttled {
					fates <- "refused after " + time.Since(began).String()
				} else {
					fates <- "running"
				}
			}()
			synctest.Wait()
		}
		got := map[string]int{}
		for range callers {
			got[<-fates]++
		}
		if got["running"] != 8 || got["refused after 30s"] != 64 || got["refused after 0s"] != 1 {
			t.Errorf("got %v, want 8 running, 64 refused after 30 s and one at once", got)
		}
	})
}

func TestTheModelIsShownOnlySoMuchOfARun(t *testing.T) {
	for size, cuts := range map[int]int{8 << 10: 0, 8<<10 + 1: 2} {
		text := strings.Repeat("x", size)
		if got := strings.Count(Run{Stdout: text, Stderr: text}.report(), "bytes left out]"); got != cuts {
			t.Errorf("two streams of %d bytes: got %d cuts, want %d", size, got, cuts)
		}
	}
}
