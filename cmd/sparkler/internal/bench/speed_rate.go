package bench

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// rateRow measures the submissions a second that each contender sustains.
type rateRow struct {
	language string
	target   float64 // times the peer's rate
}

// sustained is what one contender did in its blocks.
type sustained struct {
	mu    sync.Mutex
	waits []time.Duration
	rates []float64 // of each block
	// cpu is what the server and its sandboxes used meanwhile, or 0 if that is not known.
	cpu time.Duration
}

func (r rateRow) measure(ctx context.Context, s *Speed) error {
	// Two for each core keep it busy while one's answer is on its way.
	l, atOnce := languageOf(r.language), 2*runtime.GOMAXPROCS(0)
	s.report.heading("rate-%s: %s submissions of %d tests, %d at a time, in %d blocks of %v each", l.id, l.name, testsEach, atOnce, s.Rounds, s.Block)
	return onCampus(ctx, s.Program, serverOptions{exercises: []exercise{sumExercise(l)}}, func(c *campus) error {
		if skip, err := s.skips(ctx, c, l); skip {
			return err
		}
		if err := c.warmUp(ctx, c.nextStudent(), l, l.id); err != nil {
			return err
		}
		contenders := append([]contender{{ourName, c.submitRight}}, s.others(l, true)...)
		// The server has a second untimed turn, since only then does its pool stock a language.
		for _, one := range append(contenders[:1:1], contenders...) {
			if _, err := one.judge(ctx, l, rightProgram(l.id), sumTests); err != nil {
				return err
			}
		}
		if _, err := c.settle(ctx); err != nil {
			return err
		}
		results := make([]sustained, len(contenders))
		for round := range s.Rounds {
			for i := range contenders {
				i = (i + round) % len(contenders)
				if err := results[i].block(ctx, c, contenders[i], l, atOnce, s.Block); err != nil {
					return err
				}
			}
		}
		ours, last := rank(results[0].rates, 50), len(contenders)-1
		for i, one := range contenders {
			rates := results[i].rates
			s.report.line(one.name, "%.2f a second (blocks from %.2f to %.2f); %d submissions, each %s",
				rank(rates, 50), rank(rates, 0), rank(rates, 100), len(results[i].waits), ranks(results[i].waits, 50, 99))
		}
		if own := &results[0]; own.cpu > 0 {
			s.report.line("cost", "%s of CPU for each, in the server and its sandboxes", short(own.cpu/time.Duration(len(own.waits))))
		}
		if last == 0 {
			s.report.uncompared()
			return nil
		}
		times := ours / rank(results[last].rates, 50)
		s.report.target(times >= r.target, "%.2f× %s; the target is at least %v×", times, contenders[last].name, r.target)
		return nil
	})
}

// block begins submissions for so long, and sees them all through. It starts
// and ends on an idle server, so the pool's refills and teardowns are inside it.
func (u *sustained) block(ctx context.Context, c *campus, one contender, l language, atOnce int, length time.Duration) error {
	began, before := time.Now(), len(u.waits)
	cpuBefore, _ := c.wholeCPU()
	err := together(ctx, atOnce, inWholeRounds(atOnce, began.Add(length)), func(ctx context.Context, _ int) error {
		took, err := one.judge(ctx, l, rightProgram(l.id), sumTests)
		u.mu.Lock()
		defer u.mu.Unlock()
		u.waits = append(u.waits, took)
		return err
	})
	if err != nil {
		return err
	}
	ended := time.Now()
	idle, err := c.settle(ctx)
	// What the server does meanwhile is no other contender's cost.
	if one.name == ourName {
		cpu, _ := c.wholeCPU()
		ended, u.cpu = idle, u.cpu+cpu-cpuBefore
	}
	u.rates = append(u.rates, float64(len(u.waits)-before)/ended.Sub(began).Seconds())
	return err
}

// inWholeRounds allows calls until the end, and then up to a multiple of atOnce.
// A last, slow submission by itself would leave cores idle inside the block.
func inWholeRounds(atOnce int, end time.Time) func(i int) bool {
	var mu sync.Mutex
	allowed := atOnce
	return func(i int) bool {
		mu.Lock()
		defer mu.Unlock()
		for i >= allowed && time.Now().Before(end) {
			allowed += atOnce
		}
		return i < allowed
	}
}
