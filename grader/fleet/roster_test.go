package fleet

import (
	"fmt"
	"log/slog"
	"math"
	"slices"
	"strings"
	"testing"
)

func bareFleet() *Fleet {
	return &Fleet{members: map[string]*member{}, config: Config{Log: slog.New(slog.DiscardHandler)}}
}

func TestWorkersThatHaveGoneKeepNoNewOneOut(t *testing.T) {
	f := bareFleet()
	for i := range MaxWorkers {
		f.note(report{ID: fmt.Sprint(i), Name: fmt.Sprint("host-", i), Stopped: i == 7})
	}
	if got := f.note(report{ID: "new", Name: "new"}); got.Objection != "" || f.members["7"] != nil || len(f.members) != MaxWorkers {
		t.Errorf("got %+v with %d workers, want it in the place of the one that stopped", got, len(f.members))
	}
	if got := f.note(report{ID: "newer", Name: "newer"}); got.Objection == "" {
		t.Error("got a place for a worker past the limit")
	}
}

func TestWhatAWorkerSaysOfItselfIsBounded(t *testing.T) {
	f, long := bareFleet(), strings.Repeat("x", maxReason+1)
	f.note(report{ID: "a", Name: "a", Load: Load{Slots: MaxSlots + 1, Budget: math.MaxInt64}, Weaknesses: slices.Repeat([]string{long}, maxWeaknesses+1)})
	f.note(report{ID: "b", Name: "b", Load: Load{Slots: -5000, Budget: math.MaxInt64}})
	f.note(report{ID: "c", Name: "c", Fault: "first\n\tsecond\x1b[2J"})
	if f.Room() != MaxSlots || f.Budget() <= 0 {
		t.Errorf("got room for %d and a budget of %d, want %d and no overflow", f.Room(), f.Budget(), MaxSlots)
	}
	list := f.Workers()
	if got := list[0].Weaknesses; len(got) != maxWeaknesses || len(got[0]) != maxReason {
		t.Errorf("got the weaknesses %q, want %d of %d characters", got, maxWeaknesses, maxReason)
	}
	if got, want := list[2].Reason, "first second [2J"; got != want {
		t.Errorf("got the reason %q, want %q", got, want)
	}
	for _, kind := range []string{failedKind, unableKind} {
		if err := (outcome{Kind: kind, Error: long}).err("a"); strings.Contains(err.Error(), long) {
			t.Errorf("%s: got the whole of a long error", kind)
		}
	}
}
