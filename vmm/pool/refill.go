package pool

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"sparkler/vmm"
)

const (
	// maxGrowth is how many sandboxes past Warm demand can keep ready.
	maxGrowth = 32
	// startTimeout leaves room for a template's first boot.
	startTimeout = 2 * time.Minute
	tendEvery    = 250 * time.Millisecond
	retryAfter   = 5 * time.Second
	// maxSample is how many sandboxes one round measures while memory is ample.
	// A lecture hall has a thousand, nearly all idle.
	maxSample = 128
)

// shelf holds the ready sandboxes of one spec.
type shelf struct {
	ready    []*vmm.Sandbox
	starting int
	// want is how many to keep ready. Demand raises it, and quiet lowers it to floor.
	want, floor int
	lastDemand  time.Time
	// After a failed start, none is tried before retryAt unless someone waits.
	retryAt time.Time
}

func (p *Pool) noteDemand(spec vmm.Spec) {
	s := p.shelves[spec]
	if s == nil {
		s = &shelf{}
		p.shelves[spec] = s
	}
	if len(s.ready) <= 1 {
		s.lastDemand = p.config.Now()
	}
	if len(s.ready) == 0 && p.config.Warm > 0 {
		s.want = min(s.want+1, s.floor+maxGrowth)
	}
}

// refill starts sandboxes, first for those who wait and then for the shelves.
func (p *Pool) refill() {
	now := p.config.Now()
	needed := map[vmm.Spec]int{}
	for _, w := range p.line.waiting {
		if p.mayHold(w.Request) {
			needed[w.Spec]++
		}
	}
	for p.starting < p.config.Cores {
		w := p.line.next(now, func(r Request) bool {
			return p.mayHold(r) && needed[r.Spec] > p.shelves[r.Spec].starting
		})
		if w == nil {
			break
		}
		if stuck := w.companion && p.companions+p.starting == 0; !p.hasRoom() && !stuck {
			p.makeRoom()
			return
		}
		p.start(w.Spec)
	}
	for spec, s := range p.shelves {
		for len(s.ready)+s.starting < s.want+needed[spec] && p.starting < p.config.Cores &&
			p.hasRoom() && !now.Before(s.retryAt) {
			p.start(spec)
		}
	}
}

// hasRoom always allows one sandbox, so that a tiny budget is slow and not stuck.
func (p *Pool) hasRoom() bool {
	return p.memory == 0 || p.memory+p.footprint <= p.config.Budget
}

// makeRoom gives up one ready sandbox, or else a hog's, or else asks for a session's.
func (p *Pool) makeRoom() {
	if p.leaving > 0 || p.dropWarm() {
		return
	}
	for _, s := range p.shelves {
		if len(s.ready) > 0 {
			p.trim(s, len(s.ready)-1)
			return
		}
	}
	if lease := p.hog(); lease != nil {
		p.config.Log.Warn("memory is short, so the largest run of its heaviest user is stopped", "owner", lease.request.Owner)
		p.release(lease)
		return
	}
	select {
	case p.short <- struct{}{}:
	default:
	}
}

// hog returns the largest sandbox of an owner whose runs hold over a quarter of
// the budget while somebody else waits. Grading is never stopped.
func (p *Pool) hog() (largest *Lease) {
	held := map[string]int64{}
	for lease := range p.leases {
		if lease.request.Priority == Run {
			held[lease.request.Owner] += lease.memory - p.footprint
		}
	}
	for lease := range p.leases {
		owner := lease.request.Owner
		if lease.request.Priority == Run && held[owner] > p.config.Budget/4 && (largest == nil || lease.memory > largest.memory) &&
			slices.ContainsFunc(p.line.waiting, func(w *waiter[grant]) bool { return w.Owner != owner }) {
			largest = lease
		}
	}
	return largest
}

func (p *Pool) start(spec vmm.Spec) {
	s := p.shelves[spec]
	s.starting++
	p.starting++
	p.memory += p.footprint
	p.tasks.Go(func() {
		ctx, cancel := context.WithTimeout(p.ctx, vmm.Scale(startTimeout))
		defer cancel()
		sandbox, err := p.backend.Start(ctx, spec)
		p.update(func() {
			s.starting--
			p.starting--
			switch {
			case err != nil:
				p.memory -= p.footprint
				p.startFailed(spec, err)
			case p.ctx.Err() != nil:
				p.destroy(sandbox, p.footprint)
			default:
				s.ready = append(s.ready, sandbox)
			}
		})
	})
}

// startFailed tells one waiter the cause, which beats a time-out that names none.
func (p *Pool) startFailed(spec vmm.Spec, err error) {
	if p.ctx.Err() != nil {
		return
	}
	now := p.config.Now()
	p.shelves[spec].retryAt = now.Add(retryAfter)
	w := p.line.next(now, func(r Request) bool { return r.Spec == spec && p.mayHold(r) })
	if w == nil {
		p.config.Log.Error("cannot start a sandbox", "error", err)
		return
	}
	p.line.serve(w, grant{err: fmt.Errorf("start a sandbox: %w", err)})
	p.line.leave(w.Owner)
}

func (p *Pool) trim(s *shelf, keep int) {
	for len(s.ready) > keep {
		p.destroy(s.ready[0], p.footprint)
		s.ready = s.ready[1:]
	}
}

func (p *Pool) dropDead(s *shelf) {
	s.ready = slices.DeleteFunc(s.ready, func(sandbox *vmm.Sandbox) bool {
		select {
		case <-sandbox.Done():
			p.destroy(sandbox, p.footprint)
			return true
		default:
			return false
		}
	})
}

// tend measures the sandboxes in use and shrinks shelves that demand has left.
func (p *Pool) tend() {
	ticker := time.NewTicker(tendEvery)
	if p.config.Borrows {
		ticker.Reset(10 * tendEvery) // each measurement is a round trip, and the lender keeps the budget
	}
	defer ticker.Stop()
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-ticker.C:
		}
		p.measure()
		p.update(func() {
			for spec, s := range p.shelves {
				if p.config.Now().Sub(s.lastDemand) > p.config.IdleAfter {
					s.want = max(s.floor, s.want-1)
					p.trim(s, s.want)
					if spec.Warm != "" && s.starting+len(p.line.waiting) == 0 {
						delete(p.shelves, spec) // a pool that borrows would have one for every kind
					}
				}
			}
			p.tendKinds()
			if p.memory > max(p.config.Budget, p.footprint) {
				p.makeRoom()
			}
		})
	}
}

// measure counts what sandboxes use, not what their limits allow: most programs
// stay far below those, and a class would not fit otherwise.
func (p *Pool) measure() {
	p.mu.Lock()
	leases, ample := slices.Collect(maps.Keys(p.leases)), p.memory < p.config.Budget/2
	p.mu.Unlock()
	if ample && len(leases) > maxSample {
		rand.Shuffle(len(leases), func(i, j int) { leases[i], leases[j] = leases[j], leases[i] })
		leases = leases[:maxSample]
	}
	for _, l := range leases {
		used := l.Memory()
		p.mu.Lock()
		p.note(l, used)
		p.mu.Unlock()
	}
}

// note records a measurement of a lease.
func (p *Pool) note(l *Lease, used int64) {
	if _, ok := p.leases[l]; ok {
		used = max(used, p.footprint)
		p.memory += used - l.memory
		l.memory = used
	}
}
