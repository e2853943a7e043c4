// Package session holds named sandboxes that last between uses. One is taken
// from the pool on first use, and given back when it has been unused for long or
// memory is short. Putting its files back is left to the caller.
package session

import (
	"cmp"
	"context"
	"sync"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

const reapEvery = time.Second

// Config sets when sessions end.
type Config struct {
	// Idle is how long a session lasts unused. The default is 15 minutes.
	Idle time.Duration
	// Cool is how long it keeps its standbys unused. The default is 5 minutes.
	Cool time.Duration
	Now  func() time.Time
}

// Table holds the sessions. Its methods are safe for concurrent use.
type Table struct {
	pool   *pool.Pool
	config Config
	stop   context.CancelFunc
	reaper sync.WaitGroup

	mu       sync.Mutex
	sessions map[string]*entry
}

type entry struct {
	spec     vmm.Spec
	taken    chan struct{} // closed when the wait for the pool is over
	lease    *pool.Lease   // nil until then
	users    int
	lastUsed time.Time
	warm     bool // it may have standbys
}

// Use is a hold on a session, which is not reaped until Done.
type Use struct {
	*vmm.Sandbox
	// Fresh says that the sandbox is new and holds nothing from an earlier use.
	Fresh bool
	// Done ends the hold. A second call does nothing.
	Done func()
	// KeepWarm has standbys wait for the next use, while that is likely and memory can be spared.
	KeepWarm func(vmm.Warmth)
}

// New returns an empty table. Close it before its pool.
func New(p *pool.Pool, c Config) *Table {
	c.Idle = cmp.Or(c.Idle, 15*time.Minute)
	c.Cool = cmp.Or(c.Cool, 5*time.Minute)
	if c.Now == nil {
		c.Now = time.Now
	}
	ctx, stop := context.WithCancel(context.Background())
	t := &Table{pool: p, config: c, stop: stop, sessions: map[string]*entry{}}
	t.reaper.Go(func() { t.reap(ctx) })
	return t
}

// Use holds the session called name. It takes a new sandbox if the session has
// none, or one that died or is too small for r.
func (t *Table) Use(ctx context.Context, name string, r pool.Request) (*Use, error) {
	r.Session = true
	r.Spec = t.pool.Fit(r.Spec)
	for {
		t.mu.Lock()
		e := t.sessions[name]
		switch {
		case e == nil:
			e = &entry{spec: r.Spec, taken: make(chan struct{})}
			t.sessions[name] = e
			t.mu.Unlock()
			return t.take(ctx, name, e, r)
		case e.lease == nil:
			t.mu.Unlock()
			select {
			case <-e.taken:
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		case e.dead() || e.spec.Template != r.Spec.Template || e.spec.Memory < r.Spec.Memory:
			t.end(name)
			t.mu.Unlock()
		default:
			use := t.hold(e, false)
			t.mu.Unlock()
			return use, nil
		}
	}
}

func (t *Table) take(ctx context.Context, name string, e *entry, r pool.Request) (*Use, error) {
	lease, err := t.pool.Take(ctx, r)
	t.mu.Lock()
	defer t.mu.Unlock()
	close(e.taken)
	if t.sessions[name] != e { // ended meanwhile
		if err == nil {
			lease.Release()
		}
		return nil, cmp.Or(err, vmm.ErrGone)
	}
	if err != nil {
		t.end(name)
		return nil, err
	}
	e.lease = lease
	return t.hold(e, true), nil
}

func (t *Table) hold(e *entry, fresh bool) *Use {
	e.users++
	e.warm = true
	return &Use{Sandbox: e.lease.Sandbox, Fresh: fresh, KeepWarm: e.lease.KeepWarm, Done: sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		e.users--
		e.lastUsed = t.config.Now()
	})}
}

// End destroys a session's sandbox, in use or not.
func (t *Table) End(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.end(name)
}

// Len counts the sessions.
func (t *Table) Len() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.sessions)
}

// Close ends every session.
func (t *Table) Close() {
	t.stop()
	t.reaper.Wait()
	t.mu.Lock()
	defer t.mu.Unlock()
	for name := range t.sessions {
		t.end(name)
	}
}

func (t *Table) end(name string) {
	if e := t.sessions[name]; e != nil && e.lease != nil {
		e.lease.Release()
	}
	delete(t.sessions, name)
}

func (e *entry) dead() bool {
	select {
	case <-e.lease.Done():
		return true
	default:
		return false
	}
}

func (t *Table) reap(ctx context.Context) {
	ticker := time.NewTicker(reapEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			t.endExpired()
			t.cool(t.pool.Tight())
		case <-t.pool.Short():
			if !t.cool(true) {
				t.endOldest()
			}
		}
	}
}

// cool ends the standbys of the sessions that have long been unused, or else of
// all that are unused. It reports whether there were any.
func (t *Table) cool(all bool) (some bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range t.sessions {
		if e.warm && e.unused() && (all || t.config.Now().Sub(e.lastUsed) > t.config.Cool) {
			e.warm, some = false, true
			e.lease.KeepWarm("")
		}
	}
	return some
}

func (t *Table) endExpired() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name, e := range t.sessions {
		if e.unused() && (e.dead() || t.config.Now().Sub(e.lastUsed) > t.config.Idle) {
			t.end(name)
		}
	}
}

func (t *Table) endOldest() {
	t.mu.Lock()
	defer t.mu.Unlock()
	var oldest *entry
	var victim string
	for name, e := range t.sessions {
		if e.unused() && (oldest == nil || e.lastUsed.Before(oldest.lastUsed)) {
			oldest, victim = e, name
		}
	}
	if oldest != nil {
		t.end(victim)
	}
}

func (e *entry) unused() bool { return e.lease != nil && e.users == 0 }
