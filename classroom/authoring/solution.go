package authoring

import (
	"context"
	"errors"
	"maps"
	"slices"

	"sparkler/classroom/account"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// maxMutants is the most changed solutions that one request grades.
const maxMutants = 60

// Outputs runs a document's solution on each of its tests, and stores nothing.
func (l *Library) Outputs(ctx context.Context, who account.Person, courseID int64, slug string, d Document) ([]grader.Output, []Problem, error) {
	content, problems, err := l.readUnfinished(ctx, who, courseID, slug, d)
	if content == nil {
		return nil, problems, err
	}
	outputs, err := l.grader.Outputs(ctx, who.Owner(), grader.NewJob(content, content.Solution))
	return outputs, nil, err
}

// Cases runs a document's solution on its unit test files, and stores nothing. It
// returns a test for each case that ran, which is the document's own if it lists one.
func (l *Library) Cases(ctx context.Context, who account.Person, courseID int64, slug string, d Document) ([]Test, []Problem, error) {
	content, problems, err := l.readUnfinished(ctx, who, courseID, slug, d)
	if content == nil {
		return nil, problems, err
	}
	cases, err := l.findCases(ctx, who, *content)
	if input, ok := errors.AsType[grader.InputError](err); ok {
		return nil, []Problem{{Place: "Unit tests", Message: input.Error()}}, nil
	} else if err != nil {
		return nil, nil, err
	}
	isFound := func(t exercises.Test) bool {
		return t.Unit != nil && slices.ContainsFunc(cases, func(c exercises.Case) bool { return c.Unit == *t.Unit })
	}
	whole, err := content.WithCases(cases)
	if err != nil {
		return nil, []Problem{{Place: "Unit tests", Message: err.Error()}}, nil
	}
	tests := []Test{}
	for _, t := range whole.Tests {
		if isFound(t) {
			tests = append(tests, testOf(t))
		}
	}
	return tests, nil, nil
}

// Mutations reports the small changes to the newest version's solution that its tests miss, and stores nothing.
func (l *Library) Mutations(ctx context.Context, who account.Person, courseID int64, slug string) (*grader.MutationCheck, []Problem, error) {
	e, err := l.own(ctx, who, courseID, slug)
	if err != nil {
		return nil, nil, err
	}
	content, err := l.content(ctx, e, 0)
	switch {
	case err != nil:
		return nil, nil, err
	case e.row.Passed.Int64 != 1:
		return nil, []Problem{{Message: "the newest version has not passed the check; press Save and check"}}, nil
	case len(content.Tests) == 0:
		return nil, []Problem{{Message: "this exercise has no tests"}}, nil
	}
	found, err := grader.CheckMutations(content, maxMutants, func(job grader.Job) (grader.Result, error) {
		return l.grader.Grade(ctx, who.Owner(), pool.Batch, job)
	})
	return found, nil, err
}

// findCases forgets the cases that are listed, so that one which is gone is not found.
func (l *Library) findCases(ctx context.Context, who account.Person, e exercises.Exercise) (cases []exercises.Case, err error) {
	listed := e.Tests
	e.Tests = nil
	for _, file := range e.UnitFiles {
		if t, isTest := exercises.TestOfFile(listed, file.Name); isTest {
			t.Unit = &exercises.Unit{File: file.Name}
			e.Tests = append(e.Tests, t)
		}
	}
	found, err := l.grader.DiscoverCases(ctx, who.Owner(), pool.Check, &e)
	if err != nil {
		return nil, err
	}
	for _, t := range found.Tests {
		cases = append(cases, exercises.Case{Unit: *t.Unit, Title: t.Name})
	}
	return cases, nil
}

// readUnfinished is read for a document that must have a solution, and whose calls need expect nothing yet.
func (l *Library) readUnfinished(ctx context.Context, who account.Person, courseID int64, slug string, d Document) (*exercises.Exercise, []Problem, error) {
	typed := d.Tests
	d.Tests = slices.Clone(typed)
	for i, t := range typed {
		if t.expectsNothing() {
			d.Tests[i].Keys = Keys{}
			maps.Copy(d.Tests[i].Keys, t.Keys)
			d.Tests[i].Keys["returns"] = "None"
		}
	}
	content, problems, err := l.read(ctx, who, courseID, slug, d)
	if content == nil {
		return nil, problems, err
	}
	if len(content.Solution) == 0 {
		return nil, []Problem{{Place: "solution", Message: "write a solution first, since the tests are filled in from it"}}, nil
	}
	for i, t := range content.Tests {
		if t.Call != nil && typed[i].expectsNothing() {
			t.Call.Returns = ""
		}
	}
	return content, nil, nil
}
