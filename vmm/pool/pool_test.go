package pool_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"go.uber.org/goleak"

	"sparkler/vmm"
	"sparkler/vmm/jail"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// open returns a pool whose budget holds that many idle sandboxes, or the default for 0.
func open(t *testing.T, room int64, config pool.Config) *pool.Pool {
	backend := sandboxtest.Backend(t)
	config.Budget = room * backend.Isolation().Footprint
	p := pool.New(backend, config)
	t.Cleanup(p.Close)
	return p
}

func take(t *testing.T, p *pool.Pool, r pool.Request) *pool.Lease {
	t.Helper()
	lease, err := p.Take(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	return lease
}

func until(t *testing.T, p *pool.Pool, what string, done func(pool.Stats) bool) {
	t.Helper()
	sandboxtest.Eventually(t, what, func() bool { return done(p.Stats()) })
}

func TestASandboxIsUsedOnceAndReplacedInTheBackground(t *testing.T) {
	p := open(t, 0, pool.Config{Warm: 1})
	for range 3 {
		until(t, p, "one is ready", func(s pool.Stats) bool { return s.Ready == 1 })
		lease := take(t, p, pool.Request{})
		if _, err := lease.ReadFile(t.Context(), "/work/mark", 0); !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("an earlier user's file: got %v, want fs.ErrNotExist", err)
		}
		if err := lease.WriteFiles(t.Context(), []vmm.File{{Path: "/work/mark"}}); err != nil {
			t.Fatal(err)
		}
		lease.Release()
		lease.Release()
		<-lease.Done()
	}
}

func TestThePoolGrowsWithDemandAndShrinksWhenIdle(t *testing.T) {
	var clock sandboxtest.Clock
	p := open(t, 0, pool.Config{Warm: 1, Cores: 2, Now: clock.Now})
	sandboxtest.Eventually(t, "the pool has grown", func() bool {
		take(t, p, pool.Request{}).Release()
		stats := p.Stats()
		return stats.Ready+stats.Starting >= 2
	})
	until(t, p, "the extra ones are ready", func(s pool.Stats) bool { return s.Ready >= 2 && s.Starting == 0 })
	clock.Advance(time.Hour)
	until(t, p, "it has shrunk", func(s pool.Stats) bool { return s.Ready == 1 })
}

func TestPastTheBudgetCallersWaitTheirTurn(t *testing.T) {
	p := open(t, 1, pool.Config{Warm: 4})
	held := take(t, p, pool.Request{Owner: "flood", Priority: pool.Batch})
	served := make(chan string, 3)
	for i, r := range []pool.Request{{Owner: "flood", Priority: pool.Batch}, {Owner: "other", Priority: pool.Batch}, {Owner: "runner"}} {
		go func() {
			lease, err := p.Take(t.Context(), r)
			if err != nil {
				served <- err.Error()
				return
			}
			served <- r.Owner
			lease.Release()
		}()
		until(t, p, "it waits", func(s pool.Stats) bool { return s.Waiting == i+1 })
	}
	if s := p.Stats(); s.Ready+s.Starting != 0 || s.Memory > s.Budget {
		t.Errorf("got %+v, want nothing started past the budget", s)
	}
	held.Release()
	if got, want := [3]string{<-served, <-served, <-served}, [3]string{"runner", "other", "flood"}; got != want {
		t.Errorf("got the order %v, want %v", got, want)
	}
}

func TestTheWaitIsBoundedAndOneOwnerCannotTakeAll(t *testing.T) {
	p := open(t, 0, pool.Config{Warm: 3, PerOwner: 1, MaxWait: 50 * time.Millisecond})
	until(t, p, "it is full", func(s pool.Stats) bool { return s.Ready == 3 })
	take(t, p, pool.Request{Owner: "a"})
	if _, err := p.Take(t.Context(), pool.Request{Owner: "a"}); !errors.Is(err, pool.ErrBusy) {
		t.Errorf("got %v, want ErrBusy", err)
	}
	take(t, p, pool.Request{Owner: "a", Session: true})
	take(t, p, pool.Request{Owner: "b"})
	if s := p.Stats(); s.Waiting != 0 || s.InUse != 3 {
		t.Errorf("got %+v, want 3 in use and none waiting", s)
	}
}

