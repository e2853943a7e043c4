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
	var pauseOver <-chan time.Time
	p.update(func() {
		if w = p.coreLine.join(l.request, p.config.Now()); w.calm {
			pauseOver = time.After(p.nextCalm.Sub(w.since))
		}
	})
	done = sync.OnceFunc(func() {
		p.update(func() {
			if !p.coreLine.remove(w) {
				if p.busyCores--; w.calm {
					p.calmCores--
					now := p.config.Now()
					p.nextCalm = now.Add(now.Sub(w.servedAt))
				}
				countDown(p.cores, l.request.Owner)
			}
			p.coreLine.leave(l.request.Owner)
		})
	})
	for err == nil {
		select {
		case <-w.served:
			return done, nil
		case <-pauseOver:
			p.update(func() {})
		case <-ctx.Done():
			err = ctx.Err()
		case <-l.Done():
			err = vmm.ErrGone
		}
	}
	done()
	return nil, err
}

// Calmly calls work, whose turns at a core then come with half of the cores left free. Two busy
// cores can be threads of one, or share a cache, and the same work then takes up to twice the CPU time.
// After each such turn, those who are being graded and need no calm have all cores for as long.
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
	graded, inCalm := map[string]bool{}, map[string]bool{}
	now, forRuns := p.config.Now(), len(p.compilers.since)
	for lease := range p.leases {
		switch {
		case lease.request.Session:
		case lease.request.Priority != Run:
			if graded[lease.request.Owner] = true; lease.request.calm {
				inCalm[lease.request.Owner] = true
			}
		case now.Sub(lease.began) < headStart:
			forRuns++
		}
	}
	share := max(1, p.config.Cores/max(1, len(graded)))
	for p.busyCores < p.config.Cores {
		w := p.coreLine.next(now, func(r Request) bool {
			if r.calm && len(graded) > len(inCalm) && now.Before(p.nextCalm) {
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
			w.servedAt = now
		}
		p.cores[w.Owner]++
		p.coreLine.serve(w, struct{}{})
	}
}
