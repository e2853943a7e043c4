package pool_test

import (
	"strconv"
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

func TestAKindIsStockedOnDemandAndForgottenWhenIdle(t *testing.T) {
	var clock sandboxtest.Clock
	p := open(t, 0, pool.Config{Warm: 1, Now: clock.Now})
	request := pool.Request{Spec: vmm.Spec{Warm: sandboxtest.Standby}}
	for range 2 {
		if stats := p.Stats(); stats.Warm > 0 {
			t.Fatalf("before the second request: got %+v", stats)
		}
		lease := take(t, p, request)
		if sandboxtest.IsWarm(t, lease.Sandbox) {
			t.Fatal("a standby came from nowhere")
		}
		lease.Release()
	}
	until(t, p, "the kind is stocked", func(s pool.Stats) bool { return s.Warm > 0 })
	if sandboxtest.IsWarm(t, take(t, p, pool.Request{}).Sandbox) {
		t.Error("a plain request used up a warm sandbox")
	}
	if !sandboxtest.IsWarm(t, take(t, p, request).Sandbox) {
		t.Error("the stocked sandbox has no standby")
	}
	until(t, p, "it is stocked again", func(s pool.Stats) bool { return s.Warm > 0 && s.Starting == 0 })
	clock.Advance(time.Hour)
	until(t, p, "it is forgotten", func(s pool.Stats) bool { return s.Warm == 0 })
}

func TestNoRequestWaitsForAStandby(t *testing.T) {
	p := open(t, 0, pool.Config{Warm: 1, Cores: 1, MaxWait: vmm.Scale(20 * time.Second)})
	never := vmm.Standby{Args: []string{"cat"}}.Warmth()
	for range 5 {
		take(t, p, pool.Request{Spec: vmm.Spec{Warm: never}}).Release()
	}
}

func TestStandbysGiveWayWhenMemoryIsShort(t *testing.T) {
	const room = 66
	p := open(t, room, pool.Config{Warm: 1})
	request := pool.Request{Spec: vmm.Spec{Warm: sandboxtest.Standby}}
	take(t, p, request).Release()
	large := take(t, p, request)
	until(t, p, "the kind is stocked", func(s pool.Stats) bool { return s.Warm > 0 && s.Starting == 0 })
	size := p.Stats().Budget * 3 / 4
	if size > 400*vmm.MB {
		t.Skipf("SKIPPED: this back end's sandboxes are too large to fill %d of", room)
	}
	hog := vmm.Command{Args: []string{"python3", "-c", "import sys; x = b'x' * int(sys.argv[1]); input()", strconv.FormatInt(size, 10)}}
	hog.Input, hog.Limits.Memory = vmm.Typed, size+50*vmm.MB
	if _, err := large.Start(t.Context(), hog); err != nil {
		t.Fatal(err)
	}
	until(t, p, "the stock is given up", func(s pool.Stats) bool { return s.Warm == 0 })
}
