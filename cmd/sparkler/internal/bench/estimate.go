package bench

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sparkler/vmm"
)

// The class that an estimate is for.
const (
	// RunEvery is the time between a student's runs.
	RunEvery = 5 * time.Minute
	// GradedWithin is how soon the last grade comes, when all submit at once.
	GradedWithin = 5 * time.Minute
	// Load is the share of the cores that typing and running may take. Past it, runs queue.
	Load = 0.7
)

// So many typists press so many keys each, to measure one.
const typists, typedKeys = 20, 25

// Costs are what a student in one language asks of a host.
type Costs struct {
	Language string // its name
	// Key, Run and Submission are the CPU time of the server and its sandboxes, with
	// the pool's refill. Where no cgroup counts that, they are the time until all is idle.
	Key, Run, Submission time.Duration
	ByClock              bool
	// Sandbox is the bytes that an editor's sandbox keeps between runs.
	Sandbox int64
}

// Capacity is how many students each thing allows.
type Capacity struct{ Working, Grading, Memory int }

// Capacity takes the host's cores, and the bytes that sandboxes may use.
func (c Costs) Capacity(cores int, budget int64) Capacity {
	busy := ratio(c.Key, keyEvery) + ratio(c.Run, RunEvery)
	return Capacity{
		Working: int(Load * float64(cores) / busy),
		Grading: int(float64(cores) * ratio(GradedWithin, c.Submission)),
		Memory:  int(budget / c.Sandbox),
	}
}

// Students is the class that the host holds.
func (c Capacity) Students() int { return min(c.Working, c.Grading, c.Memory) }

// MeasureCosts has a few students type, run and submit on a server of its own.
func MeasureCosts(ctx context.Context, program Program, language string) (costs Costs, err error) {
	e := sumExercise(languageOf(language))
	server, err := newServer(ctx, program, serverOptions{exercises: []exercise{e}, metered: true})
	if err != nil {
		return costs, err
	}
	defer func() { err = errors.Join(err, server.remove()) }()
	people, err := server.enrol(ctx, typists, e.id)
	if err != nil {
		return costs, fmt.Errorf("enrol the students: %w", err)
	}
	var class []*candidate
	for _, session := range people.students {
		c := newCandidate(server.host, session, e, 0)
		defer c.leave()
		if err := c.open(ctx); err != nil {
			return costs, err
		}
		class = append(class, c)
	}
	costs = Costs{Language: e.language.name, ByClock: !server.inCgroup()}
	err = costs.measure(ctx, server, class)
	return costs, err
}

func (c *Costs) measure(ctx context.Context, server *Server, class []*candidate) (err error) {
	run := func(who *candidate) (time.Duration, error) {
		return server.cost(ctx, func() error {
			_, err := who.run(ctx, 0)
			return err
		})
	}
	l := class[0].exercise.language
	if err := server.warmUp(ctx, class[0].browser, l, l.id); err != nil {
		return err
	}
	for _, who := range class[:warmUps] {
		if _, err := run(who); err != nil {
			return err
		}
	}
	before := server.sandboxMemory()
	if c.Run, err = run(class[warmUps]); err != nil {
		return err
	}
	c.Sandbox = max(server.sandboxMemory()-before, vmm.MB)
	// The last counts. Warming up is a small part of a slow one, which is not worth repeating.
	for _, who := range class[:warmUps+1] {
		if c.Submission, err = server.cost(ctx, func() error {
			r, err := who.grade(ctx, who.exercise, who.program)
			if err != nil {
				return err
			}
			return r.check(who.exercise, who.passes)
		}); err != nil {
			return err
		}
		if c.Submission > 2*time.Second {
			break
		}
	}
	c.Key, err = server.cost(ctx, func() error {
		return together(ctx, typists, upTo(typists), func(ctx context.Context, i int) (err error) {
			for k := 0; k < typedKeys && err == nil; k++ {
				class[i].editor.press(' ', time.Now())
				err = class[i].editor.save(ctx)
			}
			return err
		})
	})
	c.Key /= typists * typedKeys
	return err
}

// cost is that of some work, from an idle server to an idle server.
func (s *Server) cost(ctx context.Context, work func() error) (time.Duration, error) {
	if _, err := s.settle(ctx); err != nil {
		return 0, err
	}
	began := time.Now()
	before, counted := s.wholeCPU()
	if err := work(); err != nil {
		return 0, err
	}
	idle, err := s.settle(ctx)
	if after, _ := s.wholeCPU(); counted {
		return after - before, err
	}
	return idle.Sub(began), err
}
