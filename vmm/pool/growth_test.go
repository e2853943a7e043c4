package pool

import (
	"testing"
	"time"

	"sparkler/vmm"
)

func TestDemandKeepsOnlySoManyMoreReady(t *testing.T) {
	s := &shelf{want: 4, floor: 4}
	p := &Pool{config: Config{Warm: 4, Now: time.Now}, shelves: map[vmm.Spec]*shelf{{}: s}}
	for range 33 {
		p.noteDemand(vmm.Spec{})
	}
	if s.want != 4+32 {
		t.Errorf("got %d to keep ready after 33 callers found none, want 36", s.want)
	}
}
