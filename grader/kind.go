package grader

import (
	"context"
	"slices"

	"sparkler/exercises"
	"sparkler/vmm/pool"
)

// kinds is the one list of the kinds of test. The first that claims a test runs it.
var kinds = []*kind{callKind, unitKind, notebookKind, scriptKind, commandKind, programKind, generatedKind}

// kind is a way of testing a submission.
type kind struct {
	claims func(exercises.Test) bool
	// before, if set, is called while the trial holds no sandbox yet.
	before func(ctx context.Context, g *Grader, asker pool.Request, job Job) error
	// run returns one result for each test, in order. The tests are all visible
	// or all hidden, and it may be called several times in a trial, never for a
	// visible test after a hidden one.
	run func(ctx context.Context, t *trial, tests []exercises.Test) ([]TestResult, error)
	// together gives run as many tests at once as can be. Otherwise it gets one at a time.
	together bool
	// plan is set by the kinds that start a program and judge its output.
	plan func(t *trial, test exercises.Test) (*build, error)
}

func kindOf(test exercises.Test) *kind {
	return kinds[slices.IndexFunc(kinds, func(k *kind) bool { return k.claims(test) })]
}

// programKind runs the student's program as it is.
var programKind = outputKind(
	func(test exercises.Test) bool { return !test.IsGenerated() },
	func(t *trial, _ exercises.Test) (*build, error) { return t.program, nil },
)

func outputKind(claims func(exercises.Test) bool, plan func(*trial, exercises.Test) (*build, error)) *kind {
	k := &kind{claims: claims, plan: plan}
	k.run = func(ctx context.Context, t *trial, tests []exercises.Test) (results []TestResult, err error) {
		for _, test := range tests {
			built, err := t.useFor(ctx, k, test)
			if err != nil {
				return nil, err
			}
			own := t.judge.build == t.program
			if own || !test.Hidden && t.built.output == "" {
				t.built = built
			}
			tried := attempt{outcome: notCompiled}
			if built.ok {
				if tried, err = t.judge.test(ctx, test); err != nil {
					return nil, err
				}
			} else if tried.outcome.ExitCode = 0; !own {
				tried.outcome.Message, tried.stderr = "The test did not compile with the program.", built.output
			}
			results = append(results, t.judge.report(test, tried))
		}
		return results, nil
	}
	return k
}

// useFor makes a test's program the one in the sandbox. Tests with the same text share a build.
func (t *trial) useFor(ctx context.Context, k *kind, test exercises.Test) (_ compiled, err error) {
	key := [2]string{test.Script, test.Command}
	if t.builds[key] == nil {
		// Only the last is kept, since each holds all the files.
		clear(t.builds)
		if t.builds[key], err = k.plan(t, test); err != nil {
			return compiled{}, err
		}
	}
	return t.use(ctx, t.builds[key])
}
