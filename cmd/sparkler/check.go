package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"sparkler/exercises"
	"sparkler/grader"
)

var _ = register("check", "Check that exercises are valid, that each solution scores 100 and that no starter does.", &checkCmd{})

type checkCmd struct {
	Exercises []string `arg:"" name:"exercise" help:"An exercise's folder or file, or a folder of exercises."`
	sandboxFlags
}

func (c *checkCmd) Run(ctx context.Context) error {
	var all []*exercises.Exercise
	var failed bool
	for _, path := range c.Exercises {
		found, err := loadExercisesAt(path)
		if err != nil {
			failed = true
			fmt.Fprintln(os.Stderr, err)
		}
		all = append(all, found...)
	}
	if len(all) == 0 {
		return exitCode(1)
	}
	boxes, err := c.open(ctx, sandboxUse{})
	if err != nil {
		return err
	}
	type checked struct {
		id  string
		err error
	}
	err = inOrder(ctx, boxes.Pool.Stats().Cores, all, func(ctx context.Context, e *exercises.Exercise) checked {
		return checked{e.ID, checkExercise(ctx, boxes.Grader, e)}
	}, func(c checked) error {
		if c.err != nil {
			failed = true
			fmt.Fprintf(os.Stderr, "%s: %v\n", c.id, c.err)
			return nil
		}
		_, err := fmt.Printf("%s: ok\n", c.id)
		return err
	})
	if err = errors.Join(err, boxes.Close()); err == nil && failed {
		return exitCode(1)
	}
	return err
}

func loadExercisesAt(path string) ([]*exercises.Exercise, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return exercises.LoadAll(path)
	}
	exercise, err := exercises.Load(path)
	if err != nil {
		return nil, err
	}
	return []*exercises.Exercise{exercise}, nil
}

func checkExercise(ctx context.Context, g *grader.Grader, e *exercises.Exercise) error {
	check, err := grader.CheckExercise(e, func(files []exercises.File) (grader.Result, error) { return gradeFiles(ctx, g, e, files) })
	if err == nil && !check.Passed() {
		return errors.New(describeCheck(check))
	}
	return err
}

func describeCheck(check grader.ExerciseCheck) string {
	if check.Solution == nil {
		return check.Problem
	}
	return check.Problem + "\n" + strings.TrimSuffix(describeTests(*check.Solution, false), "\n")
}
