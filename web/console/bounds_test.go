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
