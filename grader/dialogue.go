package grader

import (
	"regexp"
	"strings"

	"sparkler/exercises"
)

// Input beyond these bounds was not written to be typed.
const (
	maxTypedLines = 500
	maxTypedBytes = 32 << 10
)

func couldBeTyped(input string) bool {
	return len(input) <= maxTypedBytes && strings.Count(input, "\n") <= maxTypedLines
}

// couldBeTypedByWord reports whether some line has several words, and all are few enough.
func couldBeTypedByWord(input string) bool {
	words, lines := 0, 0
	for line := range strings.Lines(input) {
		words, lines = words+max(len(strings.Fields(line)), 1), lines+1
	}
	return words > lines && words <= maxTypedLines
}

// dialogue is a program's output with the points at which it waited for input.
type dialogue struct {
	output strings.Builder
	waits  []wait
}

type wait struct {
	at    int    // how much had been printed
	typed string // empty at the end of input
}

// echo records the lines that a paced program is given.
type echo struct{ *dialogue }

func (e echo) Write(line []byte) (int, error) {
	// The guest is not trusted to echo only what it was sent.
	if len(e.waits) <= maxTypedLines {
		e.waits = append(e.waits, wait{at: e.output.Len(), typed: string(line[:min(len(line), maxTypedBytes)])})
	}
	return len(line), nil
}

// rewrite returns the output with the unfinished line before each wait, which
// may be empty, put through replace.
func (d *dialogue) rewrite(replace func(unfinished string, w wait) string) string {
	var out strings.Builder
	all, from := d.output.String(), 0
	for _, w := range d.waits {
		start := from + strings.LastIndexByte(all[from:w.at], '\n') + 1
		out.WriteString(all[from:start])
		out.WriteString(replace(all[start:w.at], w))
		from = w.at
	}
	return out.String() + all[from:]
}

func (d *dialogue) transcript() string {
	return d.rewrite(func(unfinished string, w wait) string { return unfinished + w.typed })
}

var (
	onlyNumbers = regexp.MustCompile(`^[\s,\[]*([-+]?\d+(\.\d+)?[\s,;\]]*)+$`)
	asks        = regexp.MustCompile(`[?:>=？：]\s*$`)
)

// withoutPrompts drops every unfinished line but bare numbers, which are
// answers. keepLast also keeps the one before the end of input.
func (d *dialogue) withoutPrompts(keepLast bool) string {
	return d.rewrite(func(unfinished string, w wait) string {
		if onlyNumbers.MatchString(unfinished) || keepLast && w.typed == "" {
			return unfinished
		}
		return ""
	})
}

// withoutQuestions is for a program that both prompts and answers on
// unfinished lines. It drops only what was printed before any input, what
// reads as a question, and later repeats of those.
func (d *dialogue) withoutQuestions() string {
	var questions []string
	first := true
	return d.rewrite(func(unfinished string, _ wait) string {
		isQuestion := first && !onlyNumbers.MatchString(unfinished) || asks.MatchString(unfinished)
		first = false
		answer := unfinished
		for _, question := range questions {
			if rest, ok := strings.CutSuffix(unfinished, question); ok && len(rest) < len(answer) {
				answer = rest
			}
		}
		if answer == unfinished && isQuestion && unfinished != "" {
			questions = append(questions, unfinished)
			return ""
		}
		return answer
	})
}

// readings lists the ways in which an author may have written down this
// dialogue. Each treats the whole output by one rule: choosing line by line
// would let a program print anything and pass with the lines that fit.
func (d *dialogue) readings(prompts exercises.Prompts) []string {
	if len(d.waits) == 0 || prompts == exercises.PromptsExact {
		return []string{d.output.String()}
	}
	return []string{
		d.withoutQuestions(), d.withoutPrompts(false), d.withoutPrompts(true),
		d.output.String(),
		d.rewrite(func(unfinished string, _ wait) string { return endLine(unfinished) }),
	}
}

// echoedReadings adds the reading that has the typed lines in it. A program that
// printed nothing gets none, or reading would pass for printing what was read.
func (d *dialogue) echoedReadings(prompts exercises.Prompts) []string {
	readings := d.readings(prompts)
	if len(readings) > 1 && strings.TrimSpace(d.output.String()) != "" {
		return append(readings, d.transcript())
	}
	return readings
}

// closest returns the reading that matches expected, or else the one that
// follows it furthest.
func closest(readings []string, expected string) (output string, matches bool) {
	want, furthest := normal(expected), -1
	for _, reading := range readings {
		got := normal(reading)
		if got == want {
			return reading, true
		}
		// Whole words only: a typed 9 does not resemble an expected 99.
		same := strings.LastIndexAny(want[:sharedPrefix(got, want)], " \n") + 1
		if same > furthest {
			output, furthest = reading, same
		}
	}
	return output, false
}

func sharedPrefix(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
