package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

var _ = register("grade", "Grade submissions against an exercise's tests.", &gradeCmd{})

// gradeTries is how often a submission is graded before Sparkler's own failure
// is reported.
const gradeTries = 3

type gradeCmd struct {
	Exercise   string   `arg:"" help:"The exercise's folder or file."`
	Paths      []string `arg:"" name:"path" help:"A file, or a folder that holds one submission."`
	JSON       bool     `help:"Print one JSON result a line."`
	ShowHidden bool     `help:"Include the details of hidden tests, which are not for students."`
	Student    string   `help:"Whose inputs to use in tests that differ by student. The default is the last part of each path."`
	templatesFlag
	sandboxFlags
}

// graded is what became of one path.
type graded struct {
	path   string
	result grader.Result
	err    error
}

func (c *gradeCmd) Run(ctx context.Context) (err error) {
	exercise, err := exercises.Load(c.Exercise)
	if err != nil {
		return err
	}
	if len(exercise.Tests) == 0 {
		return fmt.Errorf("%s has no tests, so there is no score to give: staff mark it by hand", exercise.ID)
	}
	boxes, err := c.openWithTemplates(ctx, c.sandboxFlags)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, boxes.Close()) }()

	if exercise, err = boxes.Grader.DiscoverCases(ctx, commandOwner, pool.Batch, exercise); err != nil {
		return err
	}
	var failures int
	err = inOrder(ctx, boxes.Pool.Stats().Cores, c.Paths, func(ctx context.Context, path string) graded {
		g := graded{path: path}
		var job grader.Job
		if job, g.err = readJob(exercise, path); g.err == nil {
			g.result, g.err = gradeJob(ctx, boxes.Grader, job.For(cmp.Or(c.Student, filepath.Base(path))))
		} else if _, unreadable := errors.AsType[*fs.PathError](g.err); !unreadable {
			g.result, g.err = grader.NewJob(exercise, nil).Refused(g.err.Error()), nil
		}
		return g
	}, func(g graded) error {
		if g.err != nil {
			failures++
		}
		return c.print(g)
	})
	if err == nil && failures > 0 {
		err = fmt.Errorf("%d of %d submissions could not be graded", failures, len(c.Paths))
	}
	return err
}

func (c *gradeCmd) print(g graded) error {
	if g.err != nil {
		// A checker's failure comes with its traceback.
		lines := strings.Split(g.err.Error(), "\n")
		for i, line := range lines {
			lines[i] = printable(strings.ReplaceAll(line, "\t", "    "))
		}
		fmt.Fprintf(os.Stderr, "%s: not graded: %s\n", printable(g.path), strings.Join(lines, "\n  "))
		if c.JSON {
			return json.NewEncoder(os.Stdout).Encode(map[string]string{"path": g.path, "error": g.err.Error()})
		}
		return nil
	}
	g.result.Path = g.path
	if !c.ShowHidden {
		g.result = g.result.ForStudent()
	}
	if c.JSON {
		return json.NewEncoder(os.Stdout).Encode(g.result)
	}
	_, err := fmt.Println(describeResult(g.result))
	return err
}

// readJob takes a lone source file in another language as a program in that one, if the tests can run it.
func readJob(exercise *exercises.Exercise, path string) (grader.Job, error) {
	files, err := readSubmission(exercise, path)
	language, job := grader.LanguageOf(path), grader.NewJob(exercise, files)
	if info, statErr := os.Stat(path); err != nil || statErr != nil || info.IsDir() || language == "" || language == exercise.Language ||
		grader.IsSource(exercise.Language, path) || exercise.Language == "cpp" && language == "c" || !job.SuitsAnyLanguage() {
		return job, err
	}
	content, err := readSource(path)
	name := exercises.MainFile(language)
	if slices.ContainsFunc(exercise.Support, func(f exercises.File) bool { return f.Name == name }) {
		name = filepath.Base(path)
	}
	return grader.NewLabelledJob(exercise, exercises.Labelled{Language: language, Files: []exercises.File{{Name: name, Content: content}}}), err
}

func gradeJob(ctx context.Context, g *grader.Grader, job grader.Job) (result grader.Result, err error) {
	for range gradeTries {
		result, err = g.Grade(ctx, commandOwner, pool.Batch, job)
		if _, hopeless := errors.AsType[grader.InputError](err); err == nil || hopeless || ctx.Err() != nil {
			break
		}
	}
	return result, err
}

// inOrder works on several items at once, and reports each as soon as those
// before it are reported.
func inOrder[In, Out any](ctx context.Context, workers int, items []In, work func(context.Context, In) Out, report func(Out) error) error {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	results := make([]chan Out, len(items))
	for i := range results {
		results[i] = make(chan Out, 1)
	}
	var taken atomic.Int64
	for range max(workers, 1) {
		running.Go(func() {
			for i := int(taken.Add(1)) - 1; i < len(items) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				results[i] <- work(ctx, items[i])
			}
		})
	}
	for _, result := range results {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case out := <-result:
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := report(out); err != nil {
				return err
			}
		}
	}
	return nil
}
