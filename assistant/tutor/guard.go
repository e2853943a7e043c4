package tutor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"sparkler/classroom/tutoring"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
)

// A reply that would take more than this to grade has its code withheld.
const (
	maxSnippets    = 16
	maxPrograms    = 100
	maxGradingTime = 30 * time.Second
)

// gap stands where code was taken out.
const gap = "[code withheld]"

// guard keeps code that would pass an exercise from a student.
type guard struct {
	// exercise is the whole of it, and files are the student's.
	exercise *exercises.Exercise
	files    []exercises.File
	grade    func(context.Context, grader.Job) (grader.Result, error)
}

// screen returns what may be shown of a reply: all of it, or with a reason its words alone.
// Earlier are the exchanges before it, whose code it may complete.
func (g guard) screen(ctx context.Context, reply string, earlier ...tutoring.Exchange) (string, tutoring.Reason) {
	all := findSnippets(g.exercise.Language, reply)
	fresh := slices.DeleteFunc(slices.Clone(all), func(s snippet) bool {
		return slices.ContainsFunc(g.files, func(f exercises.File) bool { return strings.Contains(f.Content, s.code) })
	})
	if len(fresh) == 0 {
		return reply, ""
	}
	var before []snippet
	for _, x := range earlier {
		before = append(before, findSnippets(g.exercise.Language, strings.ReplaceAll(x.Reply, gap, ""))...)
	}
	reason := g.judge(ctx, all, fresh, before[max(0, len(before)-maxSnippets):])
	if reason == "" {
		return reply, ""
	}
	slices.SortFunc(fresh, func(a, b snippet) int { return cmp.Compare(a.start, b.start) })
	var shown strings.Builder
	done := 0
	for i, s := range fresh {
		if i == 0 || s.start >= done {
			shown.WriteString(reply[done:s.start] + gap)
		}
		done = max(done, s.end)
	}
	return shown.String() + reply[done:], reason
}

// judge goes by the visible tests wherever they settle it. Were code withheld only when it passed
// the hidden ones too, a student could learn their verdicts by having the tutor repeat a program.
func (g guard) judge(ctx context.Context, all, fresh, earlier []snippet) tutoring.Reason {
	e := g.exercise
	if !slices.ContainsFunc(e.Tests, func(t exercises.Test) bool { return !t.Hidden }) || e.StarterNotebook() != "" || len(all) > maxSnippets {
		return tutoring.Unchecked
	}
	ctx, cancel := context.WithTimeout(ctx, vmm.Scale(maxGradingTime))
	defer cancel()
	for i, files := range programs(e, g.files, all, fresh, earlier) {
		job := grader.NewJob(e, files)
		job.Rules = nil // An answer that breaks a house rule gives away as much.
		if e.PassingScore >= 100 {
			job = job.VisibleOnly()
			job.Impatient = true
		}
		if i == maxPrograms {
			return tutoring.Unchecked
		}
		result, err := g.grade(ctx, job)
		if err != nil {
			return tutoring.Unchecked
		}
		if result.Passed || !slices.ContainsFunc(result.Tests, func(t grader.TestResult) bool { return !t.Hidden && t.Verdict != grader.Passed }) {
			return tutoring.Passes
		}
	}
	return ""
}
