package mistake

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sparkler/grader"
)

// maxQuoted is the most characters quoted from a line of output, and maxLead how
// many of them come before the first that differs.
const maxQuoted, maxLead = 40, 24

// printed returns a test's output as it was compared. That has the typed lines
// in it if the first of them happens to be the expected one, and then they go.
func printed(t grader.TestResult) string {
	output := t.ActualOutput
	if t.Hidden {
		output = t.HiddenOutput
	}
	shown, typed := lines(output), lines(t.Input)
	// Where a prompt comes first, the test's author wrote down the whole dialogue.
	if !t.Echoed || len(shown) == 0 || len(typed) == 0 || shown[0] != typed[0] {
		return output
	}
	var kept []string
	for _, line := range shown {
		if len(typed) > 0 && strings.HasSuffix(line, typed[0]) {
			typed = typed[1:]
		} else {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}

// lines splits output as the grader compares it.
func lines(output string) (all []string) {
	for line := range strings.Lines(strings.TrimSpace(output)) {
		all = append(all, strings.TrimRight(line, " \t\r\n\v\f"))
	}
	return all
}

// difference says where output first goes wrong, to follow "Test 3". identity is
// the same for outputs that go wrong in that same way.
func difference(output, expected string) (says, identity string) {
	got, want := lines(output), lines(expected)
	at := 0
	for at < len(got) && at < len(want) && got[at] == want[at] {
		at++
	}
	switch {
	case slices.Equal(got, want):
		// The difference lies in a part that was too long to keep.
		return "prints something else", "unknown"
	case len(got) == 0:
		return "prints nothing", "nothing"
	case at == len(got):
		return fmt.Sprintf("stops after line %d, before %s", at, quote(want[at], 0)), fmt.Sprint("short ", at)
	case at == len(want):
		return fmt.Sprintf("prints an extra line, %s", quote(got[at], 0)), "extra " + got[at]
	}
	same := 0
	for a, b := []rune(got[at]), []rune(want[at]); same < len(a) && same < len(b) && a[same] == b[same]; {
		same++
	}
	place := ""
	if len(got) > 1 || len(want) > 1 {
		place = fmt.Sprintf(" on line %d", at+1)
	}
	return fmt.Sprintf("prints %s%s, not %s", quote(got[at], same), place, quote(want[at], same)), fmt.Sprint(at, " ", got[at])
}

var bareNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// quote shows the part of a line around the character at from.
func quote(line string, from int) string {
	if line == "" {
		return "an empty line"
	}
	if from > maxQuoted-2 {
		line = gap + string([]rune(line)[from-maxLead:])
	}
	if line = clip(line, maxQuoted); bareNumber.MatchString(line) {
		return line
	}
	return "“" + line + "”"
}
