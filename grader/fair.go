package grader

import (
	"context"
	"errors"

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
	// repeating is set during a recheck, and doubled during its run with twice the limits.
	repeating, doubled bool
	late               lateParts
	tooSlow            int
}

// lateParts names the cases or cells of a try that ran out of CPU time. A test that runs alone is "".
type lateParts map[string]bool

// beyond counts the parts that other does not have.
func (l lateParts) beyond(other lateParts) (n int) {
	for part := range l {
		if !other[part] {
			n++
		}
	}
	return n
}

// timed returns the command of a test with the limits of the present try.
func (f *fairness) timed(cmd vmm.Command) vmm.Command {
	if f.doubled {
		cmd.Limits = vmm.WithDefaults(cmd.Limits)
		cmd.Limits.CPU, cmd.Limits.Wall = 2*cmd.Limits.CPU, cmd.Limits.Wall+cmd.Limits.CPU
	}
	return cmd
}

// note takes the end of a process, and the part that it was running.
func (f *fairness) note(exit vmm.Exit, part string) {
	if exit.Limit == vmm.CPULimit && !exit.Starved {
		if f.late == nil {
			f.late = lateParts{}
		}
		f.late[part] = true
	}
}

// futile reports whether the present try is a repeat that can no longer count, and so may stop.
func (f *fairness) futile() bool { return f.repeating && f.spentBy(f.late) }

func (f *fairness) spentBy(late lateParts) bool { return f.tooSlow+len(late) >= maxTooSlow }

// tried is what came of running some tests once.
type tried[T any] struct {
	value T
	late  lateParts
	shown *Notebook
}

// fairly runs and rechecks tests that share a process, and so can only be repeated together.
// It leaves no late parts for recheckAlone.
func fairly[T any](t *trial, run func() (T, error)) (T, error) {
	shown := t.shown
	try := func() (tried[T], error) {
		t.fairness.late, t.shown = nil, shown
		value, err := run()
		return tried[T]{value, t.fairness.late, t.shown}, err
	}
	final, err := try()
	if err == nil {
		final, err = recheck(t, final, try)
	}
	t.shown, t.fairness.late = final.shown, nil
	return final.value, err
}

// recheckAlone returns the result that counts of a test that has a process to itself.
func (t *trial) recheckAlone(ctx context.Context, k *kind, test exercises.Test, first TestResult) (TestResult, error) {
	judged := func(r TestResult) tried[TestResult] {
		if r.Verdict == TimeLimit {
			return tried[TestResult]{value: r, late: lateParts{"": true}}
		}
		return tried[TestResult]{value: r}
	}
	final, err := recheck(t, judged(first), func() (tried[TestResult], error) {
		results, err := k.run(ctx, t, []exercises.Test{test})
		if err != nil {
			return tried[TestResult]{}, err
		}
		return judged(results[0]), nil
	})
	return final.value, err
}

// recheck returns the try under the true limits with the fewest time-outs that twice the limits avoid.
func recheck[T any](t *trial, best tried[T], try func() (tried[T], error)) (tried[T], error) {
	f := &t.fairness
	if len(best.late) == 0 || f.spentBy(nil) {
		return best, nil
	}
	f.repeating, f.doubled = true, true
	defer func() { f.repeating, f.tooSlow = false, f.tooSlow+len(best.late) }()
	hope, err := try()
	f.doubled = false
	if _, ok := errors.AsType[CheckerError](err); ok {
		err = nil // it was on output that may never come in time
	}
	for left := calmTries; left > 0 && err == nil && !f.spentBy(hope.late) && best.late.beyond(hope.late) > 0; left-- {
		err = t.lease.Calmly(func() error {
			next, err := try()
			if err == nil && !f.spentBy(next.late) && next.late.beyond(hope.late) < best.late.beyond(hope.late) {
				best = next
			}
			return err
		})
	}
	return best, err
}
