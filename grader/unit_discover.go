package grader

import (
	"context"
	"reflect"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm/pool"
)

// DiscoverCases returns the exercise ready for grading. If a test stands for a
// whole unit test file, it runs the solution to give each case of that file a
// test. An InputError says why the cases could not be found.
func (g *Grader) DiscoverCases(ctx context.Context, owner string, priority pool.Priority, e *exercises.Exercise) (*exercises.Exercise, error) {
	found, err := g.discover(ctx, owner, priority, e, exercises.Test.IsWholeFile)
	return found.Exercise, err
}

// Discovery is an exercise with its cases, and the runs of its solution that found them.
type Discovery struct {
	Exercise *exercises.Exercise
	runs     []*fileRun
}

// Spare returns a job of the exercise that, if it is the solution's, does not compile and
// run again a file that the solution has just passed. Where a run may compute the names of
// cases, only a second one shows that they can be graded by.
func (d Discovery) Spare(job Job) Job {
	if len(d.runs) == 0 || !reflect.DeepEqual(job.Program, NewJob(d.Exercise, d.Exercise.Solution).Program) {
		return job
	}
	job.ran = map[string]*fileRun{}
	for _, run := range d.runs {
		if run.fixedNames && run.passedJust(job.Tests) {
			job.ran[run.file] = run
		}
	}
	return job
}

// passedJust reports whether the run passed its file's cases among tests, under their limits, and had no others.
func (r *fileRun) passedJust(tests []exercises.Test) bool {
	cases := 0
	for _, test := range tests {
		if test.Unit == nil || test.Unit.File != r.file {
			continue
		}
		if cases++; r.endingOf(test.Unit.Case).verdict != Passed || test.TimeLimit != r.timeLimit {
			return false
		}
	}
	return cases == len(r.started)
}

// DiscoverNewCases is DiscoverCases, but also runs the files whose cases are
// listed, to find those that were added since.
func (g *Grader) DiscoverNewCases(ctx context.Context, owner string, priority pool.Priority, e *exercises.Exercise) (Discovery, error) {
	return g.discover(ctx, owner, priority, e, func(test exercises.Test) bool { return test.Unit != nil })
}

func (g *Grader) discover(ctx context.Context, owner string, priority pool.Priority, e *exercises.Exercise, needs func(exercises.Test) bool) (Discovery, error) {
	var files []exercises.Test
	for _, test := range e.Tests {
		if !needs(test) {
			continue
		}
		if _, listed := exercises.TestOfFile(files, test.Unit.File); !listed {
			test.Unit = &exercises.Unit{File: test.Unit.File}
			files = append(files, test)
		}
	}
	if len(files) == 0 {
		return Discovery{Exercise: e}, nil
	}
	if len(e.Solution) == 0 {
		return Discovery{}, inputErrorf("there is no solution to find the cases of tests/%s with; add one, or list each case", files[0].Unit.File)
	}
	t, err := g.startTrial(ctx, owner, priority, NewJob(e, e.Solution))
	if err != nil {
		return Discovery{}, err
	}
	defer t.end()
	var runs []*fileRun
	var cases []exercises.Case
	for _, file := range files {
		run, err := t.runUnitFile(ctx, []exercises.Test{file})
		if err != nil {
			return Discovery{}, err
		}
		found, fault := run.cases()
		if fault.verdict != "" {
			if !t.built.ok {
				fault.details = t.built.output
			}
			reason := strings.TrimSpace(excerpt(fault.message+"\n"+fault.details, t.room))
			return Discovery{}, inputErrorf("the solution does not get through tests/%s: %s", run.file, reason)
		}
		cases, runs = append(cases, found...), append(runs, run)
	}
	whole, err := e.WithCases(cases)
	if err != nil {
		return Discovery{}, InputError(err.Error())
	}
	return Discovery{whole, runs}, nil
}

// cases returns those of a whole file's run that were not skipped. One that
// failed is a case all the same, but after one that ended the run others may be missing.
func (r *fileRun) cases() (found []exercises.Case, fault ending) {
	for _, c := range r.started {
		if r.endings[c.Case].message != notRun.message {
			found = append(found, c)
		}
	}
	switch {
	case r.stopped.verdict == "" && len(r.started) > 0:
		last := r.started[len(r.started)-1].Case
		fault = r.endingOf(last)
		fault.message = last + ": " + fault.message
	case r.stopped != notRun:
		fault = r.stopped
	case len(found) == 0:
		fault = ending{verdict: WrongAnswer, message: "The file has no case that is not skipped."}
	}
	return found, fault
}
