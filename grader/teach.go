package grader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
	"sparkler/grader/explain"
	"sparkler/grader/rules"
	"sparkler/grader/tokens"
)

// teach adds to a result what helps its author to mend the program, and returns
// the share of the score that the house rules leave. What it learns from a test
// stays in that test, so that a hidden one takes it along.
func (r *Result) teach(job Job) (share float64) {
	language := job.Program.Language
	var files []string
	for _, f := range job.Program.Files {
		files = append(files, f.Name)
	}
	r.CompileOutput = explain.Clean(language, r.CompileOutput)
	r.Explanation = explain.Read(language, r.CompileOutput, files)
	for i := range r.Tests {
		t := &r.Tests[i]
		t.Stderr = explain.Clean(language, t.Stderr)
		switch {
		case t.Verdict == WrongAnswer && job.comparesText(t.Name):
			if output := cmp.Or(t.HiddenOutput, t.ActualOutput); !strings.Contains(output+t.ExpectedOutput, " bytes left out …]") {
				t.NearMiss = explain.NearMiss(output, t.ExpectedOutput)
			}
		case t.Failed() && t.Verdict != CompileError:
			t.Explanation = explain.Read(language, endLine(t.Stderr)+t.Message, files)
		}
	}
	if r.BrokenRules = job.brokenRules(); len(r.BrokenRules) == 0 {
		return 1
	}
	r.RulePenalty = job.Rules.Penalty
	for _, b := range r.BrokenRules {
		if b.File != "" {
			message := "House rule: " + strings.ReplaceAll(b.Rule, "`", "")
			r.Diagnostics = append(r.Diagnostics, explain.Diagnostic{File: b.File, Line: b.Line, Column: b.Column, Severity: explain.SeverityError, Message: message})
		}
	}
	return 1 - r.RulePenalty/100
}

// comparesText reports whether a test wants the very text that it gives. Under
// any other rule, what looks like a near miss may not be what failed it.
func (j Job) comparesText(name string) bool {
	at := slices.IndexFunc(j.Tests, func(t exercises.Test) bool { return t.Name == name })
	if at < 0 || j.Tests[at].IgnoresOutput() || j.Tests[at].Unit != nil || j.Tests[at].Call != nil || j.Tests[at].Cell != nil {
		return false
	}
	if g := j.Tests[at].Generator; g != nil && g.Calls {
		return false
	}
	return j.compareOf(j.Tests[at]).Describe() == ""
}

// brokenRules judges the files that the student can change.
func (j Job) brokenRules() []rules.Breach {
	all := j.Rules.All()
	if len(all) == 0 {
		return nil
	}
	var sources []rules.Source
	for _, f := range j.Program.Files {
		given := slices.Contains(j.ReadOnly, f.Name) || slices.ContainsFunc(j.Support, func(s exercises.File) bool { return s.Name == f.Name })
		if IsSource(j.Program.Language, f.Name) && !given {
			sources = append(sources, rules.Source{Name: f.Name, Tokens: tokens.Split(j.Program.Language, f.Content)})
		}
		if notebook.Is(f.Name) && !given {
			for _, cell := range j.ownCode(f) {
				sources = append(sources, rules.Source{Name: cell.Name, Tokens: tokens.Split(j.Program.Language, cell.Content)})
			}
		}
	}
	return rules.Check(j.Program.Language, all, sources)
}

// RuleFeedback words the broken rules and what they cost, a sentence each.
func (r Result) RuleFeedback() (lines []string) {
	for _, b := range r.BrokenRules {
		place := ""
		if b.File != "" {
			place = fmt.Sprintf(" (%s, line %d)", visible(b.File), b.Line)
		}
		lines = append(lines, "House rule broken"+place+": "+b.Rule)
	}
	if r.RulePenalty > 0 {
		lines = append(lines, fmt.Sprintf("Breaking a house rule costs %g%% of the score.", r.RulePenalty))
	}
	return lines
}

// advice returns the causes and near misses of a result, each once, with the first test that had it.
func (r Result) advice() (lines []string) {
	said := map[string]bool{"": true}
	say := func(about, line string) {
		if !said[line] && len(lines) < maxFailuresNamed {
			said[line], lines = true, append(lines, about+line)
		}
	}
	say("", r.Cause)
	for _, t := range r.Tests {
		say(t.Name+": ", t.Cause)
		say(t.Name+": ", t.NearMiss)
	}
	return lines
}
