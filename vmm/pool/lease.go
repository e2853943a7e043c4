package pool

import (
	"context"
	"time"

	"sparkler/vmm"
)

// Lease is a sandbox in one owner's hands.
type Lease struct {
	*vmm.Sandbox
	pool    *Pool
	request Request
	began   time.Time
	memory  int64 // as last measured, and guarded by the pool's lock
	// warming is closed when the latest KeepWarm has reached the sandbox.
	warming chan struct{}
}

// Release has the sandbox destroyed in the background. A second call does nothing.
func (l *Lease) Release() {
	l.pool.update(func() { l.pool.release(l) })
}

// Measured returns the memory, in bytes, with which the sandbox counts against the budget.
func (l *Lease) Measured() int64 {
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	return l.memory
}

// Companion takes a second sandbox for work that cannot go on without it. If
// such requests waited like others, all could hold one sandbox and wait for
// another. So they go first in line, are not held to PerOwner, and one at a time
// may pass the budget. A companion must not ask for one itself.
func (l *Lease) Companion(ctx context.Context, spec vmm.Spec) (*Lease, error) {
	return l.pool.Take(ctx, Request{Owner: l.request.Owner, Priority: l.request.Priority, Spec: spec, companion: true})
}

func (p *Pool) handOutSandboxes() {
	for _, s := range p.shelves {
		p.dropDead(s)
	}
	p.dropDeadWarm()
	for {
		w := p.line.next(p.config.Now(), func(r Request) bool {
			return p.mayHold(r) && (r.kind.next() >= 0 || len(p.shelves[r.Spec].ready) > 0)
		})
		if w == nil {
			return
		}
		lease := &Lease{pool: p, request: w.Request, began: p.config.Now()}
		p.furnish(lease)
		p.leases[lease] = struct{}{}
		if !w.Session {
			p.held[w.Owner]++
		}
		if w.companion {
			p.companions++
		}
		p.line.serve(w, grant{lease: lease})
	}
}

func (p *Pool) mayHold(r Request) bool {
	return r.Session || r.companion || p.held[r.Owner] < p.config.PerOwner
}

func (p *Pool) release(l *Lease) {
	if _, ok := p.leases[l]; !ok {
		return
	}
	delete(p.leases, l)
	owner := l.request.Owner
	p.line.leave(owner)
	if !l.request.Session {
		countDown(p.held, owner)
	}
	if l.request.companion {
		p.companions--
	}
	p.destroy(l.Sandbox, l.memory)
}

func (p *Pool) destroy(sandbox *vmm.Sandbox, memory int64) {
	p.leaving++
	p.tasks.Go(func() {
		if err := sandbox.Close(); err != nil {
			p.config.Log.Error("cannot remove a sandbox", "error", err)
		}
		p.update(func() {
			p.leaving--
			p.memory -= memory
		})
	})
}

func countDown(counts map[string]int, owner string) {
	if counts[owner]--; counts[owner] == 0 {
		delete(counts, owner)
	}
}
