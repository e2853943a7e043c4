package live

import (
	"strings"
	"testing"
)

func TestOthersSeeOnlyTheEndOfTheOutput(t *testing.T) {
	last := strings.Repeat("x", 8<<10)
	for _, output := range []string{last, "y" + last} {
		if got := (&Console{output: []byte(output)}).state(shownOutput).Output; got != last {
			t.Errorf("got %d bytes of %d, want the last 8 KB", len(got), len(output))
		}
	}
}
