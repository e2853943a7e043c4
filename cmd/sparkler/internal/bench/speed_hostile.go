package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sparkler/grader"
)

// attacks are what hostile students run, each with the verdicts that can stop it.
var attacks = []struct {
	program string
	stopped map[grader.Verdict]bool
}{
	{"forks", map[grader.Verdict]bool{grader.MemoryLimit: true, grader.TimeLimit: true}},
	{"hog", map[grader.Verdict]bool{grader.MemoryLimit: true, grader.TimeLimit: true}},
	{"flood", map[grader.Verdict]bool{grader.OutputLimit: true, grader.TimeLimit: true}},
}

// attack has a student run a hostile program and then hand it in.
func attack(ctx context.Context, student *browser, e exercise, kind int) error {
	a := attacks[kind%len(attacks)]
	run, err := student.run(ctx, python, e.id, rightProgram(a.program), "")
	if err != nil {
		return err
	}
	r, err := student.grade(ctx, e, rightProgram(a.program))
	if err != nil {
		return err
	}
	if len(r.Result.Tests) != 1 || !a.stopped[run.Verdict] || !a.stopped[r.Result.Tests[0].Verdict] {
		return fmt.Errorf("no limit stopped the program %q: its Run ended with %q, and its submission with %v", a.program, run.Verdict, r.Result.Tests)
	}
	return nil
}

func measureHostile(ctx context.Context, s *Speed) error {
	others := max(s.Submissions/5, 1)
	s.report.heading("hostile: %d students run and submit fork bombs, memory hogs and output floods, while %d others are graded", s.Hostile, others)
	h := s.newHeavy()
	return onCampus(ctx, s.Program, serverOptions{exercises: []exercise{sumExercise(python), h.exercise}}, func(c *campus) error {
		if err := h.calibrate(ctx, c); err != nil {
			return err
		}
		hostile := c.students[:s.Hostile]
		c.students = c.students[s.Hostile:]
		var stopped, verdicts, runs tally
		calm, finish := context.WithCancel(ctx)
		defer finish()
		// Each sees their last attack through, so that all of them are counted.
		attacking := make(chan error)
		go func() {
			attacking <- together(ctx, len(hostile), upTo(len(hostile)), func(ctx context.Context, i int) error {
				for turn := i; turn == i || calm.Err() == nil; turn++ {
					next := time.Now().Add(2 * time.Second)
					stopped.add(attack(ctx, hostile[i], h.exercise, turn))
					// A second for each of its two parts keeps within a person's rate.
					if 2*(turn-i) >= runBurst {
						sleep(calm, time.Until(next))
					}
				}
				return nil
			})
		}()
		waits := make([]time.Duration, others)
		err := together(ctx, min(s.AtOnce, max(s.Hostile, 1)), upTo(others), func(ctx context.Context, i int) (err error) {
			if i%5 == 0 {
				verdicts.add(h.grade(ctx, c))
			} else {
				verdicts.add(c.gradeMixed(ctx, i))
			}
			waits[i], err = c.timeRun(ctx)
			runs.add(err)
			return nil
		})
		finish()
		err = errors.Join(err, <-attacking)
		s.report.line("others", "a fifth use %.0f%% of their time limit, and a fifth are flawed; their Runs take %s", 100*h.share, ranks(waits, 50, 95))
		stopped.print(s.report, stopped.good+stopped.bad, "attacks stopped by a limit")
		verdicts.print(s.report, others, "others graded as on an idle server")
		runs.print(s.report, others, "others' Runs right")
		return err
	})
}
