package pool

import (
	"context"
	"maps"
	"slices"
	"time"

	"sparkler/vmm"
)

const (
	// maxKinds is how many kinds of warm sandbox the pool remembers.
	maxKinds = 32
	// kindLife is how many spells of IdleAfter a kind keeps its last sandbox for.
	kindLife = 30
	// lull is how long a Run is spared the start of its sandbox's successor, if that is not needed yet.
	lull = 500 * time.Millisecond
	// guessedSize stands for the memory of a kind's standbys until it has been measured.
	guessedSize = 96 * vmm.MB
)

// kind holds the sandboxes that wait with the same standbys. They are a luxury:
// a request that finds none takes a plain one, and never waits for them.
type kind struct {
	spec     vmm.Spec
	stock    []*stocked
	starting int
	// lent has the latest Runs that took one, with the time of each.
	lent map[*Lease]time.Time
	want int
	size int64 // of its standbys
	// urgent says that its latest request was a Run's.
	urgent            bool
	lastUse, lastMiss time.Time
	retryAt           time.Time
}

// stocked is a sandbox whose standbys have been started.
type stocked struct {
	*vmm.Sandbox
	memory int64
	// usable is set once they are ready, or from the start if commands wait for them.
	usable bool
}

// next returns the index of the sandbox to hand out, or -1. k may be nil.
func (k *kind) next() int {
	if k == nil {
		return -1
	}
	return slices.IndexFunc(k.stock, func(s *stocked) bool { return s.usable })
}

// kindOf returns the kind for a spec with standbys, and whether it was known.
func (p *Pool) kindOf(spec vmm.Spec) (k *kind, known bool) {
	if k, known = p.kinds[spec]; known {
		return k, true
	}
	if len(p.kinds) >= maxKinds {
		var oldest *kind
		for _, other := range p.kinds {
			if oldest == nil || other.lastUse.Before(oldest.lastUse) {
				oldest = other
			}
		}
		p.forget(oldest)
	}
	k = &kind{spec: spec, lent: map[*Lease]time.Time{}, size: guessedSize, lastUse: p.config.Now()}
	p.kinds[spec] = k
	return k, false
}

// noteKind moves r's standbys from its spec to its kind. A kind is stocked from
// its second request on, so that a rare one costs nothing.
func (p *Pool) noteKind(r *Request) {
	if p.config.Borrows {
		return
	}
	if r.Spec.Warm != "" && p.config.Warm > 0 {
		k, known := p.kindOf(r.Spec)
		r.kind, k.urgent, k.lastUse = k, r.Priority == Run, p.config.Now()
		if len(k.stock) <= 1 {
			k.lastMiss = k.lastUse
		}
		if known && (k.next() < 0 || len(k.stock) == 1 && k.want < 2) {
			k.want = min(k.want+1, 2*p.config.Warm)
		}
	}
	r.Spec.Warm = ""
}

// furnish gives a new lease the ready sandbox that suits its request best.
func (p *Pool) furnish(l *Lease) {
	k := l.request.kind
	if i := k.next(); i >= 0 {
		l.Sandbox, l.memory = k.stock[i].Sandbox, k.stock[i].memory
		if k.stock = slices.Delete(k.stock, i, i+1); l.request.Priority == Run {
			k.lent[l] = p.config.Now()
		}
		return
	}
	s := p.shelves[l.request.Spec]
	l.Sandbox, l.memory, s.ready = s.ready[0], p.footprint, s.ready[1:]
}

// lacks reports whether k is short of sandboxes. While it has any, those of Runs that have just begun count too.
func (p *Pool) lacks(k *kind) bool {
	maps.DeleteFunc(k.lent, func(l *Lease, since time.Time) bool {
		_, held := p.leases[l]
		return !held || len(k.stock) == 0 || p.config.Now().Sub(since) > lull
	})
	return len(k.stock)+k.starting+len(k.lent) < k.want
}

// restock starts warm sandboxes. While grading has to wait, its own kinds are stocked on half
// of the cores at most, which fills the pauses between tests and leaves room for those of Runs.
// A standby that does more than a cold start would is only for cores that nobody is using.
func (p *Pool) restock() {
	busy := len(p.line.waiting)+len(p.coreLine.waiting) > 0 || p.busyCores >= p.config.Cores
	inUse := 0
	for _, held := range p.held {
		inUse += held
	}
	for _, k := range p.kinds {
		for p.lacks(k) && p.warming < p.config.Cores && (k.urgent || !busy || len(p.line.waiting)+p.calmCores == 0 && 2*(p.warming+1) <= p.config.Cores) &&
			(k.spec.Warm.Awaited() || 2*(inUse+p.warming) < p.config.Cores && !p.compilers.crowded(p.config.Now())) &&
			p.canSpare(p.footprint+k.size) && p.stockedMemory()+k.size <= p.config.Budget/4 && !p.config.Now().Before(k.retryAt) {
			p.stock(k)
		}
	}
}

