package grader

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sparkler/exercises"
)

// unitKind runs the cases of a test framework's files, one file at a time.
var unitKind = &kind{
	claims: func(test exercises.Test) bool { return test.Unit != nil },
	before: makeKits, together: true,
	run: func(ctx context.Context, t *trial, tests []exercises.Test) ([]TestResult, error) {
		if slices.ContainsFunc(tests, exercises.Test.IsWholeFile) {
			return nil, InputError(`the exercise's unit test cases are not listed; run "sparkler check --write" on it`)
		}
		runs := map[string]*fileRun{}
		results := make([]TestResult, len(tests))
		for i, test := range tests {
			file := test.Unit.File
			if runs[file] = cmp.Or(runs[file], t.job.ran[file]); runs[file] == nil {
				cases := slices.DeleteFunc(slices.Clone(tests), func(other exercises.Test) bool { return other.Unit.File != file })
				var err error
				if runs[file], err = t.runUnitFile(ctx, cases); err != nil {
					return nil, err
				}
			}
			results[i] = t.resultOf(test, runs[file].endingOf(test.Unit.Case))
			results[i].Case = test.Unit.Case
		}
		return results, nil
	},
}

// fileRun is what came of one file's cases.
type fileRun struct {
	file string
	// started holds the cases in the order in which they ran.
	started []exercises.Case
	endings map[string]ending
	// stopped, if it has a verdict, says why the other cases did not run.
	stopped ending
	// timeLimit is that of the first case, and fixedNames says that any run would name the cases alike.
	timeLimit  time.Duration
	fixedNames bool
}

var notRun = ending{verdict: WrongAnswer, message: "The test was skipped or did not run, and that is no pass."}

func (r *fileRun) endingOf(name string) ending {
	if e, ran := r.endings[name]; ran {
		return e
	}
	if r.stopped.verdict != "" {
		return r.stopped
	}
	return notRun
}

// runUnitFile runs tests that are all of one file. If the first stands for the
// whole file, every case is run. The file is in the sandbox only meanwhile.
func (t *trial) runUnitFile(ctx context.Context, tests []exercises.Test) (*fileRun, error) {
	return fairly(t, func() (*fileRun, error) { return t.tryUnitFile(ctx, tests) })
}

func (t *trial) tryUnitFile(ctx context.Context, tests []exercises.Test) (*fileRun, error) {
	run := &fileRun{file: tests[0].Unit.File, endings: map[string]ending{}}
	f, err := frameworkOf(t.job.Program.Language, t.job.UnitFiles, run.file)
	if err != nil {
		return nil, err
	}
	run.timeLimit = tests[0].TimeLimit
	if built, err := t.useLibrary(ctx); err != nil || !built.ok {
		run.stopped = uncompiled
		return run, err
	}
	s := suite{library: t.library, kit: t.kit(&f.recipe), file: run.file, files: t.filesFor(tests[0])}
	run.fixedNames = f.fixedNames != nil && !slices.ContainsFunc(s.files, func(file exercises.File) bool { return !f.fixedNames(file.Content) })
	steps := f.plan(s)
	if steps.refusal != "" {
		run.stopped = ending{verdict: WrongAnswer, message: steps.refusal}
		return run, nil
	}
	files, paths := besideProgram(s.files)
	if err := t.lease.WriteFiles(ctx, slices.Concat(files, s.kit.files, steps.files)); err != nil {
		return nil, err
	}
	built := compiled{ok: true}
	if steps.compile != nil {
		built, err = t.compileHarness(ctx, steps.compile)
	}
	if err == nil && built.ok {
		err = t.runCases(ctx, f, steps, tests, run)
	}
	if err != nil {
		return nil, err
	}
	if err := t.lease.Remove(ctx, append(paths, suiteDir)...); err != nil || built.ok {
		return run, err
	}

	run.stopped = uncompiled
	if alone, err := t.compilesAlone(ctx); err != nil || !alone {
		return run, err
	}
	const advice = "The tests do not compile with the program. Check the names and the types of what they use."
	if tests[0].Hidden || len(tests) < len(t.job.VisibleOnly().Tests) {
		run.stopped.message, run.stopped.details = advice, built.output
	} else {
		// It is all that a student can see, so it is said once.
		t.built = compiled{output: advice + "\n" + built.output}
	}
	return run, nil
}

// filesFor returns a test's file with the helpers that it may have.
func (t *trial) filesFor(test exercises.Test) []exercises.File {
	files := t.job.UnitFiles
	if !test.Hidden {
		files = exercises.VisibleUnitFiles(files, t.job.Tests)
	}
	return slices.DeleteFunc(slices.Clone(files), func(f exercises.File) bool {
		_, hasCases := exercises.TestOfFile(t.job.Tests, f.Name)
		return hasCases && f.Name != test.Unit.File
	})
}
