package comment

import (
	"slices"
	"strings"
	"testing"
)

func TestLinesAreNumberedAsInTheEditor(t *testing.T) {
	for content, want := range map[string][]string{
		"":             {""},
		"a":            {"a"},
		"a\n":          {"a"},
		"a\n\n":        {"a", ""},
		"a\r\nb\rc\nd": {"a", "b", "c", "d"},
	} {
		if got, rest := Lines(content); !slices.Equal(got, want) || rest != "" {
			t.Errorf("%q: got %q and %q, want %q alone", content, got, rest, want)
		}
	}
	if got, rest := Lines(strings.Repeat("\n", maxLine) + "y\nz\n"); len(got) != maxLine || rest != "y\nz" {
		t.Errorf("got %d lines and %q, want %d and the two after them", len(got), rest, maxLine)
	}
}
