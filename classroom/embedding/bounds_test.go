package embedding

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/classroom"
	"sparkler/vmm"
)

func TestAWaitAndATurnEndInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, began := &Store{line: newLine(new(classroom.Clock))}, time.Now()
		s.line.seats = make(chan struct{}, 1)
		visit := func(address string, want error, after time.Duration) {
			err := s.inTurn(t.Context(), address, func(ctx context.Context) error {
				<-ctx.Done()
				return ctx.Err()
			})
			if took := time.Since(began); !errors.Is(err, want) || took != vmm.Scale(after) {
				t.Errorf("%s: got %v after %v, want %v after %v", address, err, took, want, after)
			}
		}
		done := make(chan struct{})
		go func() {
			defer close(done)
			visit("running", errTooLong, time.Minute)
		}()
		synctest.Wait()
		visit("waiting", errBusy, 30*time.Second)
		<-done
	})
}
