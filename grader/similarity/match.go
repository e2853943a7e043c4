package similarity

import (
	"cmp"
	"slices"
)

// maxAlike bounds the places at which one statement is tried, and so the work for
// a program that repeats a line thousands of times.
const maxAlike = 50

// maxRun is the most statements that one match marks.
const maxRun = 2000

// Span is some lines of a file, counted from 1. File indexes Submission.Files.
type Span struct{ File, First, Last int }

// Match is a run of statements that two submissions have, but for names and texts.
type Match struct{ A, B Span }

// Matches returns what submissions a and b have in common, in a's order. Longer runs
// are paired first, each statement at most once. A run of given code alone is left out.
func (c *Class) Matches(a, b int) []Match {
	left, right := c.members[a].lines, c.members[b].lines
	type run struct{ i, j, size int }
	places := map[uint64][]int{}
	for j, l := range right {
		if len(places[l.shape]) < maxAlike {
			places[l.shape] = append(places[l.shape], j)
		}
	}
	alike := func(i, j, from, to int) bool {
		return min(i, j) >= 0 && i < len(left) && j < len(right) &&
			left[i].shape == right[j].shape && left[i].File == left[from].File && right[j].File == right[to].File
	}
	var runs []run
	for i, l := range left {
		for _, j := range places[l.shape] {
			// A run is found from its first statement alone.
			if alike(i-1, j-1, i, j) {
				continue
			}
			r := run{i, j, 1}
			for r.size < maxRun && alike(i+r.size, j+r.size, i, j) {
				r.size++
			}
			runs = append(runs, r)
		}
	}
	slices.SortStableFunc(runs, func(p, q run) int { return q.size - p.size })

	var matches []Match
	takenLeft, takenRight := make([]bool, len(left)), make([]bool, len(right))
	for _, r := range runs {
		// What longer runs have left of this one may be in pieces.
		for start := 0; start < r.size; start++ {
			end, own := start, false
			for ; end < r.size && !takenLeft[r.i+end] && !takenRight[r.j+end]; end++ {
				takenLeft[r.i+end], takenRight[r.j+end] = true, true
				own = own || !c.given[left[r.i+end].shape]
			}
			if own {
				matches = append(matches, Match{cover(left[r.i+start : r.i+end]), cover(right[r.j+start : r.j+end])})
			}
			start = end
		}
	}
	slices.SortStableFunc(matches, func(p, q Match) int { return cmp.Or(p.A.File-q.A.File, p.A.First-q.A.First) })
	return matches
}

func cover(lines []line) Span { return Span{lines[0].File, lines[0].First, lines[len(lines)-1].Last} }
