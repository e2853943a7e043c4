package template

import (
	"slices"
	"testing"
)

func TestAClassesBuildGoesAheadOfKeysAndOwnersTakeTurns(t *testing.T) {
	// Small letters are keys, and capitals courses.
	owners := map[rune]Owner{'a': {key: 1}, 'b': {key: 2}, 'C': {course: 1}, 'D': {course: 2}}
	for asked, want := range map[string]string{"aaab": "abaa", "aaabb": "ababa", "aabC": "aCba", "aCCCDa": "aCDCCa", "CCa": "CCa"} {
		var line []*ticket
		for _, letter := range asked {
			line = slices.Insert(line, placeFor(owners[letter], line), &ticket{owner: owners[letter], build: int64(letter)})
		}
		got := ""
		for _, waiting := range line {
			got += string(rune(waiting.build))
		}
		if got != want {
			t.Errorf("got %s for %s, want %s", got, asked, want)
		}
	}
}
