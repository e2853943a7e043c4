package session

import (
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

func TestASessionKeepsItsStandbysUntilItIsIdle(t *testing.T) {
	var clock sandboxtest.Clock
	p := pool.New(sandboxtest.Backend(t), pool.Config{})
	defer p.Close()
	table := New(p, Config{Now: clock.Now})
	defer table.Close()
	u := use(t, table, "a", true)
	// AwaitWarm tells of a standby that failed for as long as the sandbox lists it.
	listed := func() bool { return u.AwaitWarm(t.Context(), "") != nil }
	u.KeepWarm(vmm.Standby{Args: []string{"false"}}.Warmth())
	u.Done()
	sandboxtest.Eventually(t, "the standby is there", listed)
	if clock.Advance(time.Minute); table.cool(false) {
		t.Error("it was given up after a minute")
	}
	clock.Advance(5 * time.Minute)
	sandboxtest.Eventually(t, "it has gone", func() bool { return !listed() })
	use(t, table, "a", false)
}
