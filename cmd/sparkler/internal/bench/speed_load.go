package bench

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// probeGap is the pause between the Runs that are timed under load.
	probeGap = 100 * time.Millisecond
	// The targets: of a Run's idle p95, and of the figures for a tenth of the submissions.
	loadedRunTarget, scaleTarget = 3, 1.2
)

// gradeMixed has the next student hand in a right program or, for every fifth i, a flawed one, and checks each verdict.
func (c *campus) gradeMixed(ctx context.Context, i int) error {
	e := sumExercise(python)
	code, passes := mixedProgram(python, i)
	r, err := c.nextStudent().grade(ctx, e, code)
	if err != nil {
		return err
	}
	return r.check(e, passes)
}

func (c *campus) timeRun(ctx context.Context) (time.Duration, error) {
	code, on := programToRun(python.id)
	r, err := c.nextStudent().runRight(ctx, python, code, on)
	return r.took, err
}

// flood is what a stream of submissions measured.
type flood struct {
	graded tally
	each   time.Duration // of the whole time, until the server was idle
	runs   []time.Duration
	memory int64
}

func (c *campus) flood(ctx context.Context, submissions, atOnce int) (*flood, error) {
	f, began := &flood{}, time.Now()
	var done sync.WaitGroup
	var runErr error
	flooding, stop := context.WithCancel(ctx)
	// A Run that is under way at the end is waited for, or the slowest would go uncounted.
	done.Go(func() {
		for runErr == nil && (sleep(flooding, probeGap) || len(f.runs) == 0) {
			var took time.Duration
			took, runErr = c.timeRun(ctx)
			f.runs = append(f.runs, took)
		}
	})
	err := together(ctx, atOnce, upTo(submissions), func(ctx context.Context, i int) error {
		f.graded.add(c.gradeMixed(ctx, i))
		return nil
	})
	stop()
	done.Wait()
	if err := errors.Join(err, runErr); err != nil {
		return nil, err
	}
	idle, err := c.settle(ctx)
	if err != nil {
		return nil, err
	}
	f.each = idle.Sub(began) / time.Duration(submissions)
	f.memory, err = c.peakMemory()
	return f, err
}

func measureLoad(ctx context.Context, s *Speed) error {
	return s.underLoad(ctx, func(*campus, *flood) error { return nil })
}

func measureScale(ctx context.Context, s *Speed) error {
	return s.underLoad(ctx, func(c *campus, first *flood) error {
		many := 10 * s.Submissions
		s.report.heading("scale: %d more, the same way", many)
		f, err := c.flood(ctx, many, s.AtOnce)
		if err != nil {
			return err
		}
		f.print(s.report, many)
		slower, larger := ratio(f.each, first.each), ratio(f.memory, first.memory)
		s.report.target(slower <= scaleTarget, "%.2f× the time for each; the target is at most %v×", slower, scaleTarget)
		s.report.target(larger <= scaleTarget, "%.2f× the server's memory; the target is at most %v×", larger, scaleTarget)
		return nil
	})
}

// underLoad measures the row "load", and then goes on with its server.
func (s *Speed) underLoad(ctx context.Context, then func(*campus, *flood) error) error {
	s.report.heading("load: %d Python submissions of %d tests, %d at a time, while a student runs", s.Submissions, testsEach, s.AtOnce)
	return onCampus(ctx, s.Program, serverOptions{exercises: []exercise{sumExercise(python)}}, func(c *campus) error {
		var idle []time.Duration
		for range warmUps + cmp.Or(s.Samples, 60) {
			_, err := c.settle(ctx)
			if err != nil {
				return err
			}
			took, err := c.timeRun(ctx)
			if err != nil {
				return err
			}
			idle = append(idle, took)
		}
		idle = idle[warmUps:]
		f, err := c.flood(ctx, s.Submissions, s.AtOnce)
		if err != nil {
			return err
		}
		s.report.line("idle", "%d Runs, %s", len(idle), ranks(idle, 50, 95, 99))
		f.print(s.report, s.Submissions)
		slower := ratio(rank(f.runs, 95), rank(idle, 95))
		s.report.target(slower <= loadedRunTarget, "a Run's p95 is %.2f× its idle value; the target is at most %v×", slower, loadedRunTarget)
		return then(c, f)
	})
}

func (f *flood) print(report *Report, submissions int) {
	report.line("meanwhile", "%d Runs, %s", len(f.runs), ranks(f.runs, 50, 95, 99))
	report.line("grading", "%s for each submission; the server's peak is %d MB", short(f.each), f.memory>>20)
	f.graded.print(report, submissions, "graded right")
}
