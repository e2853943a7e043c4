package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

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
	for _, hint := range r.Hints {
		fmt.Fprintf(&out, "  Hint: %s\n", hint)
	}
	return out.String()
}

// describeTests lists the tests that failed, with whatever r holds of them,
// and also those that passed if all is set.
func describeTests(r grader.Result, all bool) string {
	var out strings.Builder
	for _, t := range r.Tests {
		if t.Verdict == grader.CompileError {
			writeBlock(&out, "  compile error", r.CompileOutput)
			writeAdvice(&out, "Likely cause", r.Cause)
			break
		}
		if t.Verdict == grader.Passed && !all {
			continue
		}
		name, output := printable(t.Name), cmp.Or(t.Transcript, t.ActualOutput)
		if t.Hidden {
			name, output = name+" (hidden)", t.Transcript
		}
		fmt.Fprintf(&out, "  %-14s %s\n", strings.ReplaceAll(string(t.Verdict), "_", " "), name)
		if t.Verdict == grader.Passed {
			continue
		}
		if t.Message != "" {
			fmt.Fprintf(&out, "    %s\n", t.Message)
		}
		writeBlock(&out, "    input", t.Input)
		writeBlock(&out, "    expected", t.ExpectedOutput)
		writeBlock(&out, "    output", output)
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