// canSpare reports whether standbys may take that much more memory.
func (p *Pool) canSpare(memory int64) bool {
	return p.memory+p.promised+memory <= p.config.Budget/2
}

func (p *Pool) stockedMemory() (memory int64) {
	for _, k := range p.kinds {
		for _, s := range k.stock {
			memory += s.memory
		}
	}
	return memory
}

func (p *Pool) stock(k *kind) {
	s := &stocked{memory: p.footprint + k.size, usable: k.spec.Warm.Awaited()}
	k.starting++
	p.warming++
	p.memory += s.memory
	p.tasks.Go(func() {
		ctx, cancel := context.WithTimeout(p.ctx, vmm.Scale(startTimeout))
		defer cancel()
		plain := k.spec
		plain.Warm = ""
		var err error
		if s.Sandbox, err = p.backend.Start(ctx, plain); err == nil {
			err = s.Warm(ctx, k.spec.Warm)
		}
		p.update(func() {
			k.starting--
			switch {
			case s.Sandbox == nil:
				p.memory -= s.memory
				k.retryAt = p.config.Now().Add(retryAfter)
			case p.ctx.Err() != nil || p.kinds[k.spec] != k:
				p.destroy(s.Sandbox, s.memory)
			default:
				k.stock = append(k.stock, s)
			}
		})
		var size int64
		if err == nil {
			err, size = s.AwaitWarm(ctx, ""), s.Memory()
		}
		p.update(func() {
			p.warming--
			if !slices.Contains(k.stock, s) {
				return // it is in use, or gone
			}
			if s.usable = true; err != nil {
				// It serves as a plain one.
				k.retryAt = p.config.Now().Add(p.config.IdleAfter)
				p.config.Log.Warn("a warm start failed, so programs start cold", "error", err)
			}
			k.size = max(size-p.footprint, vmm.MB)
			p.memory += p.footprint + k.size - s.memory
			s.memory = p.footprint + k.size
		})
	})
}

// tendKinds shrinks the kinds that demand has left, and all when memory is tight.
func (p *Pool) tendKinds() {
	now := p.config.Now()
	for _, k := range p.kinds {
		if now.Sub(k.lastUse) > kindLife*p.config.IdleAfter {
			p.forget(k)
		} else if now.Sub(k.lastMiss) > p.config.IdleAfter && k.want > 1 {
			k.want--
			p.trimKind(k, k.want)
		}
	}
	if p.leaving == 0 && p.tight() {
		p.dropWarm()
	}
}

// dropWarm gives up one warm sandbox of the largest kind, if there is any.
func (p *Pool) dropWarm() bool {
	var largest *kind
	for _, k := range p.kinds {
		if len(k.stock) > 0 && (largest == nil || k.size > largest.size) {
			largest = k
		}
	}
	if largest != nil {
		p.trimKind(largest, len(largest.stock)-1)
	}
	return largest != nil
}

func (p *Pool) forget(k *kind) {
	p.trimKind(k, 0)
	delete(p.kinds, k.spec)
}

func (p *Pool) trimKind(k *kind, keep int) {
	for len(k.stock) > keep {
		last := k.stock[len(k.stock)-1]
		k.stock = k.stock[:len(k.stock)-1]
		p.destroy(last.Sandbox, last.memory)
	}
}

func (p *Pool) dropDeadWarm() {
	for _, k := range p.kinds {
		k.stock = slices.DeleteFunc(k.stock, func(s *stocked) bool {
			select {
			case <-s.Done():
				p.destroy(s.Sandbox, s.memory)
				return true
			default:
				return false
			}
		})
	}
}

func (p *Pool) tight() bool { return p.memory > p.config.Budget/4*3 }

// Tight reports whether memory is short enough for standbys to be given up.
func (p *Pool) Tight() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tight()
}

// KeepWarm has the sandbox keep just the standbys of w for its next command, or
// none if memory or CPU cannot be spared. It works in the background.
func (l *Lease) KeepWarm(w vmm.Warmth) {
	p := l.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, held := p.leases[l]; !held {
		return
	}
	var promised int64
	var k *kind
	if w != "" {
		spec := l.request.Spec
		spec.Warm = w
		if k, _ = p.kindOf(spec); p.canSpare(k.size) && len(p.line.waiting) == 0 {
			promised = k.size
		} else {
			w = ""
		}
	}
	p.promised += promised
	before, done := l.warming, make(chan struct{})
	l.warming = done
	p.tasks.Go(func() {
		if before != nil {
			<-before
		}
		had := l.Memory()
		// A failure leaves the next command to start cold.
		err := l.Cool(p.ctx, w)
		close(done)
		if err == nil && w != "" {
			err = l.AwaitWarm(p.ctx, "")
		}
		used := l.Memory()
		p.update(func() {
			p.promised -= promised
			if p.note(l, used); err == nil && w != "" && k.size == guessedSize {
				k.size = max(used-had, used/2)
			}
		})
	})
}
