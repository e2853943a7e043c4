package pattern

import (
	"errors"
	"strings"
	"testing"
	"time"
)

func TestAPatternThatBacktracksMatchesNoLongText(t *testing.T) {
	p, err := Compile(`(?=x)x*`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for size, want := range map[int]bool{256 << 10: true, 256<<10 + 1: false} {
		if got, err := p.Match(strings.Repeat("x", size)); got != want || err != nil {
			t.Errorf("got %v and %v for %d bytes, want %v", got, err, size, want)
		}
	}
}

func TestAPatternThatBacktracksTooLongIsGivenUp(t *testing.T) {
	p, err := Compile(`(?=x)(x+x+)+y`, Options{})
	if err != nil || p.backtracking.MatchTimeout != 2*time.Second {
		t.Fatalf("got %+v and %v, want a pattern that has 2 seconds", p, err)
	}
	p.backtracking.MatchTimeout = time.Millisecond
	if _, err := p.Match(strings.Repeat("x", 100)); !errors.Is(err, ErrTooSlow) {
		t.Errorf("got %v, want %v", err, ErrTooSlow)
	}
}
