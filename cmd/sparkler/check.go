package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/grader"
)

var _ = register("check", "Check that exercises are valid, that each solution scores 100 and that no starter does.", &checkCmd{})

type checkCmd struct {
	Exercises []string `arg:"" name:"exercise" help:"An exercise's folder or file, or a folder of exercises."`
	JSON      bool     `help:"Print one JSON report a line."`
	Strict    bool     `help:"Fail where any solution in wrong/ differs from its label."`
	Write     bool     `help:"List the cases of unit test files in each exercise's YAML file."`
	Mutate    bool     `help:"Also report small changes to each solution that its tests do not catch."`
	Mutants   int      `default:"60" help:"With --mutate, the most changes to try in one exercise."`
	templatesFlag
	sandboxFlags
}

// checked is what became of one exercise.
type checked struct {
	// Path is the argument under which it was found.
	Path   string `json:"path"`
	ID     string `json:"id,omitempty"`
	Passed bool   `json:"passed"`
	grader.ExerciseCheck
	// Cases says what was done about unit test cases that are not listed.
	Cases string `json:"cases,omitempty"`
	// Mutations is set under --mutate, for an exercise that passed.
	Mutations *grader.MutationCheck `json:"mutations,omitempty"`
	exercise  *exercises.Exercise
	discovery grader.Discovery
	// place is the exercise's own path, where it is to be written.
	place string
}

func (c *checkCmd) Run(ctx context.Context) error {
	if c.Mutants < 1 {
		return errors.New("--mutants must be at least 1")
	}
	var all []checked
	var failed bool
	for _, path := range c.Exercises {
		found, err := loadExercisesAt(path)
		if err != nil {
			failed = true
			fmt.Fprintln(os.Stderr, err)
		}
		if err != nil && c.JSON {
			if err := c.print(checked{Path: path, ExerciseCheck: grader.ExerciseCheck{Problem: err.Error()}}); err != nil {
				return err
			}
		}
		var places map[string]string
		if c.Write {
			places = exercises.Places(path)
		}
		for _, e := range found {
			all = append(all, checked{Path: path, ID: e.ID, exercise: e, place: places[e.ID]})
		}
	}
	if len(all) == 0 {
		return exitCode(1)
	}
	boxes, err := c.openWithTemplates(ctx, c.sandboxFlags)
	if err != nil {
		return err
	}
	err = inOrder(ctx, boxes.Pool.Stats().Cores, all, func(ctx context.Context, found checked) checked {
		return c.check(ctx, boxes.Grader, found)
	}, func(found checked) error {
		failed = failed || !found.Passed
		return c.print(found)
	})
	if err = errors.Join(err, boxes.Close()); err == nil && failed {
		return exitCode(1)
	}
	return err
}

func (c *checkCmd) check(ctx context.Context, g *grader.Grader, found checked) checked {
	if err := c.findCases(ctx, g, &found); err != nil {
		found.Problem = err.Error()
		return found
	}
	grade := func(job grader.Job) (grader.Result, error) { return gradeJob(ctx, g, found.discovery.Spare(job)) }
	check, err := grader.CheckExercise(found.exercise, grade)
	if err == nil && c.Mutate && check.Passed() && len(found.exercise.Tests) > 0 {
		found.Mutations, err = grader.CheckMutations(found.exercise, c.Mutants, grade)
	}
	if err != nil {
		check.Problem = err.Error()
	}
	if c.Strict && check.Passed() && slices.ContainsFunc(check.Wrong, func(l grader.LabelCheck) bool { return !l.Agrees }) {
		check.Problem = "not every solution in wrong/ agrees with its label"
	}
	found.ExerciseCheck, found.Passed = check, check.Passed()
	return found
}

func (c *checkCmd) print(found checked) (err error) {
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(found)
	}
	if found.Cases != "" {
		fmt.Fprintf(os.Stderr, "%s: %s\n", found.ID, found.Cases)
	}
	agreed := 0
	for _, label := range found.Wrong {
		if label.Agrees {
			agreed++
		} else if label.String() != found.Problem {
			fmt.Fprintf(os.Stderr, "%s: warning: %s\n", found.ID, label)
		}
	}
	switch {
	case !found.Passed:
		fmt.Fprintf(os.Stderr, "%s: %s\n", found.ID, describeCheck(found.ExerciseCheck))
	case len(found.exercise.Tests) == 0:
		_, err = fmt.Printf("%s: ok (it has no tests, so nothing was run)\n", found.ID)
	case len(found.Wrong) > 0:
		_, err = fmt.Printf("%s: ok (%d of %d labelled solutions agree)\n", found.ID, agreed, len(found.Wrong))
	default:
		_, err = fmt.Printf("%s: ok\n", found.ID)
	}
	if err == nil && found.Mutations != nil {
		_, err = fmt.Print(describeMutations(*found.Mutations))
	}
	return err
}

func describeMutations(m grader.MutationCheck) string {
	if m.Possible == 0 {
		return "  The solution has no operator or number to change.\n"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "  The tests catch %d of %d small changes to the solution", m.Caught, m.Caught+len(m.Missed))
	if m.Uncompiled > 0 {
		fmt.Fprintf(&out, "; %d more did not compile", m.Uncompiled)
	}
	if left := m.Possible - m.Caught - m.Uncompiled - len(m.Missed); left > 0 {
		fmt.Fprintf(&out, "; %d were not tried (see --mutants)", left)
	}
	out.WriteString(".\n")
	for _, missed := range m.Missed {
		fate, _, _ := strings.Cut(cmp.Or(missed.Problem, "not caught"), "\n")
		if missed.Cell > 0 {
			missed.File += fmt.Sprintf(", cell %d", missed.Cell)
		}
		fmt.Fprintf(&out, "  solution/%s:%d:%d: %s: %s\n", missed.File, missed.Line, missed.Column, missed.Describe(), fate)
		fmt.Fprintf(&out, "      | %s\n", printable(missed.Changed))
	}
	return out.String()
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

func describeCheck(check grader.ExerciseCheck) string {
	if check.Solution == nil {
		return check.Problem
	}
	return check.Problem + "\n" + strings.TrimSuffix(describeTests(*check.Solution, false), "\n")
}
