package session

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// open returns a table over a pool with room for three idle sandboxes.
func open(t *testing.T) (*Table, *sandboxtest.Clock) {
	backend := sandboxtest.Backend(t)
	p := pool.New(backend, pool.Config{Budget: 3 * backend.Isolation().Footprint})
	t.Cleanup(p.Close)
	clock := &sandboxtest.Clock{}
	table := New(p, Config{Now: clock.Now})
	t.Cleanup(table.Close)
	return table, clock
}

func use(t *testing.T, table *Table, name string, wantFresh bool) *Use {
	t.Helper()
	u, err := table.Use(t.Context(), name, pool.Request{Owner: name})
	if err != nil {
		t.Fatal(err)
	}
	if u.Fresh != wantFresh {
		t.Errorf("session %s: got Fresh=%v, want %v", name, u.Fresh, wantFresh)
	}
	return u
}

func TestANameKeepsItsSandboxUntilThatDies(t *testing.T) {
	table, _ := open(t)
	first := use(t, table, "a", true)
	first.Done()
	if again, other := use(t, table, "a", false), use(t, table, "b", true); again.Sandbox != first.Sandbox || other.Sandbox == first.Sandbox {
		t.Error("got sandboxes mixed up, want one for each name")
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}
	use(t, table, "a", true)
}

func TestFirstUsesAtOnceShareOneSandbox(t *testing.T) {
	table, _ := open(t)
	var fresh atomic.Int32
	var users sync.WaitGroup
	for range 8 {
		users.Go(func() {
			if u, err := table.Use(t.Context(), "a", pool.Request{}); err != nil {
				t.Error(err)
			} else if u.Fresh {
				fresh.Add(1)
			}
		})
	}
	users.Wait()
	if got := table.pool.Stats().InUse; got != 1 || fresh.Load() != 1 {
		t.Errorf("got %d sandboxes and %d fresh uses, want 1 and 1", got, fresh.Load())
	}
}

func TestOnlyUnusedSessionsExpire(t *testing.T) {
	table, clock := open(t)
	idle := use(t, table, "idle", true)
	idle.Done()
	use(t, table, "busy", true)
	clock.Advance(time.Hour)
	<-idle.Sandbox.Done()
	use(t, table, "busy", false)
	use(t, table, "idle", true)
}

func TestWhenMemoryIsShortTheLongestUnusedGoes(t *testing.T) {
	table, clock := open(t)
	use(t, table, "busy", true)
	for _, name := range []string{"older", "newer"} {
		clock.Advance(time.Second)
		use(t, table, name, true).Done()
	}
	use(t, table, "latecomer", true)
	use(t, table, "busy", false)
	use(t, table, "newer", false)
	if got := table.Len(); got != 3 {
		t.Errorf("got %d sessions, want 3", got)
	}
}
