package pool_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

func TestACallerPastAFullLineIsRefusedAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("SKIPPED: full lines are tried by make test-all")
	}
	var clock sandboxtest.Clock
	p := open(t, 1, pool.Config{Cores: 1, MaxWait: time.Hour, Now: clock.Now})
	for what, line := range map[string]struct {
		places int
		ask    func(context.Context) error
	}{
		"sandboxes": {1, func(ctx context.Context) error { _, err := p.Take(ctx, pool.Request{Priority: pool.Batch}); return err }},
		"compilers": {2, func(ctx context.Context) error { _, err := p.CompileTurn(ctx, ""); return err }},
	} {
		for range line.places {
			if err := line.ask(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		ctx, leave := context.WithCancel(t.Context())
		var crowd sync.WaitGroup
		for range 4096 {
			crowd.Go(func() { _ = line.ask(ctx) })
		}
		until(t, p, "the line is full", func(s pool.Stats) bool { return s.Waiting == 4096 })
		if err := line.ask(ctx); !errors.Is(err, pool.ErrBusy) {
			t.Errorf("%s: got %v, want ErrBusy", what, err)
		}
		leave()
		crowd.Wait()
	}
}
