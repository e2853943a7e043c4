package grader_test

import (
	"slices"
	"strings"
	"testing"

	"sparkler/grader"
)

func TestSequencesWithDataAreDroppedHoweverTheyAreSplit(t *testing.T) {
	const printed, want = "a\x1b]7770;data\ab\x1b[31mc\x1b]8;;link\x1b\\d\x1b]0;cut\x1b[0me", "ab\x1b[31mcd\x1b[0me"
	for size := 1; size <= len(printed); size++ {
		var got strings.Builder
		w := grader.WithoutSequences(&got)
		for piece := range slices.Chunk([]byte(printed), size) {
			_, _ = w.Write(piece)
		}
		if got.String() != want {
			t.Fatalf("in pieces of %d: got %q, want %q", size, got.String(), want)
		}
	}
}
