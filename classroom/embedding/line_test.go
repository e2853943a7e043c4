package embedding

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"sparkler/classroom"
)

func TestACrowdKeepsToItsSeatsAndAFloodToItsShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLine(new(classroom.Clock))
		l.seats = make(chan struct{}, 2)
		var running, refused atomic.Int32
		var visitors sync.WaitGroup
		end := make(chan struct{})
		arrive := func(count int, address func(int) string, wantRunning, wantRefused int32) {
			t.Helper()
			for i := range count {
				visitors.Go(func() {
					err := l.do(context.Background(), address(i), func() error {
						running.Add(1)
						<-end
						return nil
					})
					if errors.Is(err, errBusy) {
						refused.Add(1)
					}
				})
			}
			if synctest.Wait(); running.Load() != wantRunning || refused.Load() != wantRefused {
				t.Errorf("got %d running and %d refused, want %d and %d", running.Load(), refused.Load(), wantRunning, wantRefused)
			}
		}
		arrive(maxFromNetwork+3, func(int) string { return "flood" }, 1, 3)
		arrive(maxInLine, func(i int) string { return fmt.Sprint(i) }, 2, 3+maxFromNetwork)
		close(end)
		if visitors.Wait(); running.Load() != maxInLine || l.total != 0 || len(l.networks) != 0 {
			t.Errorf("got %d served, with %d and %v left in line, want %d and nobody", running.Load(), l.total, l.networks, maxInLine)
		}

		var err error
		for range runBurst + 1 {
			err = l.do(context.Background(), "eager", func() error { return nil })
		}
		if classroom.CodeOf(err) != classroom.Throttled {
			t.Errorf("past the allowance: got %v, want a refusal", err)
		}
	})
}
