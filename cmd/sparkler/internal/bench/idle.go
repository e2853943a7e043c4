package bench

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"sparkler/vmm"
)

const (
	// A server is idle after so many looks in a row that find no work.
	idleLooks, lookEvery = 3, 20 * time.Millisecond
	// idleShare is the part of a core that timers may use in an idle server.
	idleShare  = 0.03
	idleWithin = 3 * time.Minute
)

func emulated() bool { return vmm.Scale(time.Second) > time.Second }

// settle waits until the server and its sandboxes have nothing left to do, and
// returns when they last had, to within a look: the pool is then full, and what was used is destroyed.
func (s *Server) settle(ctx context.Context) (time.Time, error) {
	share := idleShare
	// An emulated guest's timers are never quiet.
	if emulated() {
		share = 0.5
	}
	began := time.Now()
	busy := began
	before, wasRunning := s.activity()
	for quiet := 0; quiet < idleLooks; {
		if !sleep(ctx, vmm.Scale(lookEvery)) {
			return busy, ctx.Err()
		}
		now := time.Now()
		after, running := s.activity()
		quiet++
		if (running || wasRunning) && !emulated() || (after-before).Abs().Seconds() > share*vmm.Scale(lookEvery).Seconds() {
			quiet, busy = 0, now
		}
		if before, wasRunning = after, false; time.Since(began) > vmm.Scale(idleWithin) {
			return busy, fmt.Errorf("the server is still busy after %v with no request", vmm.Scale(idleWithin))
		}
	}
	return busy, nil
}

// warmUp runs a program until a warm path serves it. A server makes a
// language's files, and stocks its pool for it, only once it has been used.
func (s *Server) warmUp(ctx context.Context, who *browser, l language, name string) error {
	const tries = 5
	for range tries {
		code, on := programToRun(name)
		r, err := who.runRight(ctx, l, code, on)
		if err != nil {
			return err
		}
		if _, err := s.settle(ctx); err != nil || r.Warm {
			return err
		}
	}
	return nil
}

// activity adds up the CPU time of the living threads of the server and its
// sandboxes, and says whether one is running, or waiting for a core or the kernel.
func (s *Server) activity() (cpu time.Duration, running bool) {
	for _, proc := range append(s.sandboxProcesses(), s.proc()) {
		threads, _ := filepath.Glob(proc + "/task/*")
		for _, thread := range threads {
			// A thread that has ended leaves both empty.
			stat, _ := os.ReadFile(thread + "/stat")
			times, _ := os.ReadFile(thread + "/schedstat")
			state := string(stat[strings.LastIndexByte(string(stat), ')')+1:])
			running = running || strings.HasPrefix(state, " R") || strings.HasPrefix(state, " D")
			first, _, _ := strings.Cut(string(times), " ")
			nanoseconds, _ := strconv.ParseInt(first, 10, 64)
			cpu += time.Duration(nanoseconds)
		}
	}
	return cpu, running
}

// rest is settle for a server that may have many microVMs, whose timers
// never let an emulated host look idle. There it waits for a full pool.
func (s *Server) rest(ctx context.Context) error {
	if !emulated() {
		_, err := s.settle(ctx)
		return err
	}
	operator, err := s.operator(ctx)
	if err != nil {
		return err
	}
	defer operator.client.CloseIdleConnections()
	for starting := 1.0; starting > 0 && err == nil; {
		sleep(ctx, vmm.Scale(10*lookEvery))
		starting, err = operator.metric(ctx, `sparkler_pool_sandboxes{state="starting"}`)
	}
	return err
}
