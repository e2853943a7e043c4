// Package calibrate finishes an import with what only a run can tell: a time
// limit, the most that a test can score, and which accepted solution works here.
// The package's programs run as any submission does, in sandboxes.
package calibrate

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"sparkler/exercises"
	"sparkler/exercises/importer"
	"sparkler/grader"
)

const (
	// patience is the CPU time for a test while the limit is being measured.
	patience = 30 * time.Second
	mostTime = 300 * time.Second
	// mostPoints lets a checker's score through uncapped.
	mostPoints = 1e6
	// somePoints is a score that a check, which forgives rounding, can tell from none.
	somePoints = 0.1
)

// Needed reports whether Finish has anything to run.
func Needed(im importer.Imported) bool {
	return im.Exercise != nil && len(im.Exercise.Solution) > 0 && (im.Timing != nil || len(im.Scored) > 0 || len(accepted(im.Exercise)) > 1)
}

// Skip is Finish for when nothing is to be run.
func Skip(im importer.Imported, reason string) importer.Imported {
	if im.Timing != nil {
		im.Omitted = append(im.Omitted, importer.Omission{Name: "the time limit", Reason: "it has to be measured, and " + reason + "; the server's default applies"})
	}
	if im.Unbounded {
		im.Omitted = append(im.Omitted, importer.Omission{Name: "the tests' highest scores", Reason: "they have to be measured, and " + reason + "; set each test's points"})
	}
	return im
}

// trial is an accepted solution that passed every test.
type trial struct {
	exercises.Labelled
	result grader.Result
}

// accepted lists the solution, which has no name, and then the other right ones.
func accepted(e *exercises.Exercise) []exercises.Labelled {
	all := []exercises.Labelled{{Files: e.Solution, Main: e.Main}}
	for _, l := range e.Wrong {
		if slices.Contains(l.Expect, exercises.Accepted) {
			all = append(all, l)
		}
	}
	return all
}

// Finish returns the import with its measurements. An error means that Sparkler failed.
func Finish(im importer.Imported, grade func(grader.Job) (grader.Result, error)) (importer.Imported, error) {
	if !Needed(im) {
		return Skip(im, "there is no accepted solution"), nil
	}
	e := *im.Exercise
	e.Tests, e.Wrong = slices.Clone(e.Tests), slices.Clone(e.Wrong)
	trials, failed, err := try(im, grade)
	if err != nil {
		return im, err
	}
	if len(trials) == 0 {
		return Skip(im, "no accepted solution passes here"), nil
	}
	if im.Timing != nil {
		var remark string
		e.TimeLimit, remark = timeLimit(*im.Timing, trials)
		im.Remarks = append(im.Remarks, remark)
	}
	own := slices.DeleteFunc(trials, func(t trial) bool { return t.Language != "" || t.Main != "" && t.Main != e.Main })
	if len(own) > 0 {
		best := slices.MaxFunc(own, func(a, b trial) int { return cmp.Compare(a.result.EarnedPoints, b.result.EarnedPoints) })
		im.Remarks = slices.Concat(im.Remarks, promote(&e, best), setPoints(&e, im.Scored, best))
	}
	if im.AcceptsPartial {
		im.Remarks = slices.Concat(im.Remarks, relabel(&e, failed))
	}
	if im.Exercise, err = importer.Validate(&e); err != nil {
		return importer.Imported{Refusal: err.Error()}, nil
	}
	return im, nil
}

// try returns the accepted solutions that pass, and those that run and fail.
func try(im importer.Imported, grade func(grader.Job) (grader.Result, error)) (trials []trial, failed []exercises.Labelled, _ error) {
	e := *im.Exercise
	if im.Timing != nil {
		e.TimeLimit = patience
	}
	// One failure rules a solution out, so the rest need not run.
	e.Groups, e.Tests = []exercises.Group{{Name: "all", StopOnFailure: true}}, slices.Clone(e.Tests)
	for i, t := range e.Tests {
		if e.Tests[i].Group = "all"; slices.Contains(im.Scored, t.Name) {
			e.Tests[i].Points = mostPoints
		}
	}
	for _, l := range accepted(&e) {
		onlyForTheSolution := im.Timing == nil && len(im.Scored) == 0 && !im.AcceptsPartial
		if onlyForTheSolution && (l.Language != "" || slices.ContainsFunc(trials, func(t trial) bool { return t.result.Score == 100 })) {
			continue
		}
		result, err := grade(grader.NewLabelledJob(&e, l))
		_, unfit := errors.AsType[grader.InputError](err)
		_, checkerFailed := errors.AsType[grader.CheckerError](err)
		switch {
		// The check tells the author of these.
		case unfit || checkerFailed:
		case err != nil:
			return nil, nil, err
		case result.PassedTests == result.TotalTests:
			trials = append(trials, trial{l, result})
		case result.Tests[0].Verdict != grader.CompileError:
			failed = append(failed, l)
		}
	}
	return trials, failed, nil
}

// relabel asks no more of an accepted solution that fails a test than its package does.
func relabel(e *exercises.Exercise, failed []exercises.Labelled) (remarks []string) {
	for i, l := range e.Wrong {
		same := func(f exercises.Labelled) bool { return slices.Equal(f.Files, l.Files) }
		if slices.Contains(l.Expect, exercises.Accepted) && slices.ContainsFunc(failed, same) {
			e.Wrong[i].Expect, e.Wrong[i].Score = nil, &exercises.ScoreRange{Min: somePoints, Max: 100}
			remarks = append(remarks, fmt.Sprintf("wrong/%s fails a test. The package accepts a program that passes any group, so its label asks only for some points.", l.Name))
		}
	}
	return remarks
}

func timeLimit(rule importer.Timing, trials []trial) (time.Duration, string) {
	slowest, name := 0.0, ""
	for _, t := range trials {
		for _, test := range t.result.Tests {
			if test.CPUTime > slowest && !slices.Contains(rule.Exempt, t.Name) {
				slowest, name = test.CPUTime, t.Name
			}
		}
	}
	steps := max(math.Ceil(slowest*rule.Multiplier/rule.Resolution.Seconds()), 1)
	limit := min(max(time.Duration(steps)*rule.Resolution, 10*time.Millisecond), mostTime)
	return limit, fmt.Sprintf("The time limit is %g s: %g times the %.2f s that %s takes on this machine, rounded up.",
		limit.Seconds(), rule.Multiplier, slowest, cmp.Or(name, "the solution"))
}

// setPoints makes full marks attainable where a checker scores how good an answer is.
func setPoints(e *exercises.Exercise, scored []string, best trial) (remarks []string) {
	for i, test := range e.Tests {
		// A checker that gave no score leaves the test as it was.
		if earned := best.result.Tests[i].EarnedPoints; slices.Contains(scored, test.Name) && earned < mostPoints && earned != test.Points {
			e.Tests[i].Points = earned
			remarks = []string{"The checker scores the tests, so each is worth what the solution earns on it, whatever the package's maximum. A better answer earns no more."}
		}
	}
	return remarks
}

// promote makes best the solution, unless it is that already.
func promote(e *exercises.Exercise, best trial) (remarks []string) {
	i := slices.IndexFunc(e.Wrong, func(l exercises.Labelled) bool { return l.Name == best.Name })
	if i < 0 {
		return nil
	}
	e.Wrong[i].Name, e.Wrong[i].Files, e.Solution = "accepted", e.Solution, best.Files
	return []string{best.Name + " does better here, so it became the solution, and the first choice is wrong/accepted."}
}
