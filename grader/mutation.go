package grader

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"sparkler/exercises"
	"sparkler/grader/mutate"
)

// A changed solution often loops for ever, so it gets less time than a student:
// this many times what the solution's slowest test took, and this much more.
const (
	mutantSlowdown = 5
	mutantSpare    = 500 * time.Millisecond
)

// MutationCheck says which small changes to a solution its tests catch. It is for staff.
type MutationCheck struct {
	// Possible counts all the changes, and the rest only those that were tried.
	Possible   int      `json:"possible"`
	Caught     int      `json:"caught"`
	Uncompiled int      `json:"uncompiled"`
	Missed     []Mutant `json:"missed"`
}

// Mutant is the solution with one change.
type Mutant struct {
	File string `json:"file"`
	// Cell is a notebook's, counted from 1. The line is then that cell's.
	Cell int `json:"cell,omitempty"`
	mutate.Change
	// Changed is the line afterwards.
	Changed string `json:"changed"`
	// Problem says how a checker failed on it, if one did.
	Problem string `json:"problem,omitempty"`
}

// CheckMutations grades up to most changed solutions, spread evenly over the text. The solution itself must score 100.
func CheckMutations(e *exercises.Exercise, most int, grade func(Job) (Result, error)) (*MutationCheck, error) {
	all := mutants(e)
	check := &MutationCheck{Possible: len(all), Missed: []Mutant{}}
	job := NewJob(e, e.Solution)
	job.Rules, job.verdictsOnly = nil, true
	solution, err := grade(job)
	if err != nil {
		return nil, err
	}
	job = hurried(job, solution)
	tries := min(most, len(all))
	for i := range tries {
		m, files := all[i*len(all)/tries], slices.Clone(e.Solution)
		changed := &files[slices.IndexFunc(files, func(f exercises.File) bool { return f.Name == m.File })]
		changed.Content, m.Changed = m.applyTo(changed.Content)
		m.Changed = brief(strings.Join(strings.Fields(m.Changed), " "))
		job.Program.Files = NewJob(e, files).Program.Files
		result, err := grade(job)
		switch fault, ours := errors.AsType[CheckerError](err); {
		case ours:
			m.Problem = fault.Error()
			check.Missed = append(check.Missed, m)
		case err != nil:
			return nil, err
		case !slices.ContainsFunc(result.Tests, TestResult.ran):
			check.Uncompiled++
		case result.Score < solution.Score || result.PassedTests < solution.PassedTests:
			check.Caught++
		default:
			check.Missed = append(check.Missed, m)
		}
	}
	return check, nil
}

// mutants leaves out the files that grading replaces by the teacher's.
func mutants(e *exercises.Exercise) (all []Mutant) {
	for _, f := range e.Solution {
		given := slices.Contains(e.ReadOnly, f.Name) || slices.ContainsFunc(e.Support, func(s exercises.File) bool { return s.Name == f.Name })
		all = append(all, notebookMutants(e, f)...)
		if given || !IsSource(e.Language, f.Name) {
			continue
		}
		for _, change := range mutate.All(e.Language, f.Content) {
			all = append(all, Mutant{File: f.Name, Change: change})
		}
	}
	return all
}

// hurried returns the job with less time, and stopping at the first failure where any failure counts.
func hurried(job Job, solution Result) Job {
	var slowest, units time.Duration
	for _, t := range solution.Tests {
		slowest = max(slowest, time.Duration(t.CPUTime*float64(time.Second)))
	}
	limit := cmp.Or(job.Program.Limits.CPU, DefaultTestTime)
	// A result does not have the time of a whole unit test file or notebook, or of every generated input.
	if slices.ContainsFunc(job.Tests, func(t exercises.Test) bool { return t.Unit != nil || t.Cell != nil || t.IsGenerated() }) {
		units = limit / 3
	}
	if less := mutantSlowdown*slowest + mutantSpare + units; less < limit {
		job.Program.Limits.CPU = less
	}
	if solution.PassedTests == solution.TotalTests && !slices.ContainsFunc(solution.Tests, func(t TestResult) bool { return t.Partial }) {
		job.Groups, job.Tests = []exercises.Group{{Name: "all", StopOnFailure: true}}, slices.Clone(job.Tests)
		for i := range job.Tests {
			job.Tests[i].Group = "all"
		}
	}
	return job
}
