package grader

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"math"
	"slices"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
	"sparkler/vmm"
)

//go:embed guest/notebook/*.py
var notebookFiles embed.FS

const notebookRunner = harnessDir + "/run_notebook.py"

// planNotebook makes a Python program of a notebook. It runs each cell in turn.
func planNotebook(b *build) {
	b.files = append(b.files, embeddedFolder(notebookFiles, "guest/notebook", harnessDir)...)
	b.files = append(b.files, harnessFile("unit/sparkler_cases.py"))
	b.run = []string{b.tools.program, notebookRunner, argument(b.main)}
	b.unbuffered = nil
	if _, err := b.notebook(); err != nil {
		b.unrunnable = visible(b.main) + " " + err.Error() + "."
	}
}

func (b *build) notebook() (*notebook.Notebook, error) {
	at := slices.IndexFunc(b.sources, func(f exercises.File) bool { return f.Name == b.main })
	return notebook.Parse(b.sources[at].Content)
}

// notebookKind runs a notebook from the top: once with the visible tests in it,
// which is the run that is shown, and once more with the hidden ones.
var notebookKind = &kind{
	claims: func(test exercises.Test) bool { return test.Cell != nil }, together: true,
	run: func(ctx context.Context, t *trial, tests []exercises.Test) ([]TestResult, error) {
		steps, err := t.runNotebook(ctx, tests[0].Hidden)
		if err != nil {
			return nil, err
		}
		results := make([]TestResult, len(tests))
		for i, test := range tests {
			results[i] = t.resultOf(test, uncompiled)
			if at := slices.IndexFunc(steps, func(s *step) bool { return s.test == test.Name }); at >= 0 {
				results[i] = t.cellResult(test, steps[at])
			}
		}
		return results, nil
	},
}

// runNotebook returns no steps for a program that is no sound notebook.
func (t *trial) runNotebook(ctx context.Context, hidden bool) ([]*step, error) {
	return fairly(t, func() ([]*step, error) { return t.tryNotebook(ctx, hidden) })
}

func (t *trial) tryNotebook(ctx context.Context, hidden bool) ([]*step, error) {
	built, err := t.use(ctx, t.program)
	if err != nil || !built.ok {
		t.built = built
		return nil, err
	}
	cells, err := t.job.mergedCells(t.program)
	if err != nil {
		return nil, err
	}
	// Where every test is hidden, there is still a run to show.
	if !hidden || t.shown == nil {
		steps := t.job.steps(cells, false)
		if err := t.runSteps(ctx, steps); err != nil {
			return nil, err
		}
		if t.shown = showNotebook(t.program.main, cells, steps); !hidden {
			return steps, nil
		}
	}
	steps := t.job.steps(cells, true)
	return steps, t.runSteps(ctx, steps)
}

// mergedCells returns the program's notebook with the teacher's cells in it.
func (j Job) mergedCells(b *build) ([]notebook.Merged, error) {
	teacher, err := notebook.Parse(j.Notebook)
	if err != nil || !notebook.Is(b.main) {
		return nil, InputError("the exercise has tests of cells, and no starter notebook")
	}
	student, err := b.notebook()
	if err != nil {
		return nil, InputError(fmt.Sprint(b.main, " ", err))
	}
	for _, key := range j.testedCells() {
		if at := teacher.Find(key); at < 0 || teacher.Cells[at].Type != notebook.Code {
			return nil, inputErrorf("the starter notebook has no code cell %q", key)
		}
	}
	return notebook.Merge(teacher, student, j.testedCells()), nil
}

func (j Job) testedCells() (keys []string) {
	for _, test := range j.Tests {
		if test.Cell != nil {
			keys = append(keys, test.Cell.ID)
		}
	}
	return keys
}

// steps lists the code of one run. A cell's hidden tests take the place of its visible ones.
func (j Job) steps(cells []notebook.Merged, hidden bool) (steps []*step) {
	for i, c := range cells {
		if c.Type != notebook.Code {
			continue
		}
		tests := slices.DeleteFunc(slices.Clone(j.Tests), func(t exercises.Test) bool {
			return !c.Teachers || t.Cell == nil || t.Cell.ID != c.Key() || t.Hidden && !hidden
		})
		if slices.ContainsFunc(tests, func(t exercises.Test) bool { return t.Hidden }) {
			tests = slices.DeleteFunc(tests, func(t exercises.Test) bool { return !t.Hidden })
		}
		for _, test := range tests {
			steps = append(steps, &step{cell: i + 1, code: cmp.Or(test.Cell.Code, c.Source), test: test.Name})
		}
		if len(tests) == 0 {
			steps = append(steps, &step{cell: i + 1, code: c.Source})
		}
	}
	return steps
}

// cellResult applies nbgrader's rule that a test cell which ends in a number earns that many points.
func (t *trial) cellResult(test exercises.Test, s *step) TestResult {
	e := s.ending
	e.printed = s.printed()
	partial := e.verdict == Passed && s.value != nil && *s.value >= 0 && *s.value < test.Points
	if partial {
		e.message = fmt.Sprintf("The test gave %g of its %g points.", math.Round(*s.value*1e4)/1e4, test.Points)
		if *s.value == 0 {
			e.verdict, partial = WrongAnswer, false
		}
	}
	r := t.resultOf(test, e)
	r.Case, r.Code = test.Cell.ID, excerpt(s.code, t.room)
	if partial {
		r.Partial, r.EarnedPoints = true, *s.value
	}
	return r
}

// ownCode returns a notebook's code cells, but for the teacher's, as files named for their places.
func (j Job) ownCode(file exercises.File) (cells []exercises.File) {
	merged, _ := j.mergedCells(&build{main: file.Name, sources: []exercises.File{file}})
	for i, c := range merged {
		if c.Type == notebook.Code && !c.Teachers {
			cells = append(cells, exercises.File{Name: fmt.Sprintf("%s, cell %d", file.Name, i+1), Content: c.Source})
		}
	}
	return cells
}

// notebookCommand starts the runner, which cuts the program's output short by itself.
func notebookCommand(b *build) vmm.Command {
	limits := b.limits
	limits.Output = max(limits.Output, maxNotebookReports)
	return vmm.Command{Args: []string{b.tools.program, notebookRunner}, Env: append(slices.Clip(b.env), "NBGRADER_EXECUTION=autograde"), Limits: vmm.WithDefaults(limits), Isolated: true}
}
