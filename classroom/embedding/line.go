package embedding

import (
	"context"
	"runtime"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/throttle"
	"sparkler/vmm"
)

// A network's allowance is a burst and then one more per interval. A whole class may share it.
const runBurst, runEvery = 60, 2 * time.Second

const (
	// maxInLine and maxFromNetwork count those who run and those who wait.
	maxInLine, maxFromNetwork = 128, 32
	maxWait                   = 30 * time.Second
)

var errBusy = &classroom.Error{Code: classroom.Unavailable, Message: "Many people are running code just now. Try again in a moment.", RetryAfter: 5 * time.Second}

// line keeps all visitors together to half of the cores, so that no crowd can starve a class.
type line struct {
	runs  *throttle.Throttle
	seats chan struct{}

	mu       sync.Mutex
	total    int
	networks map[string]*network
}

// network has at most half of the seats, or one, so that its flood does not stand ahead of other networks.
type network struct {
	present int
	turn    chan struct{}
}

func newLine(clock *classroom.Clock) *line {
	return &line{
		runs:  throttle.New(clock, "runs from your network", runBurst, runEvery),
		seats: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/2)), networks: map[string]*network{},
	}
}

// do calls work once it is the turn of a visitor from address.
func (l *line) do(ctx context.Context, address string, work func() error) error {
	if err := l.runs.Take(address); err != nil {
		return err
	}
	from := l.join(address)
	if from == nil {
		return errBusy
	}
	defer l.leave(address)
	patience := time.NewTimer(vmm.Scale(maxWait))
	defer patience.Stop()
	for _, gate := range []chan struct{}{from.turn, l.seats} {
		select {
		case gate <- struct{}{}:
			defer func() { <-gate }()
		case <-patience.C:
			return errBusy
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return work()
}

func (l *line) join(address string) *network {
	l.mu.Lock()
	defer l.mu.Unlock()
	from := l.networks[address]
	if from == nil {
		from = &network{turn: make(chan struct{}, (cap(l.seats)+1)/2)}
	}
	if l.total == maxInLine || from.present == maxFromNetwork {
		return nil
	}
	l.networks[address] = from
	l.total++
	from.present++
	return from
}

func (l *line) leave(address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total--
	if l.networks[address].present--; l.networks[address].present == 0 {
		delete(l.networks, address)
	}
}
