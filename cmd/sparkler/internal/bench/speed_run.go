package bench

import (
	"cmp"
	"context"
	"time"
)

// warmUps are untimed turns, in which caches fill and the pool learns what is wanted.
const warmUps = 2

// runRow times one Run at a time on an idle server.
type runRow struct {
	language, what string
	samples        int
	target         float64 // of the bare commands' time
	plot           bool
}

// refills is what the server did around each Run.
type refills struct {
	// busy and cpuAfter are from the answer until the server is idle, and cpu from the request.
	busy, cpuAfter, cpu []time.Duration
	warm                int
	// memory is that of the idle sandboxes at the end.
	memory int64
}

func (r runRow) measure(ctx context.Context, s *Speed) error {
	l, samples, name := languageOf(r.language), cmp.Or(s.Samples, r.samples), r.language
	if r.plot {
		name = "plot"
	}
	s.report.heading("run-%s: Run of %s, pool warm, %d times", name, r.what, samples)
	return onCampus(ctx, s.Program, serverOptions{}, func(c *campus) error {
		if skip, err := s.skips(ctx, c, l); skip {
			return err
		}
		if err := c.warmUp(ctx, c.nextStudent(), l, name); err != nil {
			return err
		}
		var after refills
		// The peer would build matplotlib's font cache anew for each plot.
		contenders := append([]contender{{ourName, after.runOn(c)}}, s.others(l, !r.plot)...)
		times := make([][]time.Duration, len(contenders))
		first := -warmUps
		// An emulated host has no time worth measuring, and takes minutes for a turn.
		if emulated() {
			first = 0
		}
		for turn := first; turn < samples; turn++ {
			if turn == 0 {
				after = refills{}
			}
			for i := range contenders {
				// The order moves round, so that nobody always follows the same other.
				i = (i + turn + warmUps) % len(contenders)
				if _, err := c.settle(ctx); err != nil {
					return err
				}
				code, on := programToRun(name)
				took, err := contenders[i].judge(ctx, l, code, []test{on})
				if err != nil {
					return err
				}
				if turn >= 0 {
					times[i] = append(times[i], took)
				}
			}
		}
		after.memory = c.sandboxMemory()
		r.print(s.report, contenders, times, after)
		if c.isolation == microVMs {
			s.report.promise(after.warm == samples, "the warm path is in use in microVMs")
		}
		return nil
	})
}

func (r runRow) print(report *Report, contenders []contender, times [][]time.Duration, after refills) {
	ours := rank(times[0], 50)
	report.line(contenders[0].name, "%s; %d of %d on a warm path", ranks(times[0], 50, 99), after.warm, len(times[0]))
	for i := 1; i < len(contenders); i++ {
		report.line(contenders[i].name, "%s; Sparkler takes %.2f×", ranks(times[i], 50, 99), ratio(ours, rank(times[i], 50)))
	}
	cpu := "its CPU time is not measured"
	if len(after.cpu) > 0 {
		cpu = short(rank(after.cpuAfter, 50)) + " of CPU in that time, " + short(rank(after.cpu, 50)) + " from the request on"
	}
	report.line("refill", "idle again within %s of the answer; %s", short(max(rank(after.busy, 50), lookEvery)), cpu)
	report.line("memory", "%d MB in the waiting sandboxes", after.memory>>20)
	if len(contenders) == 1 {
		report.uncompared()
		return
	}
	share := ratio(ours, rank(times[1], 50))
	report.target(share <= r.target, "%.2f× bare; the target is at most %v×", share, r.target)
}

// runOn returns the server's way to judge one test, which also notes the work that follows it.
func (f *refills) runOn(c *campus) func(context.Context, language, string, []test) (time.Duration, error) {
	return func(ctx context.Context, l language, code string, tests []test) (time.Duration, error) {
		before, known := c.wholeCPU()
		r, err := c.nextStudent().runRight(ctx, l, code, tests[0])
		if err != nil {
			return 0, err
		}
		answered := time.Now()
		atAnswer, _ := c.wholeCPU()
		idle, err := c.settle(ctx)
		f.busy = append(f.busy, idle.Sub(answered))
		if atIdle, _ := c.wholeCPU(); known {
			f.cpuAfter, f.cpu = append(f.cpuAfter, atIdle-atAnswer), append(f.cpu, atIdle-before)
		}
		if r.Warm {
			f.warm++
		}
		return r.took, err
	}
}
