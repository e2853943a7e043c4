package grader

import (
	"context"
	"slices"

	"sparkler/exercises"
)

// kinds is the one list of the kinds of test. The first that claims a test runs it.
var kinds = []*kind{programKind}

// kind is a way of testing a submission.
type kind struct {
	claims func(exercises.Test) bool
	// run returns one result for each test, in order. The tests are all visible
	// or all hidden, and it may be called several times in a trial, never for a
	// visible test after a hidden one.
	run func(ctx context.Context, t *trial, tests []exercises.Test) ([]TestResult, error)
}

func kindOf(test exercises.Test) *kind {
	return kinds[slices.IndexFunc(kinds, func(k *kind) bool { return k.claims(test) })]
}

// programKind runs the student's program as it is.
var programKind = &kind{
	claims: func(exercises.Test) bool { return true },
	run: func(ctx context.Context, t *trial, tests []exercises.Test) ([]TestResult, error) {
		built, err := t.use(ctx, t.program)
		if err != nil {
			return nil, err
		}
		t.built = built
		j := t.judge
		results := make([]TestResult, len(tests))
		for i, test := range tests {
			tried := attempt{outcome: Outcome{Verdict: CompileError, Message: notCompiled.Message}}
			if built.ok {
				if tried, err = j.test(ctx, test); err != nil {
					return nil, err
				}
			}
			results[i] = j.report(test, tried)
		}
		return results, nil
	},
}
