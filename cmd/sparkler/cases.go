package main

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// findCases gives the exercise a test for each unit test case that it would be
// graded by, and writes those down or warns of the others.
func (c *checkCmd) findCases(ctx context.Context, g *grader.Grader, found *checked) error {
	e := found.exercise
	if len(e.Solution) == 0 {
		return nil
	}
	discovery, err := g.DiscoverNewCases(ctx, commandOwner, pool.Batch, e)
	whole := discovery.Exercise
	if found.discovery = discovery; err != nil || whole.Digest() == e.Digest() {
		return err
	}
	if c.Write {
		found.exercise = whole
		if err = exercises.WriteCases(found.place, whole); err == nil {
			found.Cases = "listed its unit test cases"
		}
		return err
	}
	graded := *whole
	graded.Tests = slices.DeleteFunc(slices.Clone(whole.Tests), func(t exercises.Test) bool {
		return t.Unit != nil && !slices.ContainsFunc(e.Tests, func(own exercises.Test) bool {
			return own.Unit != nil && own.Unit.File == t.Unit.File && (own.IsWholeFile() || own.Unit.Case == t.Unit.Case)
		})
	})
	if left := len(whole.Tests) - len(graded.Tests); left > 0 {
		found.Cases = fmt.Sprintf("warning: unit test cases that are not listed do not count (%d); --write adds them", left)
	}
	found.exercise = &graded
	return nil
}

// discoverCases replaces each exercise whose unit test cases are not listed.
func discoverCases(ctx context.Context, boxes *sandboxes, list []*exercises.Exercise, log *slog.Logger) error {
	var places []int
	for i, e := range list {
		if e.HasUnlistedCases() {
			places = append(places, i)
		}
	}
	if len(places) > 0 {
		log.Info("running solutions to find unit test cases; sparkler check --write saves this", "exercises", len(places))
	}
	return inOrder(ctx, boxes.Pool.Stats().Cores, places, func(ctx context.Context, i int) error {
		whole, err := boxes.Grader.DiscoverCases(ctx, commandOwner, pool.Batch, list[i])
		if err != nil {
			return fmt.Errorf("cannot load the exercise %s: %w", list[i].ID, err)
		}
		list[i] = whole
		return nil
	}, func(err error) error { return err })
}
