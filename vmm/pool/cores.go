package pool

import (
	"context"
	"sync"
	"time"

	"sparkler/vmm"
)

// headStart is how long grading leaves a core to a Run, which is all that most need.
const headStart = 50 * time.Millisecond

// Core waits its turn for a core, which the caller holds until it calls done.
// Graded processes hold one each, so that they do not slow each other down.
func (l *Lease) Core(ctx context.Context) (done func(), err error) {
	p := l.pool
	var w *waiter[struct{}]
	p.update(func() { w = p.coreLine.join(l.request, p.config.Now()) })
	done = sync.OnceFunc(func() {
		p.update(func() {
			if !p.coreLine.remove(w) {
				if p.busyCores--; w.calm {
					p.calmCores--
					now := p.config.Now()
					p.nextCalm = now.Add(now.Sub(w.since))
				}
				countDown(p.cores, l.request.Owner)
			}
			p.coreLine.leave(l.request.Owner)
		})
	})
	select {
	case <-w.served:
		return done, nil
	case <-ctx.Done():
		err = ctx.Err()
	case <-l.Done():
		err = vmm.ErrGone
	}
	done()
	return nil, err
}

// Calmly calls work, whose turns at a core then come with half of the cores left free. Two busy
// cores can be threads of one, or share a cache, and the same work then takes up to twice the CPU time.
// After each such turn, the others who are being graded have all cores for as long.
func (l *Lease) Calmly(work func() error) error {
	l.pool.update(func() { l.request.calm = true })
	defer l.pool.update(func() { l.request.calm = false })
	return work()
}

// handOutCores gives no owner more than an equal share among all who are being
// graded. Turns alone would hand a flood the cores that others free between tests.
// Grading leaves a core to each Run that has just begun or is compiling, but always keeps one.
func (p *Pool) handOutCores() {
	if len(p.coreLine.waiting) == 0 {
		return
	}
	graded, now, forRuns := map[string]bool{}, p.config.Now(), len(p.compilers.since)
	for lease := range p.leases {
		switch {
		case lease.request.Session:
		case lease.request.Priority != Run:
			graded[lease.request.Owner] = true
		case now.Sub(lease.began) < headStart:
			forRuns++
		}
	}
	share := max(1, p.config.Cores/max(1, len(graded)))
	for p.busyCores < p.config.Cores {
		w := p.coreLine.next(now, func(r Request) bool {
			if r.calm && len(graded) > 1 && now.Before(p.nextCalm) {
				return false
			}
			return p.cores[r.Owner] < share && (r.Priority == Run || p.busyCores < max(1, p.config.Cores-forRuns))
		})
		// Nobody passes one who waits for calm, or it might never come.
		if w == nil || (w.calm || p.calmCores > 0 && w.Priority != Run) && p.busyCores >= max(1, p.config.Cores/2) {
			return
		}
		if p.busyCores++; w.calm {
			p.calmCores++
			w.since = now // from here on, of its turn
		}
		p.cores[w.Owner]++
		p.coreLine.serve(w, struct{}{})
	}
}
