package sandbox

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/vmm"
)

const (
	tendEvery = 250 * time.Millisecond
	// keysEvery is how often the sandboxes of revoked keys are looked for.
	keysEvery = 30 * time.Second
	// expected is what a sandbox is taken to need before it can be measured.
	expected = 16 * vmm.MB
	// An ended sandbox is remembered this long, unless there are more than maxEnded.
	rememberFor = time.Hour
	maxEnded    = 4096
)

// share is the memory that lent sandboxes may take together. The rest is the classes'.
func (f *Fleet) share() int64 {
	budget := f.config.Pool.Stats().Budget
	if f.config.Budget != nil {
		budget = f.config.Budget()
	}
	return budget / 100 * int64(f.config.Share)
}

// reserve holds room for a sandbox until leave, which adds the sandbox unless that is nil.
func (f *Fleet) reserve(owner Owner, isNew bool) (leave func(*Sandbox), err error) {
	share := f.share()
	f.mu.Lock()
	defer f.mu.Unlock()
	own, memory := f.coming[owner.Key], int64(expected)
	for _, n := range f.coming {
		memory += int64(n) * expected
	}
	now := f.config.Clock.Now()
	for _, s := range f.live {
		if memory += s.memory(); s.owner.Key == owner.Key && now.Before(s.Info().Expires) {
			own++
		}
	}
	switch quota := f.quota(owner); {
	case quota == 0:
		return nil, classroom.Errorf(classroom.Forbidden, "The operator of this server allows this kind of key no sandboxes.")
	case isNew && own >= quota:
		return nil, classroom.Errorf(OverQuota, "This key has %d sandboxes, which is its limit. Kill one first.", quota)
	case memory > share:
		return nil, classroom.Errorf(OverQuota, "The API's sandboxes are at their limit of %d MB of memory, and the rest is kept for classes. Kill one, or try later.", share/vmm.MB)
	}
	f.coming[owner.Key]++
	return func(s *Sandbox) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.coming[owner.Key]--; f.coming[owner.Key] == 0 {
			delete(f.coming, owner.Key)
		}
		if s != nil && s.ctx.Err() == nil {
			f.live[s.ID] = s
		}
	}, nil
}

// memory is what the sandbox takes, with the output that the server holds for it.
func (s *Sandbox) memory() (total int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lease != nil {
		total = s.lease.Measured()
	}
	for _, e := range s.executions {
		total += e.output.held()
	}
	return total
}

func (f *Fleet) tend() {
	ticker, keys := time.NewTicker(tendEvery), time.NewTicker(keysEvery)
	defer ticker.Stop()
	defer keys.Stop()
	for {
		select {
		case <-f.ctx.Done():
			return
		case <-ticker.C:
			f.keepWithinShare(slices.DeleteFunc(f.all(), func(s *Sandbox) bool { return s.checkAlive() != nil }))
		case <-keys.C:
			f.forgetEnded(maxEnded)
			for _, s := range f.all() {
				if s.owner.Key != Local.Key && f.config.Accounts != nil {
					_, _ = s.Key(f.ctx) // it ends the sandbox if need be
				}
			}
		}
	}
}

// keepWithinShare ends the largest sandbox of the key that holds the most, until the rest fit.
func (f *Fleet) keepWithinShare(sandboxes []*Sandbox) {
	if len(sandboxes) == 0 {
		return
	}
	var total int64
	used, byKey := map[*Sandbox]int64{}, map[int64]int64{}
	for _, s := range sandboxes {
		used[s] = s.memory()
		byKey[s.owner.Key] += used[s]
		total += used[s]
	}
	for share := f.share(); total > share; {
		s := slices.MaxFunc(sandboxes, func(a, b *Sandbox) int {
			return cmp.Or(cmp.Compare(byKey[a.owner.Key], byKey[b.owner.Key]), cmp.Compare(used[a], used[b]))
		})
		f.config.Log.Warn("the API's sandboxes are over their share of memory, so the largest of its heaviest key is stopped", "key", s.owner.Key)
		s.end(classroom.Errorf(Ended, "The sandbox %s was stopped with %d MB in use, because the API's sandboxes went over their limit of %d MB.", s.ID, used[s]/vmm.MB, share/vmm.MB))
		total -= used[s]
		byKey[s.owner.Key] -= used[s]
		used[s] = 0
	}
}

// forgetEnded keeps the most recent, up to a number.
func (f *Fleet) forgetEnded(most int) {
	f.mu.Lock()
	defer f.mu.Unlock()
	latest := slices.SortedFunc(maps.Values(f.ended), func(a, b *Sandbox) int { return b.endedAt.Compare(a.endedAt) })
	for i, s := range latest {
		if i >= most || f.config.Clock.Now().Sub(s.endedAt) > rememberFor {
			delete(f.ended, s.ID)
			for _, t := range s.tokens {
				delete(f.tokens, t.Hash)
			}
		}
	}
}
