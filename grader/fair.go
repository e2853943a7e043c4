package grader

import (
	"context"

	"sparkler/exercises"
	"sparkler/vmm"
)

// CPU time is no fixed measure of work: beside other busy cores, or another tenant of the host,
// the same program can take twice as much. So a test that runs out of it is tried with twice
// its limit. That run never counts, but if it ends in time, the test is run again in calm.

const (
	calmTries = 3
	// maxTooSlow is how many tests may prove too slow before the others get a single run.
	// It keeps an endless loop cheap to grade, and bounds the calm that a submission takes.
	maxTooSlow = 2
)

// fairness is what a trial knows of its program's time limits.
type fairness struct {
	// doubled is set while tests are tried with twice their limits.
	doubled bool
	// timeouts counts the processes that ran out of CPU time in the present try.
	timeouts, tooSlow int
}

// timed returns the command of a test with the limits of the present try.
func (f *fairness) timed(cmd vmm.Command) vmm.Command {
	if f.doubled {
		cmd.Limits = vmm.WithDefaults(cmd.Limits)
		cmd.Limits.CPU, cmd.Limits.Wall = 2*cmd.Limits.CPU, cmd.Limits.Wall+cmd.Limits.CPU
	}
	return cmd
}

func (f *fairness) note(exit vmm.Exit) {
	if exit.Limit == vmm.CPULimit && !exit.Starved {
		f.timeouts++
	}
}

// tried is what came of running some tests once.
type tried[T any] struct {
	value    T
	timeouts int
	shown    *Notebook
}

// fairly runs tests that can only be run together.
func fairly[T any](t *trial, run func() (T, error)) (T, error) {
	shown := t.shown
	try := func() (tried[T], error) {
		t.fairness.timeouts, t.shown = 0, shown
		value, err := run()
		return tried[T]{value, t.fairness.timeouts, t.shown}, err
	}
	final, err := try()
	if err == nil {
		final, err = recheck(t, final, try)
	}
	t.shown = final.shown
	return final.value, err
}

// runFairly runs tests of one kind, and rechecks each that was out of time by itself.
func (t *trial) runFairly(ctx context.Context, k *kind, tests []exercises.Test) ([]TestResult, error) {
	if k.inseparable {
		return fairly(t, func() ([]TestResult, error) { return k.run(ctx, t, tests) })
	}
	t.fairness.timeouts = 0
	results, err := k.run(ctx, t, tests)
	if err != nil || t.fairness.timeouts == 0 {
		return results, err
	}
	judged := func(r TestResult) tried[TestResult] {
		if r.Verdict == TimeLimit {
			return tried[TestResult]{value: r, timeouts: 1}
		}
		return tried[TestResult]{value: r}
	}
	for i := range tests {
		final, err := recheck(t, judged(results[i]), func() (tried[TestResult], error) {
			alone, err := k.run(ctx, t, tests[i:i+1])
			if err != nil {
				return tried[TestResult]{}, err
			}
			return judged(alone[0]), nil
		})
		if err != nil {
			return nil, err
		}
		results[i] = final.value
	}
	return results, nil
}

// recheck returns the try with the fewest time-outs under the true limits.
func recheck[T any](t *trial, best tried[T], try func() (tried[T], error)) (tried[T], error) {
	f := &t.fairness
	if best.timeouts == 0 || f.tooSlow >= maxTooSlow {
		return best, nil
	}
	f.doubled = true
	hope, err := try()
	f.doubled = false
	for left := calmTries; left > 0 && err == nil && best.timeouts > hope.timeouts; left-- {
		err = t.lease.Calmly(func() error {
			next, err := try()
			if err == nil && next.timeouts < best.timeouts {
				best = next
			}
			return err
		})
	}
	f.tooSlow += best.timeouts
	return best, err
}

// timed is that of the judge's trial, if it has one.
func (j *judge) timed(cmd vmm.Command) vmm.Command {
	if j.trial == nil {
		return cmd
	}
	return j.trial.fairness.timed(cmd)
}
