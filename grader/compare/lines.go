package compare

import (
	"slices"
	"strings"

	"sparkler/exercises"
)

// maxPaired is the most lines for which every pairing is tried, where both the
// order and the numbers may differ. More are paired in sorted order alone.
const maxPaired = 200

// lines cuts a text into the units that the rule compares.
func lines(c exercises.Compare, text string) []string {
	switch {
	case c.Rule == exercises.RuleTokens && !c.AnyOrder:
		return strings.FieldsFunc(text, isSpace)
	case !c.AnyOrder:
		return slices.Collect(strings.Lines(Normal(text)))
	}
	// Any line may be the first, so none loses its indentation, and empty ones have no place.
	var all []string
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, space); c.Rule == exercises.RuleTokens {
			line = strings.Join(strings.FieldsFunc(line, isSpace), " ")
		}
		if line != "" {
			all = append(all, line)
		}
	}
	return all
}

func matchLines(c exercises.Compare, got, want []string) bool {
	if len(got) != len(want) {
		return false
	}
	if c.AnyOrder {
		order := strings.Compare
		if c.HasTolerance() {
			order = byValue
		}
		slices.SortFunc(got, order)
		slices.SortFunc(want, order)
	}
	return firstDifference(c, got, want) == len(want) || c.AnyOrder && c.HasTolerance() && len(want) <= maxPaired && pairUp(c, got, want)
}

// firstDifference returns how many units agree from the start.
func firstDifference(c exercises.Compare, got, want []string) int {
	n := 0
	for n < len(got) && n < len(want) && agree(c, got[n], want[n]) {
		n++
	}
	return n
}

// pairUp looks for a perfect matching by augmenting paths. Sorting may miss it:
// numbers that differ within the tolerance can change places.
func pairUp(c exercises.Compare, got, want []string) bool {
	fits := make([][]int, len(got))
	for g := range got {
		for w := range want {
			if agree(c, got[g], want[w]) {
				fits[g] = append(fits[g], w)
			}
		}
		if fits[g] == nil {
			return false
		}
	}
	partners := map[int]int{}
	var place func(g int, seen []bool) bool
	place = func(g int, seen []bool) bool {
		for _, w := range fits[g] {
			if seen[w] {
				continue
			}
			seen[w] = true
			if other, taken := partners[w]; !taken || place(other, seen) {
				partners[w] = g
				return true
			}
		}
		return false
	}
	for g := range got {
		if !place(g, make([]bool, len(want))) {
			return false
		}
	}
	return true
}
