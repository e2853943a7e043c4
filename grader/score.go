package grader

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	// hintBelow is the score under which the first hint is given.
	hintBelow = 50
	// slack absorbs the error of adding points such as 0.1.
	slack = 1e-9
	// maxFailuresNamed is how many failed tests the feedback goes through.
	maxFailuresNamed = 10
)

// summarize scores the tests of a job.
func summarize(job Job, tests []TestResult, built compiled) Result {
	r := Result{TotalTests: len(tests), Hints: []string{}, CompileOutput: built.output, Tests: tests}
	for i, t := range tests {
		if t.Verdict == Passed {
			r.PassedTests++
		}
		if t.Verdict == Passed && !t.Partial {
			tests[i].EarnedPoints = t.Points
		}
	}
	r.Groups, r.EarnedPoints, r.TotalPoints = scoreGroups(job.Groups, tests)
	var exact float64
	if r.TotalPoints > 0 {
		exact = 100 * (r.EarnedPoints / r.TotalPoints)
	} else if len(tests) > 0 {
		exact = 100 * float64(r.PassedTests) / float64(len(tests))
	}
	exact *= r.teach(job)
	r.Score = math.Round(exact*100) / 100
	for _, mark := range []float64{hintBelow, job.PassingScore, 100} {
		if exact+slack < mark && r.Score >= mark {
			r.Score = math.Floor(exact*100) / 100
		}
	}
	r.Passed = len(tests) > 0 && exact+slack >= job.PassingScore
	r.EarnedPoints, r.TotalPoints = math.Round(r.EarnedPoints*1e6)/1e6, math.Round(r.TotalPoints*1e6)/1e6
	if r.Score < hintBelow && job.Hint != "" && len(tests) > 0 {
		r.Hints = []string{job.Hint}
	}
	didCompile := built.ok || slices.ContainsFunc(tests, TestResult.ran)
	offerSteps(job, tests)
	// Written from what a student may see, so that it cannot tell more.
	r.Feedback = slices.Concat(feedback(r.ForStudent(), didCompile), r.ForStudent().advice(), r.RuleFeedback())
	return r
}

var hiddenFailures = map[Verdict]string{
	WrongAnswer:  "The output is not what was expected.",
	RuntimeError: "The program ended with an error.",
	TimeLimit:    "The program went over the time limit.",
	MemoryLimit:  "The program used too much memory, or too many processes or threads.",
	OutputLimit:  "The program went over the output limit.",
	CompileError: "The test did not compile with the program.",
}

func feedback(r Result, didCompile bool) []string {
	switch {
	case !didCompile:
		lines := []string{"The program did not compile, so no test was run."}
		if line := firstError(r.CompileOutput); line != "" {
			lines = append(lines, line)
		}
		return lines
	case r.TotalTests == 0:
		return []string{"There are no visible tests to try."}
	case r.PassedTests == r.TotalTests && r.Score < 100 && slices.ContainsFunc(r.Tests, func(t TestResult) bool { return t.Partial }):
		return []string{"Every test passed, but not all for full points."}
	case r.PassedTests == r.TotalTests && r.TotalTests == 1:
		return []string{"The test passed."}
	case r.PassedTests == r.TotalTests:
		return []string{fmt.Sprintf("All %d tests passed.", r.TotalTests)}
	}
	lines := []string{fmt.Sprintf("%d of %d tests passed.", r.PassedTests, r.TotalTests)}
	failed := slices.DeleteFunc(slices.Clone(r.Tests), func(t TestResult) bool { return !t.Failed() })
	isVisible := func(t TestResult) bool { return !t.Hidden }
	if slices.ContainsFunc(r.Tests, isVisible) && !slices.ContainsFunc(failed, isVisible) {
		hidden := "a hidden test"
		if len(failed) > 1 {
			hidden = fmt.Sprintf("%d hidden tests", len(failed))
		}
		lines = append(lines, "The visible tests passed, but "+hidden+" failed. Think about inputs that the visible tests do not cover.")
	}
	for _, t := range failed[:min(len(failed), maxFailuresNamed)] {
		if t.Hidden {
			lines = append(lines, strings.TrimSpace(t.Name+" (hidden): "+hiddenFailures[t.Verdict]+" "+t.Note))
		} else {
			lines = append(lines, strings.TrimSpace(t.Name+": "+t.Message+" "+t.Note))
		}
	}
	if more := len(failed) - maxFailuresNamed; more > 0 {
		lines = append(lines, fmt.Sprintf("%d more failed.", more))
	}
	if skipped := r.TotalTests - r.PassedTests - len(failed); skipped > 0 {
		lines = append(lines, fmt.Sprintf("%d did not have to be run after that.", skipped))
	}
	return lines
}

// firstError picks the line of a compiler's output to read first.
func firstError(output string) string {
	const longest = 400
	var line string
	for line = range strings.Lines(output) {
		if strings.Contains(line, "error:") || strings.Contains(line, "undefined reference") {
			break
		}
	}
	return strings.Join(strings.Fields(excerpt(line, longest)), " ")
}
