package bench

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"sparkler/vmm"
)

const (
	// heavyTolerance is how far a heavy program's share of its time limit may be from the aim.
	heavyTolerance = 0.03
	calibrations   = 8
)

// heavy is a program that does a fixed amount of work, and never looks at a clock.
type heavy struct {
	exercise exercise
	steps    int
	// These are shares of the time limit on an idle server: the one wanted, and the last measured.
	aim, share float64
}

func (s *Speed) newHeavy() *heavy {
	return &heavy{exercise: exercise{id: "bench-heavy", language: python, tests: sumTests[:1], timeLimit: s.TimeLimit}, aim: s.Share, steps: 100_000}
}

func (h *heavy) program() string {
	return strings.Replace(rightProgram("heavy"), "STEPS", strconv.Itoa(h.steps), 1)
}

func (h *heavy) onAim() bool { return math.Abs(h.share-h.aim) <= heavyTolerance }

// calibrate finds the number of steps, by the CPU time that the server itself reports.
func (h *heavy) calibrate(ctx context.Context, c *campus) error {
	limit := vmm.Scale(time.Duration(h.exercise.timeLimit * float64(time.Second))).Seconds()
	timings := 3
	if emulated() {
		timings = 1
	}
	for left := calibrations; ; left-- {
		var shares []float64
		for range timings {
			if err := c.rest(ctx); err != nil {
				return err
			}
			r, err := c.nextStudent().runRight(ctx, python, h.program(), sumTests[0])
			if err != nil {
				return err
			}
			shares = append(shares, r.CPUTime/limit)
		}
		if h.share = rank(shares, 50); h.onAim() || left == 1 {
			return nil
		}
		h.steps = int(float64(h.steps) * min(h.aim/h.share, 100))
	}
}

func (h *heavy) grade(ctx context.Context, c *campus) error {
	r, err := c.nextStudent().grade(ctx, h.exercise, h.program())
	if err != nil {
		return err
	}
	return r.check(h.exercise, 1)
}

func measureLimit(ctx context.Context, s *Speed) error {
	s.report.heading("limit: a program that uses %.0f%% of its %v s, graded %d times among %d other submissions, %d at a time",
		100*s.Share, s.TimeLimit, s.Heavy, s.Submissions, s.AtOnce)
	h := s.newHeavy()
	return onCampus(ctx, s.Program, serverOptions{exercises: []exercise{sumExercise(python), h.exercise}}, func(c *campus) error {
		if c.isolation == microVMs {
			if err := c.fillWithVMs(ctx, s); err != nil {
				return err
			}
		}
		if err := h.calibrate(ctx, c); err != nil {
			return err
		}
		s.report.target(h.onAim(), "%d steps use %.0f%% of the limit on the idle server; the aim is within %.0f points", h.steps, 100*h.share, 100*heavyTolerance)
		var passes, others tally
		all := s.Heavy + s.Submissions
		err := together(ctx, s.AtOnce, upTo(all), func(ctx context.Context, i int) error {
			// This spreads the heavy ones evenly.
			if (i+1)*s.Heavy/all > i*s.Heavy/all {
				passes.add(h.grade(ctx, c))
			} else {
				others.add(c.gradeMixed(ctx, i))
			}
			return nil
		})
		passes.print(s.report, s.Heavy, "passed")
		others.print(s.report, s.Submissions, "others graded right")
		return err
	})
}

// fillWithVMs starts the server again with a microVM for each submission at once, or as many as its memory budget holds.
func (c *campus) fillWithVMs(ctx context.Context, s *Speed) error {
	if err := c.stop(); err != nil {
		return err
	}
	c.students[0].client.CloseIdleConnections()
	c.options.flags = append(c.options.flags, "--pool-size", strconv.Itoa(s.AtOnce))
	if err := c.Start(ctx); err != nil {
		return err
	}
	if err := c.rest(ctx); err != nil {
		return err
	}
	s.report.line("microVMs", "%d are running, in %d MB", len(c.sandboxProcesses()), c.sandboxMemory()>>20)
	return nil
}