func TestMemoryInUseCountsAgainstTheBudget(t *testing.T) {
	p := open(t, 4, pool.Config{Warm: 2})
	lease := take(t, p, pool.Request{})
	hog := vmm.Command{Args: []string{"python3", "-c", "kept = b'x' * 90000000; input()"}, Input: vmm.Typed}
	if _, err := lease.Start(t.Context(), hog); err != nil {
		t.Fatal(err)
	}
	<-p.Short()
	if s := p.Stats(); s.Ready != 0 {
		t.Errorf("got %+v, want the ready sandboxes given up first", s)
	}
	lease.Release()
	until(t, p, "it has refilled", func(s pool.Stats) bool { return s.Ready >= 2 })
}

func TestCoresAreHeldOneAtATime(t *testing.T) {
	p := open(t, 0, pool.Config{Cores: 1})
	first, second := take(t, p, pool.Request{Owner: "a"}), take(t, p, pool.Request{Owner: "b"})
	done, err := first.Core(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := second.Core(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("with the core taken, got %v, want context.Canceled", err)
	}
	done()
	done()
	if _, err := second.Core(t.Context()); err != nil || p.Stats().BusyCores != 1 {
		t.Errorf("got %v and %+v, want the one core", err, p.Stats())
	}
}

func TestAFailedStartTellsTheCallerWhyAndThePoolRecovers(t *testing.T) {
	agent := filepath.Join(t.TempDir(), "agent")
	link := func() {
		if err := os.Symlink(sandboxtest.Agent(t), agent); err != nil {
			t.Fatal(err)
		}
	}
	link()
	backend, err := jail.New(jail.Config{Agent: agent})
	if err != nil {
		t.Fatal(err)
	}
	defer backend.Close()
	p := pool.New(backend, pool.Config{})
	defer p.Close()
	_ = os.Remove(agent)
	if _, err := p.Take(t.Context(), pool.Request{}); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want the missing agent named", err)
	}
	link()
	take(t, p, pool.Request{})
}

func TestCloseEndsSandboxesInUse(t *testing.T) {
	p := open(t, 0, pool.Config{Warm: 2})
	lease := take(t, p, pool.Request{})
	p.Close()
	<-lease.Done()
	lease.Release()
	if _, err := p.Take(t.Context(), pool.Request{}); !errors.Is(err, pool.ErrClosed) || p.Stats().Memory != 0 {
		t.Errorf("got %v and %+v, want ErrClosed and no memory in use", err, p.Stats())
	}
}

func TestAFloodLeavesOthersTheirShareOfTheCores(t *testing.T) {
	p := open(t, 0, pool.Config{Cores: 2})
	victim := take(t, p, pool.Request{Owner: "victim", Priority: pool.Batch})
	for range 3 {
		lease := take(t, p, pool.Request{Owner: "flood", Priority: pool.Check})
		go func() { _, _ = lease.Core(t.Context()) }()
	}
	until(t, p, "the flood has asked", func(s pool.Stats) bool { return s.BusyCores+s.Waiting == 3 })
	if s := p.Stats(); s.BusyCores != 1 {
		t.Errorf("got %+v, want one core left for the other owner", s)
	}
	victim.Release()
	if s := p.Stats(); s.BusyCores != 2 {
		t.Errorf("got %+v, want both cores for the only owner", s)
	}
}

