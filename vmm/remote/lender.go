package remote

import (
	"context"
	"errors"
	"io"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// betweenUses is the idle time after which a sandbox is taken to be between
// uses, and not between two calls of one.
const betweenUses = 2 * time.Second

// Lender hands sandboxes of a pool to Backends. Its methods are safe for concurrent use.
type Lender struct {
	pool  *pool.Pool
	ctx   context.Context
	stop  context.CancelFunc
	tasks sync.WaitGroup

	mu       sync.Mutex
	relays   map[*vmm.Relay]*lent
	loans    int // asked for and not yet over
	issued   int
	draining bool
}

type lent struct {
	lease *pool.Lease
	// cooled is when its standbys were last ended.
	cooled time.Time
}

// NewLender returns a Lender that answers for the pool's memory as a table of
// sessions would: idle sandboxes lose their standbys, and then the one idle for longest goes.
func NewLender(p *pool.Pool) *Lender {
	l := &Lender{pool: p, relays: map[*vmm.Relay]*lent{}}
	l.ctx, l.stop = context.WithCancel(context.Background())
	l.tasks.Go(func() {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for {
			select {
			case <-l.ctx.Done():
				return
			case <-ticker.C:
				if p.Tight() {
					l.cool()
				}
			case <-p.Short():
				if idle := l.idle(); !l.cool() && len(idle) > 0 {
					idle[0].Stop()
				}
			}
		}
	})
	return l
}

// Lend serves one Backend.Start on conn, and returns when the sandbox has been given back.
// It reports whether none would start, for another reason than a lack of room.
func (l *Lender) Lend(conn io.ReadWriteCloser) (failed bool) {
	defer conn.Close()
	defer context.AfterFunc(l.ctx, func() { _ = conn.Close() })()
	var spec vmm.Spec
	if Receive(conn, &spec) != nil {
		return false
	}
	l.mu.Lock()
	l.loans++
	l.issued++
	// The borrower's own pool has made people take turns, so each loan is an owner here.
	request, draining := pool.Request{Owner: "loan " + strconv.Itoa(l.issued), Priority: pool.Run, Spec: spec, Session: true}, l.draining
	l.mu.Unlock()
	var relay *vmm.Relay
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.loans--
		delete(l.relays, relay)
	}()
	if draining {
		_ = Send(conn, loan{Error: "it is being drained", Busy: true})
		return false
	}
	lease, err := l.pool.Take(l.ctx, request)
	if err != nil {
		passing := errors.Is(err, pool.ErrBusy) || errors.Is(err, pool.ErrClosed) || l.ctx.Err() != nil
		_ = Send(conn, loan{Error: err.Error(), Busy: passing})
		return !passing
	}
	defer lease.Release()
	if Send(conn, loan{HostClock: lease.HasHostClock()}) != nil {
		return false
	}
	relay = lease.Relay(conn)
	l.mu.Lock()
	l.relays[relay] = &lent{lease: lease}
	l.mu.Unlock()
	relay.Wait()
	return false
}

// Nearby is the way to the Lender from its own process, which needs no NATS.
func (l *Lender) Nearby(name string) Host {
	return Host{Name: name, Dial: func(context.Context) (io.ReadWriteCloser, error) {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.ctx.Err() != nil {
			return nil, pool.ErrClosed
		}
		ours, theirs := net.Pipe()
		l.tasks.Go(func() { l.Lend(ours) })
		return theirs, nil
	}}
}

// Lent counts the sandboxes that are out, or about to be.
func (l *Lender) Lent() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loans
}

// cool ends the standbys of the sandboxes between uses, and reports whether any may have had some.
func (l *Lender) cool() (some bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for relay, out := range l.relays {
		if idle := relay.Idle(); idle > vmm.Scale(betweenUses) && time.Since(out.cooled) > idle {
			out.lease.KeepWarm("")
			out.cooled, some = time.Now(), true
		}
	}
	return some
}

// idle lists the sandboxes that are between uses, the longest idle first.
func (l *Lender) idle() []*vmm.Relay {
	l.mu.Lock()
	defer l.mu.Unlock()
	times := map[*vmm.Relay]time.Duration{}
	for relay := range l.relays {
		if idle := relay.Idle(); idle > vmm.Scale(betweenUses) {
			times[relay] = idle
		}
	}
	return slices.SortedFunc(maps.Keys(times), func(a, b *vmm.Relay) int { return int((times[b] - times[a]).Milliseconds()) })
}

// Drain lends no more, and takes back each sandbox once nothing runs in it. It returns when all are back or ctx ends.
func (l *Lender) Drain(ctx context.Context) {
	l.mu.Lock()
	l.draining = true
	l.mu.Unlock()
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for l.Lent() > 0 {
		for _, relay := range l.idle() {
			relay.Stop()
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

// Close takes back every sandbox. Close it before its pool.
func (l *Lender) Close() {
	l.mu.Lock()
	l.stop()
	l.mu.Unlock()
	l.tasks.Wait()
}
