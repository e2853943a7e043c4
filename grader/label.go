package grader

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sparkler/exercises"
)

// LabelCheck is what became of one labelled solution.
type LabelCheck struct {
	Name     string `json:"name"`
	Language string `json:"language"`
	// Expected is the label in words.
	Expected string  `json:"expected"`
	Agrees   bool    `json:"agrees"`
	Score    float64 `json:"score"`
	// Verdicts counts the tests that got each. It is empty if the solution could not be graded.
	Verdicts map[Verdict]int `json:"verdicts"`
	// CPUTime is that of the slowest test, in seconds.
	CPUTime float64 `json:"cpu_time"`
	// Problem says how it differs from its label.
	Problem string `json:"problem,omitempty"`
	// fatal says that the exercise is at fault on any host.
	fatal bool
}

func (c LabelCheck) String() string { return fmt.Sprintf("wrong/%s: %s", c.Name, c.Problem) }

// NewLabelledJob returns the job of grading a teacher's solution, which may be in another language.
func NewLabelledJob(e *exercises.Exercise, l exercises.Labelled) Job {
	job := NewJob(e, l.Files)
	if l.Language != "" && l.Language != e.Language {
		job.Program.Language, job.Program.Files, job.Rules = l.Language, withoutLeftovers(e, l.Files), nil
	}
	job.Program.Main = exercises.Entry(job.Program.Language, l.Files, cmp.Or(l.Main, e.Main))
	return job
}

// SuitsAnyLanguage reports whether the job's tests do no more than run a program.
func (j Job) SuitsAnyLanguage() bool {
	return !slices.ContainsFunc(j.Tests, func(t exercises.Test) bool {
		return kindOf(t) != programKind && (!t.IsGenerated() || t.Generator.Calls)
	})
}

// CheckLabel grades a labelled solution, and holds it to its label.
func CheckLabel(e *exercises.Exercise, l exercises.Labelled, grade func(Job) (Result, error)) (LabelCheck, error) {
	job := NewLabelledJob(e, l)
	job.Impatient = settledByTimeOut(l)
	c := LabelCheck{Name: l.Name, Language: job.Program.Language, Expected: describeLabel(l), Verdicts: map[Verdict]int{}}
	result, err := grade(job)
	if err == nil && len(l.Expect) > 0 && !isAccepted(l) && !hasVerdict(result, l.Expect...) && hasVerdict(result, string(Skipped)) && allows(l, result) {
		// The verdict may be waiting in a test that was skipped. The score is that of the first run.
		var whole Result
		job.Groups = nil
		whole, err = grade(job)
		result.Tests = whole.Tests
	}
	if fault, ok := errors.AsType[CheckerError](err); ok {
		c.Problem, c.fatal = fault.Error(), true
		return c, nil
	} else if input, ok := errors.AsType[InputError](err); ok {
		c.Problem = "it cannot be tried: " + input.Error()
		return c, nil
	} else if err != nil {
		return c, err
	}
	for _, t := range result.Tests {
		c.Verdicts[t.Verdict]++
		c.CPUTime = max(c.CPUTime, t.CPUTime)
	}
	c.Score, c.Agrees = result.Score, agrees(l, result)
	if !c.Agrees {
		c.Problem = fmt.Sprintf("expected %s, but it scores %g (%s)", c.Expected, c.Score, c.outcome(result))
		// A faster host may well pass what is only too slow or too large.
		aboutLimits := slices.Contains(l.Expect, string(TimeLimit)) || slices.Contains(l.Expect, string(MemoryLimit)) ||
			len(l.Expect) == 0 && slices.Contains(l.Allow, string(TimeLimit))
		c.fatal = result.PassedTests == result.TotalTests && c.Score == 100 && !isAccepted(l) && !aboutLimits
	}
	return c, nil
}

// settledByTimeOut reports whether a time-out that costs points is all that a label asks for.
func settledByTimeOut(l exercises.Labelled) bool {
	anyLoss := l.Score == nil || l.Score.Min == 0 && l.Score.Max >= 99.99
	return anyLoss && (len(l.Expect) == 0 || slices.Contains(l.Expect, string(TimeLimit)))
}

func isAccepted(l exercises.Labelled) bool { return slices.Contains(l.Expect, exercises.Accepted) }

func hasVerdict(r Result, verdicts ...string) bool {
	return slices.ContainsFunc(r.Tests, func(t TestResult) bool { return slices.Contains(verdicts, string(t.Verdict)) })
}

// allows reports whether a label has room for every failure of a result.
func allows(l exercises.Labelled, r Result) bool {
	allowed := slices.Concat(l.Allow, l.Expect)
	return len(l.Allow) == 0 || !slices.ContainsFunc(r.Tests, func(t TestResult) bool { return t.Failed() && !slices.Contains(allowed, string(t.Verdict)) })
}

func agrees(l exercises.Labelled, r Result) bool {
	// A score has two decimals, and the author's may have more or be rounded the other way.
	const rounding = 0.01 + slack
	switch {
	case l.Score != nil && (r.Score < l.Score.Min-rounding || r.Score > l.Score.Max+rounding || r.Score == 100 && l.Score.Max < 100):
		return false
	case !allows(l, r):
		return false
	case isAccepted(l):
		return l.Score == nil && r.Score == 100 || l.Score != nil && r.PassedTests == r.TotalTests
	case len(l.Expect) > 0:
		return hasVerdict(r, l.Expect...)
	}
	// One that does not compile shows nothing about the tests.
	return (l.Score != nil || r.Score < 100 || r.PassedTests < r.TotalTests) && slices.ContainsFunc(r.Tests, TestResult.ran)
}

func describeLabel(l exercises.Labelled) string {
	var parts []string
	if len(l.Expect) > 0 {
		parts = append(parts, strings.Join(l.Expect, " or "))
	}
	if l.Score != nil && l.Score.Min == l.Score.Max {
		parts = append(parts, fmt.Sprintf("a score of %g", l.Score.Min))
	} else if l.Score != nil {
		parts = append(parts, fmt.Sprintf("a score from %g to %g", l.Score.Min, l.Score.Max))
	}
	label := cmp.Or(strings.Join(parts, " and "), "a failed test")
	if len(l.Allow) > 0 {
		label += ", otherwise only " + strings.Join(l.Allow, " or ")
	}
	return label
}

func (c LabelCheck) outcome(r Result) string {
	var counts []string
	for _, verdict := range slices.Sorted(maps.Keys(c.Verdicts)) {
		counts = append(counts, fmt.Sprintf("%d %s", c.Verdicts[verdict], verdict))
	}
	outcome := strings.Join(counts, ", ")
	if at := slices.IndexFunc(r.Tests, TestResult.Failed); at >= 0 && r.Tests[at].Verdict == CompileError {
		outcome += "; " + firstError(r.CompileOutput)
	} else if at >= 0 {
		outcome += fmt.Sprintf("; first on test %q", r.Tests[at].Name)
	}
	return outcome
}
