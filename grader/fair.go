package grader

import "sparkler/vmm"

// CPU time is no fixed measure of work: beside other busy cores, or another tenant of the
// host, the same program can take twice as much. So a test is left running for twice its
// limit. If that was enough, it is run again in calm, where only the true limit counts.

const (
	calmTries = 3
	// maxOverruns is how often a program may prove too slow before it gets no more grace.
	// Without it, an endless loop would take twice as long to grade.
	maxOverruns = 2
)

// fairness is what a trial knows of its program's time limits.
type fairness struct {
	// graced is set during a first try.
	graced bool
	// overruns counts the processes that proved too slow, and doubts those of the present try that have yet to.
	overruns, doubts int
}

// fairly runs tests, and runs them again if the host's load may have cost one its time limit.
func (t *trial) fairly(run func() error) error {
	f := &t.fairness
	before := f.overruns
	f.graced, f.doubts = true, 0
	err := run()
	f.graced = false
	for try := 0; err == nil && f.doubts > 0; try++ {
		if try == calmTries {
			f.overruns += f.doubts
			break
		}
		// Those that were far too slow will be so again.
		f.doubts = before - f.overruns
		err = t.lease.Calmly(run)
	}
	return err
}

// timed returns the command of a test, with the grace that the trial still gives.
func (t *trial) timed(cmd vmm.Command) vmm.Command {
	f := &t.fairness
	graced := f.graced && f.overruns < maxOverruns
	if graced {
		cmd.Grace = vmm.WithDefaults(cmd.Limits).CPU
	}
	cmd.Overran = func(narrowly bool) {
		if graced && narrowly || !f.graced {
			f.doubts++
		} else {
			f.overruns++
		}
	}
	return cmd
}

// timed gives no grace to a build whose time-out is followed by a try of the optimised one.
func (j *judge) timed(b *build, cmd vmm.Command) vmm.Command {
	if j.trial == nil || b.optimise != nil {
		return cmd
	}
	return j.trial.timed(cmd)
}
