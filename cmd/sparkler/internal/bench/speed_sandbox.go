package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/pool"
)

// restoreTarget is how many times faster than a boot a restore must be.
const restoreTarget = 5

// The marks for a microVM on hardware, as the p50, p95 and p99 in ms.
var (
	markedRanks   = []int{50, 95, 99}
	handOverMarks = []time.Duration{12, 18, 25}
	restoreMarks  = []time.Duration{45, 62, 85}
)

// measureSandboxes times the back end and the pool by themselves, with no server and no language.
func measureSandboxes(ctx context.Context, s *Speed) (err error) {
	samples := cmp.Or(s.Samples, 100)
	s.report.heading("sandbox: making, handing over and destroying one, %d times", samples)
	backend, err := s.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, backend.Close()) }()
	s.report.line("isolation", "%s: %s", backend.Isolation().Name, backend.Isolation().Detail)
	start, err := timeStarts(ctx, backend.Start, samples)
	if err != nil {
		return err
	}
	handOvers, err := timeHandOvers(ctx, backend, samples)
	if err != nil {
		return err
	}
	machines, isVM := backend.(*firecracker.Backend)
	label := "start"
	if isVM {
		label = "restore"
	}
	s.report.line(label, "%s", ranks(start.making, markedRanks...))
	s.report.line("hand-over", "%s", ranks(handOvers, markedRanks...))
	s.report.line("destroy", "%s", ranks(start.ending, markedRanks...))
	s.report.line("memory", "%.1f MB each, before a language is started in it", float64(rank(start.memory, 50))/vmm.MB)
	if !isVM {
		return nil
	}
	boot, err := timeStarts(ctx, machines.Boot, min(samples, 10))
	if err != nil {
		return err
	}
	s.report.line("boot", "%s, of %d", ranks(boot.making, markedRanks...), len(boot.making))
	faster := ratio(rank(boot.making, 50), rank(start.making, 50))
	s.report.promise(faster >= restoreTarget, "a restore is %.1f× as fast as a boot; the target is at least %d×", faster, restoreTarget)
	s.mark("hand-over", handOvers, handOverMarks)
	s.mark("restore", start.making, restoreMarks)
	return nil
}

func (s *Speed) mark(what string, times, marks []time.Duration) {
	text := fmt.Sprintf("the marks for a %s are %d/%d/%d ms", what, marks[0], marks[1], marks[2])
	if emulated() {
		s.report.line("emulated", "%s, which only hardware can show", text)
		return
	}
	within := func(p int, mark time.Duration) bool { return rank(times, p) <= mark*time.Millisecond }
	s.report.target(slices.EqualFunc(markedRanks, marks, within), "%s", text)
}

// lives are those of sandboxes that did nothing.
type lives struct {
	making, ending []time.Duration
	memory         []int64
}

// timeStarts times each start until the agent has answered. A first, which may make a template, is left out.
func timeStarts(ctx context.Context, start func(context.Context, vmm.Spec) (*vmm.Sandbox, error), samples int) (l lives, err error) {
	for i := range 1 + samples {
		began := time.Now()
		sandbox, err := start(ctx, vmm.SpecFor(vmm.Limits{}))
		if err != nil {
			return l, err
		}
		making := time.Since(began)
		// A jail's agent is this process's child, and is outside the jail's own count.
		memory := max(sandbox.Memory(), memoryOf(descendants("/proc/self")))
		began = time.Now()
		if err := sandbox.Close(); err != nil {
			return l, err
		}
		if i > 0 {
			l.making, l.ending, l.memory = append(l.making, making), append(l.ending, time.Since(began)), append(l.memory, memory)
		}
	}
	return l, nil
}

// timeHandOvers times from asking a full pool until the sandbox has run "true".
func timeHandOvers(ctx context.Context, backend vmm.Backend, samples int) (times []time.Duration, err error) {
	spec := vmm.SpecFor(vmm.Limits{})
	p := pool.New(backend, pool.Config{Warm: 2, Spec: spec})
	defer p.Close()
	for range samples {
		for deadline, full := time.Now().Add(vmm.Scale(time.Minute)), false; !full; {
			stats := p.Stats()
			full = stats.Ready >= 2 && stats.Starting == 0
			if !sleep(ctx, vmm.Scale(lookEvery)) || time.Now().After(deadline) {
				return nil, cmp.Or(ctx.Err(), errors.New("the pool does not fill"))
			}
		}
		began := time.Now()
		lease, err := p.Take(ctx, pool.Request{Owner: "bench", Priority: pool.Run, Spec: spec})
		if err != nil {
			return nil, err
		}
		exit, err := lease.Run(ctx, vmm.Command{Args: []string{"true"}, Last: true}, nil)
		times = append(times, time.Since(began))
		lease.Release()
		if err != nil || exit.Code != 0 {
			return nil, errors.Join(fmt.Errorf(`"true" ended with %d in a sandbox`, exit.Code), err)
		}
	}
	return times, nil
}
