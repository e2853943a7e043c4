package console

import (
	"fmt"
	"strings"
	"testing"
)

func TestOnlySoMuchInputWaitsForAProgram(t *testing.T) {
	var r run
	if err := r.press(request{Content: strings.Repeat("x", 1<<20)}); err != nil {
		t.Fatal(err)
	}
	if err := r.press(request{Content: "x"}); !strings.Contains(fmt.Sprint(err), "1024 KB") || len(r.early) != 1 {
		t.Errorf("got %v with %d messages waiting, want the limit named and the first kept", err, len(r.early))
	}
}

func TestATerminalKeepsItsLastMegabyte(t *testing.T) {
	b := newBacklog()
	for range 1280 + 1 {
		if err := b.add(t.Context(), strings.Repeat("x", 1023)+"\n"); err != nil {
			t.Fatal(err)
		}
		b.shown = b.end()
	}
	// It is cut back once it is a quarter over, at the end of a line.
	if len(b.text) != 1<<20-1024 || b.end() != 1281<<10 {
		t.Errorf("got %d bytes that end at %d, want the last megabyte", len(b.text), b.end())
	}
}
