package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sparkler/exercises"
	"sparkler/grader"
)

// A terminal is shown this much of each text. The JSON form has more.
const (
	maxShownLines = 12
	maxShownWidth = 200
)

func describeResult(r grader.Result) string {
	var out strings.Builder
	state := "not passed"
	if r.Passed {
		state = "passed"
	}
	fmt.Fprintf(&out, "%s: %g/100, %s (%d of %d tests, %g of %g points)\n",
		printable(r.Path), r.Score, state, r.PassedTests, r.TotalTests, r.EarnedPoints, r.TotalPoints)
	out.WriteString(describeTests(r, true))
	for _, g := range r.Groups {
		fmt.Fprintf(&out, "  Group %s: %g of %g points%s\n", printable(g.Name), g.EarnedPoints, g.Points, describeScoring(g))
	}
	for _, hint := range r.Hints {
		fmt.Fprintf(&out, "  Hint: %s\n", hint)
	}
	return out.String()
}

func describeScoring(g grader.GroupResult) string {
	if g.Needs != "" {
		return " (requires " + printable(g.Needs) + ")"
	}
	return map[exercises.Scoring]string{
		exercises.ScoreAll: " (all or nothing)", exercises.ScoreMin: " (the lowest counts)",
		exercises.ScoreMax: " (the highest counts)", exercises.ScoreAverage: " (the average counts)",
	}[g.Scoring]
}

// describeTests lists the tests that failed, with whatever r holds of them,
// and also those that passed if all is set.
func describeTests(r grader.Result, all bool) string {
	var out strings.Builder
	if r.CompileOutput != "" && slices.ContainsFunc(r.Tests, func(t grader.TestResult) bool { return t.Verdict == grader.CompileError }) {
		writeBlock(&out, "  compile error", r.CompileOutput)
		writeAdvice(&out, "Likely cause", r.Cause)
		if !slices.ContainsFunc(r.Tests, func(t grader.TestResult) bool { return t.Verdict != grader.CompileError && t.Verdict != grader.Skipped }) {
			return out.String()
		}
	}
	for _, t := range r.Tests {
		if !all && !t.Failed() && !t.Partial {
			continue
		}
		name, output := printable(t.Name), t.ActualOutput
		if t.Hidden {
			name, output = name+" (hidden)", cmp.Or(t.HiddenOutput, t.Transcript)
		}
		if t.Partial {
			name += fmt.Sprintf(" (%g of %g points)", t.EarnedPoints, t.Points)
		}
		fmt.Fprintf(&out, "  %-14s %s\n", strings.ReplaceAll(string(t.Verdict), "_", " "), name)
		if !t.Failed() && !t.Partial {
			continue
		}
		for _, sentence := range []string{t.Message, t.Comparison, t.Note} {
			for line := range strings.Lines(sentence) {
				fmt.Fprintf(&out, "    %s\n", strings.TrimSuffix(line, "\n"))
			}
		}
		if t.Search != nil {
			fmt.Fprintf(&out, "    %s\n", t.Search.Summary)
		}
		writeBlock(&out, "    checker", t.StaffMessage)
		writeBlock(&out, "    test", t.Code)
		writeBlock(&out, "    arguments", t.Arguments)
		if strings.HasPrefix(t.Message, t.Call) && strings.Contains(t.Message, t.Returned) && strings.Contains(t.Message, t.Expected) {
			// The sentence has said it all.
			t.Call, t.Expected, t.Returned = "", "", ""
		}
		writeBlock(&out, "    call", t.Call)
		writeBlock(&out, "    input", t.Input)
		writeBlock(&out, "    expected value", t.Expected)
		writeBlock(&out, "    returned", t.Returned)
		writeBlock(&out, "    expected", t.ExpectedOutput)
		writeBlock(&out, "    output", output)
		// A transcript that adds only the typed lines would repeat what is above.
		if len(strings.TrimSpace(t.Transcript)) > len(strings.TrimSpace(t.Input))+len("\n")+len(output) {
			writeBlock(&out, "    terminal", t.Transcript)
		}
		for _, f := range t.Files {
			if f.Given {
				writeBlock(&out, "    given "+f.Name, f.Content)
			} else if f.Wrong {
				writeBlock(&out, "    expected "+f.Name, f.Content)
				writeBlock(&out, "    written "+f.Name, f.Actual)
			}
		}
		writeBlock(&out, "    stderr", t.Stderr)
		writeAdvice(&out, "Likely cause", t.Cause)
		writeAdvice(&out, "Almost", t.NearMiss)
	}
	for _, line := range r.RuleFeedback() {
		fmt.Fprintf(&out, "  %s\n", line)
	}
	return out.String()
}

func writeAdvice(out *strings.Builder, label, sentence string) {
	if sentence != "" {
		fmt.Fprintf(out, "    %s: %s\n", label, sentence)
	}
}

func writeBlock(out *strings.Builder, label, text string) {
	if text == "" {
		return
	}
	fmt.Fprintf(out, "%s:\n", label)
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	for _, line := range lines[:min(len(lines), maxShownLines)] {
		if runes := []rune(line); len(runes) > maxShownWidth {
			line = string(runes[:maxShownWidth]) + "…"
		}
		fmt.Fprintf(out, "      | %s\n", line)
	}
	if more := len(lines) - maxShownLines; more > 0 {
		fmt.Fprintf(out, "      (%d more lines)\n", more)
	}
}

// printable keeps a student's file name from giving orders to the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}
