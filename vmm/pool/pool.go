// Package pool is the one scheduler of sandboxes and cores. It keeps sandboxes
// warm within a memory budget and hands each out once. It knows its callers only
// as an opaque owner and a priority, and leaves what runs inside to them.
package pool

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/cgroup"
)

// maxWaiting bounds the line for sandboxes, and that for compilers.
const maxWaiting = 4096

var (
	// ErrBusy means that no sandbox came free in time. Trying later may work.
	ErrBusy = errors.New("every sandbox is in use; try again in a moment")
	// ErrClosed means that the pool is shutting down.
	ErrClosed = errors.New("the sandbox pool is closed")
)

// Config sizes a pool. Every zero field but Warm takes a default.
type Config struct {
	// Warm is how many sandboxes of Spec wait when all is quiet. The pool grows
	// past it with demand. With 0, each is started when it is asked for.
	Warm int
	Spec vmm.Spec
	// Budget is the memory, in bytes, past which no sandbox is started. The
	// default is half of the host's, or of its container's.
	Budget int64
	// Cores is how many graded processes run at once. The default is one per CPU.
	Cores int
	// PerOwner is how many sandboxes one owner holds at once, sessions aside.
	// The default is four per core, and at least 16.
	PerOwner int
	// MaxWait bounds the wait for a sandbox. The default is 30 seconds.
	MaxWait time.Duration
	// IdleAfter is how long demand must be low before the pool shrinks. The
	// default is 30 seconds.
	IdleAfter time.Duration
	// Borrows says that the back end takes its sandboxes from other pools, so it is told of their standbys.
	Borrows bool
	Now     func() time.Time
	Log     *slog.Logger
}

// Request asks for a sandbox.
type Request struct {
	// Owner is who takes turns with the others.
	Owner    string
	Priority Priority
	Spec     vmm.Spec
	// Session marks a sandbox that is kept between uses.
	Session bool
	// companion marks the request of Lease.Companion.
	companion bool
	// calm marks the requests for a core of a lease that is in Calmly.
	calm bool
	// kind stands for Spec.Warm once the request is in line. It may be nil.
	kind *kind
}

// Stats is a pool's state at one moment.
type Stats struct {
	Ready, Starting, InUse int
	// Warm counts those of Ready that have standbys.
	Warm int
	// Waiting counts those in line for a sandbox, a core or a turn to compile.
	Waiting          int
	Cores, BusyCores int
	Memory, Budget   int64
}

// Pool hands out sandboxes. Its methods are safe for concurrent use.
type Pool struct {
	backend   vmm.Backend
	config    Config
	footprint int64
	ctx       context.Context
	cancel    context.CancelFunc
	tasks     sync.WaitGroup
	short     chan struct{}

	mu         sync.Mutex
	shelves    map[vmm.Spec]*shelf
	leases     map[*Lease]struct{}
	held       map[string]int // by owner, sessions aside
	cores      map[string]int // held, by owner
	line       queue[grant]
	coreLine   queue[struct{}]
	compilers  compilers
	busyCores  int
	companions int // in use
	starting   int
	leaving    int   // sandboxes being destroyed
	memory     int64 // of every sandbox from its start until it is destroyed

	calmCores int       // those of busyCores that were asked for in Calmly
	nextCalm  time.Time // before which no more are, while others are being graded

	kinds    map[vmm.Spec]*kind
	warming  int   // sandboxes being stocked
	promised int64 // memory for standbys that are starting in leased sandboxes
}

type grant struct {
	lease *Lease
	err   error
}

// New starts to fill a pool. The back end stays the caller's to close.
func New(backend vmm.Backend, c Config) *Pool {
	c.Spec = backend.Fit(c.Spec)
	c.Budget = cmp.Or(c.Budget, DefaultBudget())
	c.Cores = cmp.Or(c.Cores, runtime.GOMAXPROCS(0))
	c.PerOwner = cmp.Or(c.PerOwner, max(16, 4*c.Cores))
	c.MaxWait = cmp.Or(c.MaxWait, vmm.Scale(30*time.Second))
	c.IdleAfter = cmp.Or(c.IdleAfter, 30*time.Second)
	c.Log = cmp.Or(c.Log, slog.Default())
	if c.Now == nil {
		c.Now = time.Now
	}
	p := &Pool{
		backend: backend, config: c, footprint: backend.Isolation().Footprint,
		short:   make(chan struct{}),
		shelves: map[vmm.Spec]*shelf{c.Spec: {floor: c.Warm, want: c.Warm}},
		leases:  map[*Lease]struct{}{}, held: map[string]int{}, cores: map[string]int{},
		kinds: map[vmm.Spec]*kind{}, compilers: compilers{since: map[*waiter[struct{}]]time.Time{}},
	}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.update(func() {})
	p.tasks.Go(p.tend)
	return p
}

func hostMemory() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // fails only on a bad pointer
	return min(int64(info.Totalram)*int64(info.Unit), cgroup.OwnMemoryLimit())
}

// Take waits its turn for a sandbox that nobody has used.
func (p *Pool) Take(ctx context.Context, r Request) (*Lease, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	r.Spec = p.Fit(r.Spec)
	var w *waiter[grant]
	p.update(func() {
		if len(p.line.waiting) < maxWaiting {
			p.noteKind(&r)
			w = p.line.join(r, p.config.Now())
			p.noteDemand(r.Spec)
		}
	})
	if w == nil {
		return nil, ErrBusy
	}
	timeout := time.NewTimer(p.config.MaxWait)
	defer timeout.Stop()
	var err error
	select {
	case g := <-w.served:
		return g.lease, g.err
	case <-ctx.Done():
		err = ctx.Err()
	case <-timeout.C:
		err = ErrBusy
	case <-p.ctx.Done():
		err = ErrClosed
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.line.remove(w) {
		g := <-w.served
		return g.lease, g.err
	}
	p.line.leave(r.Owner)
	return nil, err
}

// Fit returns the spec of the sandboxes that serve a request for spec.
func (p *Pool) Fit(spec vmm.Spec) vmm.Spec {
	warm := spec.Warm
	spec.Warm = ""
	spec = p.backend.Fit(spec)
	spec.Warm = warm
	return spec
}

// Short signals that memory is short and that giving back a sandbox would help.
// The signal repeats for as long as that holds.
func (p *Pool) Short() <-chan struct{} { return p.short }

// Stats reports the pool's state.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	stats := Stats{
		Starting: p.starting, InUse: len(p.leases), Waiting: len(p.line.waiting) + len(p.coreLine.waiting) + len(p.compilers.line.waiting),
		Cores: p.config.Cores, BusyCores: p.busyCores, Memory: p.memory, Budget: p.config.Budget,
	}
	for _, s := range p.shelves {
		stats.Ready += len(s.ready)
	}
	for _, k := range p.kinds {
		stats.Warm += len(k.stock)
	}
	stats.Ready, stats.Starting = stats.Ready+stats.Warm, stats.Starting+p.warming
	return stats
}

// Close destroys every sandbox, those in use too, and waits until they are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.cancel()
	for _, s := range p.shelves {
		p.trim(s, 0)
	}
	for _, k := range p.kinds {
		p.forget(k)
	}
	for lease := range p.leases {
		p.release(lease)
	}
	p.mu.Unlock()
	p.tasks.Wait()
}

// update makes a change under the lock, then does whatever it made possible.
func (p *Pool) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if p.ctx.Err() == nil {
		p.handOutSandboxes()
		p.compilers.handOut(p.config.Now(), p.config.Cores)
		p.handOutCores()
		p.refill()
		p.restock()
	}
}
