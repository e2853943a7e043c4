package grader

import (
	"context"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm/pool"
)

// DiscoverCases returns the exercise ready for grading. If a test stands for a
// whole unit test file, it runs the solution to give each case of that file a
// test. An InputError says why the cases could not be found.
func (g *Grader) DiscoverCases(ctx context.Context, owner string, priority pool.Priority, e *exercises.Exercise) (*exercises.Exercise, error) {
	return g.discover(ctx, owner, priority, e, exercises.Test.IsWholeFile)
}

// DiscoverNewCases is DiscoverCases, but also runs the files whose cases are
// listed, to find those that were added since.
func (g *Grader) DiscoverNewCases(ctx context.Context, owner string, priority pool.Priority, e *exercises.Exercise) (*exercises.Exercise, error) {
	return g.discover(ctx, owner, priority, e, func(test exercises.Test) bool { return test.Unit != nil })
}

func (g *Grader) discover(ctx context.Context, owner string, priority pool.Priority, e *exercises.Exercise, needs func(exercises.Test) bool) (*exercises.Exercise, error) {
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
		return e, nil
	}
	if len(e.Solution) == 0 {
		return nil, inputErrorf("there is no solution to find the cases of tests/%s with; add one, or list each case", files[0].Unit.File)
	}
	t, err := g.startTrial(ctx, owner, priority, NewJob(e, e.Solution))
	if err != nil {
		return nil, err
	}
	defer t.end()
	var cases []exercises.Case
	for _, file := range files {
		run, err := t.runUnitFile(ctx, []exercises.Test{file})
		if err != nil {
			return nil, err
		}
		found, fault := run.cases()
		if fault.verdict != "" {
			if !t.built.ok {
				fault.details = t.built.output
			}
			reason := strings.TrimSpace(excerpt(fault.message+"\n"+fault.details, t.room))
			return nil, inputErrorf("the solution does not get through tests/%s: %s", run.file, reason)
		}
		cases = append(cases, found...)
	}
	whole, err := e.WithCases(cases)
	if err != nil {
		return nil, InputError(err.Error())
	}
	return whole, nil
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
