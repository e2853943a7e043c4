package pool

import (
	"context"
	"sync"
	"time"

	"sparkler/vmm"
)

const (
	// compilersPerCore keeps a core busy while another compiler waits for its sandbox or its files.
	compilersPerCore = 2
	// compileTurn is how long a compiler keeps others waiting. One that takes longer goes on beside them.
	compileTurn = 10 * time.Second
	// crowdLasts is how long the pool remembers that every core had a compiler.
	crowdLasts = 10 * time.Second
)

// compilers are the turns in which programs are compiled for Runs. The pool's lock guards it.
type compilers struct {
	line queue[struct{}]
	// since holds when each turn that still counts began.
	since    map[*waiter[struct{}]]time.Time
	lastFull time.Time
}

// CompileTurn waits for a turn to compile a program for a Run, which lasts until done is called.
// A class that compiled all at once would run out of memory, and all would wait as long as the last.
// These turns are apart from those of Core, so that no Run waits for a slow test.
func (p *Pool) CompileTurn(ctx context.Context, owner string) (done func(), err error) {
	c := &p.compilers
	var w *waiter[struct{}]
	p.update(func() {
		if len(c.line.waiting) < maxWaiting {
			w = c.line.join(Request{Owner: owner, Priority: Run}, p.config.Now())
		}
	})
	if w == nil {
		return nil, ErrBusy
	}
	done = sync.OnceFunc(func() {
		p.update(func() {
			delete(c.since, w)
			c.line.remove(w)
			c.line.leave(owner)
		})
	})
	select {
	case <-w.served:
		return done, nil
	case <-ctx.Done():
		err = ctx.Err()
	case <-p.ctx.Done():
		err = ErrClosed
	}
	done()
	return nil, err
}

func (c *compilers) handOut(now time.Time, cores int) {
	for w, since := range c.since {
		if now.Sub(since) > vmm.Scale(compileTurn) {
			delete(c.since, w)
		}
	}
	for len(c.since) < compilersPerCore*cores && len(c.line.waiting) > 0 {
		if len(c.since) >= cores {
			c.lastFull = now
		}
		w := c.line.next(now, func(Request) bool { return true })
		c.since[w] = now
		c.line.serve(w, struct{}{})
	}
}

// crowded reports whether a compiler has lately had to share a core. A class
// then cannot afford standbys that cost more CPU than they save.
func (c *compilers) crowded(now time.Time) bool { return now.Sub(c.lastFull) < crowdLasts }
