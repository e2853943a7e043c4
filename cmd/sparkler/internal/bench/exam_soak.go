package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"runtime"
	"slices"
	"time"
)

const (
	soakFactor = 10
	// runBurst is less than what a person may run at once. After it, they run once a second.
	runBurst = 50
)

// gauge is one of the server's metrics. It is flat if it grows by no more than
// a share of its lowest reading plus the slack.
type gauge struct {
	metric, label string
	unit          float64
	share, slack  float64
}

var gauges = []gauge{
	{metric: "process_resident_memory_bytes", label: "MB resident", unit: 1 << 20, share: 0.2, slack: 16},
	{metric: "go_goroutines", label: "goroutines", unit: 1, share: 0.02, slack: 10},
	{metric: "process_open_fds", label: "descriptors", unit: 1, share: 0.02, slack: 10},
}

// flat compares with the lowest reading, or a pool that shrinks after the submissions would hide a leak.
func (g gauge) flat(readings []float64) bool {
	return readings[len(readings)-1] <= slices.Min(readings)*(1+g.share)+g.slack
}

// soak has everybody run until there have been ten times as many runs, and hand in.
func (s *sitting) soak(ctx context.Context) error {
	if slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.terminal == nil }) {
		return errors.New("there is no soak, as not everybody could open the exam")
	}
	operator, err := s.server.operator(ctx)
	if err != nil {
		return err
	}
	defer operator.client.CloseIdleConnections()
	var runs tally
	readings := make([][]float64, len(gauges))
	for round := range soakFactor {
		// The exam's own runs are the first round.
		for k := round * s.Runs; round > 0 && k < (round+1)*s.Runs; k++ {
			next := time.Now().Add(time.Second)
			if err := together(ctx, 2*runtime.GOMAXPROCS(0), upTo(s.Students), func(ctx context.Context, i int) error {
				_, err := s.candidates[i].run(ctx, len(s.candidates[i].script.keys))
				runs.add(err)
				return nil
			}); err != nil {
				return err
			}
			if k >= runBurst {
				sleep(ctx, time.Until(next))
			}
		}
		if err := s.readGauges(ctx, operator, readings); err != nil {
			return err
		}
	}
	runs.print(s.report, (soakFactor-1)*s.Students*s.Runs, "further Runs right")
	for i, g := range gauges {
		s.report.promise(g.flat(readings[i]), "%s flat, after each tenth of the Runs: %.0f", g.label, readings[i])
	}
	for _, c := range s.candidates {
		_, _, err := c.do(ctx, http.MethodPost, fmt.Sprintf("/exams/%d/hand-in", s.id), formType, nil, http.StatusSeeOther)
		s.pages.add(err)
	}
	return nil
}

// readGauges adds a reading of each to its list.
func (s *sitting) readGauges(ctx context.Context, operator *browser, readings [][]float64) error {
	// Each kept connection has a goroutine and a descriptor, and how many there are is chance.
	for _, c := range s.candidates {
		c.client.CloseIdleConnections()
	}
	sleep(ctx, idleLooks*lookEvery)
	for i, g := range gauges {
		value, err := operator.metric(ctx, g.metric)
		if err != nil {
			return err
		}
		readings[i] = append(readings[i], value/g.unit)
	}
	return nil
}