func TestACalmTurnLeavesHalfOfTheCoresFree(t *testing.T) {
	p := open(t, 0, pool.Config{Cores: 4})
	turns := make(chan func())
	ask := func(owner string, calm bool) {
		lease := take(t, p, pool.Request{Owner: owner, Priority: pool.Batch})
		wait := func() error {
			done, err := lease.Core(t.Context())
			if err == nil {
				turns <- done
			}
			return err
		}
		if calm {
			go func() { _ = lease.Calmly(wait) }()
		} else {
			go func() { _ = wait() }()
		}
	}
	holds := func(when string, busy, waiting int) {
		t.Helper()
		until(t, p, "all have asked", func(s pool.Stats) bool { return s.BusyCores+s.Waiting == busy+waiting })
		if s := p.Stats(); s.BusyCores != busy {
			t.Fatalf("%s: got %d busy cores, want %d", when, s.BusyCores, busy)
		}
	}
	ask("a", false)
	ask("b", false)
	first, second := <-turns, <-turns
	ask("calm", true)
	holds("beside two others", 2, 1)
	ask("c", false)
	holds("behind one who waits for calm", 2, 2)
	first()
	calm := <-turns
	holds("during the calm turn", 2, 1)
	ask("d", false)
	holds("with one more in line", 2, 2)
	calm()
	holds("afterwards", 3, 0)
	second()
	(<-turns)()
	(<-turns)()
}

func TestAfterACalmTurnTheOthersHaveAsLong(t *testing.T) {
	var clock sandboxtest.Clock
	p := open(t, 0, pool.Config{Cores: 2, Now: clock.Now})
	slow := take(t, p, pool.Request{Owner: "slow", Priority: pool.Batch})
	other := take(t, p, pool.Request{Owner: "other", Priority: pool.Batch})
	ended := make(chan error, 1)
	go func() {
		ended <- slow.Calmly(func() error {
			done, err := slow.Core(t.Context())
			if err == nil {
				clock.Advance(5 * time.Second)
				done()
				_, err = slow.Core(t.Context())
			}
			return err
		})
	}()
	until(t, p, "the second calm turn waits", func(s pool.Stats) bool { return s.Waiting == 1 })
	clock.Advance(4 * time.Second)
	done, err := other.Core(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if done(); p.Stats().BusyCores != 0 {
		t.Errorf("after 4 of 5 seconds: got %+v, want no calm turn", p.Stats())
	}
	clock.Advance(time.Second)
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
}

// The clock stands still after the first turn, so a pause would never end.
func TestThereIsNoPauseWhileAllWaitForCalm(t *testing.T) {
	var clock sandboxtest.Clock
	p := open(t, 0, pool.Config{Cores: 2, Now: clock.Now})
	first := take(t, p, pool.Request{Owner: "first", Priority: pool.Batch})
	second := take(t, p, pool.Request{Owner: "second", Priority: pool.Batch})
	ended := make(chan error, 1)
	err := first.Calmly(func() error {
		done, err := first.Core(t.Context())
		if err != nil {
			return err
		}
		go func() {
			ended <- second.Calmly(func() error { _, err := second.Core(t.Context()); return err })
		}()
		until(t, p, "the second waits", func(s pool.Stats) bool { return s.Waiting == 1 })
		clock.Advance(5 * time.Second)
		if done(); p.Stats().BusyCores != 1 {
			t.Fatalf("got %+v, want the second's turn at once", p.Stats())
		}
		return <-ended
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOneOwnersMemoryCannotShutOthersOut(t *testing.T) {
	p := open(t, 4, pool.Config{})
	lease := take(t, p, pool.Request{Owner: "hog", Session: true})
	hog := vmm.Command{Args: []string{"python3", "-c", "kept = b'x' * 90000000; input()"}, Input: vmm.Typed}
	if _, err := lease.Start(t.Context(), hog); err != nil {
		t.Fatal(err)
	}
	until(t, p, "the budget is used up", func(s pool.Stats) bool { return s.Memory > s.Budget })
	take(t, p, pool.Request{Owner: "other", Priority: pool.Batch})
	<-lease.Done()
}
