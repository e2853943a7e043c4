package grader

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/grader/compare"
	"sparkler/vmm"
)

const (
	// leastFileRead is how much of a written file is compared, unless twice the expected text is more.
	leastFileRead = 256 << 10
	// maxFilesShown bounds the given files of a result, and likewise the expected ones.
	maxFilesShown = 5
)

// FileResult is a file that a test gave to the program, or expected from it.
type FileResult struct {
	Name  string `json:"name"`
	Given bool   `json:"given,omitempty"`
	// Content is what was given or expected, and Actual what the program left.
	Content string `json:"content"`
	Actual  string `json:"actual,omitempty"`
	Missing bool   `json:"missing,omitempty"`
	Wrong   bool   `json:"wrong,omitempty"`
}

// withoutLeftovers returns each file that the tests expect the program to write as the
// starter has it, or not at all. A Run leaves its own in the draft, where it would fail a
// program that appends and pass one that writes nothing. Source files stay the student's.
func withoutLeftovers(e *exercises.Exercise, files []exercises.File) []exercises.File {
	written := map[string]bool{}
	for _, test := range e.Tests {
		for _, f := range test.ExpectedFiles {
			written[f.Name] = f.Name != e.Main && !IsSource(e.Language, f.Name)
		}
	}
	own := slices.DeleteFunc(slices.Clone(files), func(f exercises.File) bool { return written[f.Name] })
	return overlay(own, slices.DeleteFunc(slices.Clone(e.Starter), func(f exercises.File) bool { return !written[f.Name] }))
}

// withFiles does work on a core, while a test's files lie beside the program.
func withFiles[T any](ctx context.Context, j *judge, test exercises.Test, work func() (T, error)) (result T, err error) {
	var given []vmm.File
	var tops []string
	for _, f := range test.Files {
		top, _, _ := strings.Cut(f.Name, "/")
		given, tops = append(given, vmm.File{Path: vmm.WorkDir + "/" + f.Name, Data: []byte(f.Content)}), append(tops, vmm.WorkDir+"/"+top)
	}
	// The program's own files in those places make way, and come back afterwards.
	displaced := slices.DeleteFunc(slices.Clone(j.files), func(f vmm.File) bool {
		return !slices.ContainsFunc(tops, func(top string) bool { return within(f.Path, top) })
	})
	beside := slices.DeleteFunc(slices.Clone(displaced), func(f vmm.File) bool {
		return slices.ContainsFunc(given, func(g vmm.File) bool { return within(f.Path, g.Path) || within(g.Path, f.Path) })
	})
	if err := j.replace(ctx, tops, append(beside, runnable(given)...)); err != nil {
		return result, err
	}
	done, err := j.lease.Core(ctx)
	if err != nil {
		return result, err
	}
	defer done()
	if result, err = work(); err != nil {
		return result, err
	}
	return result, j.replace(ctx, tops, displaced)
}

func (j *judge) replace(ctx context.Context, paths []string, files []vmm.File) (err error) {
	if len(paths) == 0 {
		return nil
	}
	if err = j.lease.Remove(ctx, paths...); err == nil {
		err = j.lease.WriteFiles(ctx, files)
	}
	if err != nil {
		return fmt.Errorf("changing a test's files: %w", err)
	}
	return nil
}

func wanted(test exercises.Test) (files []*vmm.Collected) {
	for _, f := range test.ExpectedFiles {
		files = append(files, &vmm.Collected{Name: f.Name, Max: int64(max(leastFileRead, 2*len(f.Content)) + 1)})
	}
	return files
}

// compareFiles judges what the program wrote as its output would be, or by the default rule if that compares no text.
func (a *attempt) compareFiles(c exercises.Compare, test exercises.Test) error {
	if !c.Rule.NeedsExpected() {
		c = exercises.Compare{}
	}
	for i, left := range a.collected {
		f := FileResult{Name: left.Name, Content: test.ExpectedFiles[i].Content, Actual: string(left.Data), Missing: !left.Found}
		matches, err := compare.Match(c, f.Actual, f.Content)
		if err != nil {
			return err
		}
		f.Wrong = !matches || f.Missing || int64(len(left.Data)) == left.Max
		a.files = append(a.files, f)
	}
	return nil
}

func (a attempt) wrongFile() *FileResult {
	if at := slices.IndexFunc(a.files, func(f FileResult) bool { return f.Wrong }); at >= 0 {
		return &a.files[at]
	}
	return nil
}

// shownFiles picks and shortens the files of a result. Wrong ones come before right ones.
func shownFiles(test exercises.Test, written []FileResult, room int) (files []FileResult) {
	for _, f := range test.Files[:min(len(test.Files), maxFilesShown)] {
		files = append(files, FileResult{Name: f.Name, Given: true, Content: f.Content})
	}
	most := len(files) + maxFilesShown
	for _, wrong := range []bool{true, false} {
		for _, f := range written {
			if f.Wrong == wrong && len(files) < most {
				files = append(files, f)
			}
		}
	}
	for i := range files {
		each := max(minTestText, room/len(files))
		files[i].Content, files[i].Actual = excerpt(files[i].Content, each), excerpt(files[i].Actual, each)
	}
	return files
}
