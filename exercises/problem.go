package exercises

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Problem is one thing that an author must mend.
type Problem struct {
	File string `json:"file"`
	// Line counts from 1, and is 0 for a problem with the file as a whole.
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// Problems is the error that loading returns.
type Problems []Problem

// Error gives one problem a line, as "file:line: message".
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.place() + ": " + p.Message
	}
	return strings.Join(lines, "\n")
}

func (p Problem) place() string {
	place := p.File
	// A file's name may hold a line break or a terminal's control codes.
	if strings.ContainsFunc(place, func(c rune) bool { return !strconv.IsGraphic(c) }) {
		place = strconv.Quote(place)
	}
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	return place
}

// tidy puts the problems in reading order and keeps a readable number of them.
func (ps Problems) tidy() Problems {
	slices.SortStableFunc(ps, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	ps = slices.Compact(ps)
	if rest := len(ps) - maxProblems; rest > 1 {
		ps = append(ps[:maxProblems], Problem{File: ps[maxProblems].File, Message: fmt.Sprintf("and %d more problems", rest)})
	}
	return ps
}

// quote shows a user's text in a message, cut short if it is long.
func quote(s string) string {
	const longest = 60
	short := fmt.Sprintf("%.*s", longest, s)
	if len(short) < len(s) {
		short += "…"
	}
	return strconv.Quote(short)
}

// nearest returns the choice that is least remote from word.
func nearest(word string, choices []string) string {
	return slices.MinFunc(choices, func(a, b string) int { return cmp.Compare(remoteness(word, a), remoteness(word, b)) })
}

// remoteness is the share of letters to edit to reach choice from word. It is less by 1
// for a single slip, and where one contains the other, as expected_output does output.
func remoteness(word, choice string) float64 {
	word = strings.ToLower(fmt.Sprintf("%.40s", word))
	edits := editDistance(word, choice)
	share := float64(edits) / float64(max(len(word), len(choice)))
	if edits <= 1 || len(word) >= 3 && (strings.Contains(choice, word) || strings.Contains(word, choice)) {
		return share - 1
	}
	return share
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
