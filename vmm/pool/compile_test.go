package pool_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

func TestRunsCompileInTurnAndASlowCompilerHoldsNobodyUp(t *testing.T) {
	var clock sandboxtest.Clock
	p := open(t, 0, pool.Config{Cores: 1, Now: clock.Now})
	ask := func(ctx context.Context, owner string, place int) <-chan error {
		served := make(chan error, 1)
		go func() {
			_, err := p.CompileTurn(ctx, owner)
			served <- err
		}()
		sandboxtest.Eventually(t, owner+" has a place in line", func() bool { return p.Place(owner) == place })
		return served
	}
	var ends []func()
	for range 2 {
		done, err := p.CompileTurn(t.Context(), "flood")
		if err != nil {
			t.Fatal(err)
		}
		ends = append(ends, done)
	}
	leaving, leave := context.WithCancel(t.Context())
	again, first, gone := ask(t.Context(), "flood", 1), ask(t.Context(), "ada", 1), ask(leaving, "bo", 2)
	leave()
	if err := <-gone; !errors.Is(err, context.Canceled) {
		t.Fatalf("one who left the line: got %v, want context.Canceled", err)
	}
	ends[0]()
	ends[0]()
	if err := <-first; err != nil || p.Place("flood") != 1 || p.Stats().Waiting != 1 {
		t.Fatalf("after one turn ended: got %v and %d waiting, want the flood alone", err, p.Stats().Waiting)
	}
	clock.Advance(11 * time.Second)
	if err := <-again; err != nil {
		t.Fatal(err)
	}
}

func TestGradingLeavesCoresToRunsButKeepsOne(t *testing.T) {
	var clock sandboxtest.Clock
	p := open(t, 0, pool.Config{Cores: 2, Now: clock.Now})
	first, second := take(t, p, pool.Request{Owner: "a", Priority: pool.Batch}), take(t, p, pool.Request{Owner: "b", Priority: pool.Batch})
	take(t, p, pool.Request{Owner: "runner"})
	compiled, err := p.CompileTurn(t.Context(), "compiler")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := first.Core(t.Context()); err != nil {
		t.Fatal(err)
	}
	served := make(chan error, 1)
	go func() {
		_, err := second.Core(t.Context())
		served <- err
	}()
	until(t, p, "the second test waits", func(s pool.Stats) bool { return s.Waiting == 1 })
	compiled()
	if stats := p.Stats(); stats.BusyCores != 1 {
		t.Fatalf("beside a Run that has just begun: got %d cores for grading, want 1", stats.BusyCores)
	}
	clock.Advance(time.Second)
	if err := <-served; err != nil {
		t.Fatal(err)
	}
}
