// Package sandbox lends whole sandboxes to other systems, which keep one for a
// while, fill it with files and run code in it. It decides who may have one, how
// many and for how long. Languages are left to package grader, scheduling to the
// pool, and protocols to package web. It needs no database.
package sandbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"log/slog"
	"maps"
	"slices"
	"sync"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/grader"
	"sparkler/vmm/network"
	"sparkler/vmm/pool"
)

// The kinds of error that this package adds to classroom's.
const (
	// Ended is for a sandbox that timed out or was stopped by the server, and Unknown for any other that is not there.
	Ended            classroom.Code = "sandbox_ended"
	Unknown          classroom.Code = "sandbox_not_found"
	IsPaused         classroom.Code = "sandbox_paused"
	OverQuota        classroom.Code = "over_quota"
	TokenExpired     classroom.Code = "token_expired"
	UnknownExecution classroom.Code = "execution_not_found"
	PathNotAllowed   classroom.Code = "path_not_allowed"
	InvalidPath      classroom.Code = "invalid_path"
	FileNotFound     classroom.Code = "file_not_found"
	FileExists       classroom.Code = "file_exists"
	DiskFull         classroom.Code = "disk_full"
)

// Config is what a Fleet works with. Only Pool and Grader are needed.
type Config struct {
	Pool   *pool.Pool
	Grader *grader.Grader
	// DB keeps the records of sandboxes that are paused as snapshots.
	DB *db.DB
	// Accounts is needed to admit API keys.
	Accounts *account.Registry
	// Quota and StaffQuota are how many sandboxes an operator's key and any other key
	// may have. Zero means 128 and 16, and a negative number none.
	Quota, StaffQuota int
	// Share is the percentage of the pool's memory that all lent sandboxes may take. Zero means 50.
	Share int
	// Budget, if set, gives the memory that Share is of, where that is on other hosts than the pool.
	Budget func() int64
	// Templates finds a template by its name or id. The default has those that need no building.
	Templates func(ctx context.Context, owner Owner, name string) (Template, error)
	// Proxy is the way out for the sandboxes that ask for one. It may be nil.
	Proxy *network.Proxy
	Clock *classroom.Clock
	Log   *slog.Logger
}

// Fleet is all the sandboxes that are lent out. Its methods are safe for concurrent use.
type Fleet struct {
	config Config
	ctx    context.Context
	stop   context.CancelFunc
	tasks  sync.WaitGroup

	mu   sync.Mutex
	live map[string]*Sandbox
	// ended are remembered for a while, so that their users can be told why.
	ended  map[string]*Sandbox
	tokens map[[sha256.Size]byte]*Sandbox
	// coming counts, by key, the sandboxes that wait for the pool.
	coming map[int64]int
}

// Start returns a Fleet. Close it before its pool and its database.
func Start(ctx context.Context, c Config) (*Fleet, error) {
	c.Quota, c.StaffQuota, c.Share = cmp.Or(c.Quota, 128), cmp.Or(c.StaffQuota, 16), cmp.Or(c.Share, 50)
	c.Log = cmp.Or(c.Log, slog.Default())
	if c.Clock == nil && c.DB != nil {
		c.Clock = c.DB.Clock()
	}
	c.Clock = cmp.Or(c.Clock, new(classroom.Clock))
	if c.Templates == nil {
		c.Templates = readyTemplate
	}
	f := &Fleet{
		config: c, live: map[string]*Sandbox{}, ended: map[string]*Sandbox{},
		tokens: map[[sha256.Size]byte]*Sandbox{}, coming: map[int64]int{},
	}
	f.ctx, f.stop = context.WithCancel(context.Background())
	if c.DB != nil {
		if err := f.restore(ctx); err != nil {
			f.Close()
			return nil, err
		}
	}
	f.tasks.Go(f.tend)
	return f, nil
}

// Close ends every sandbox but the snapshots, and waits for what ran in them.
func (f *Fleet) Close() {
	f.mu.Lock()
	f.stop()
	f.mu.Unlock()
	for _, s := range f.all() {
		s.end(errStopping)
	}
	f.tasks.Wait()
}

var errStopping = classroom.Errorf(classroom.Unavailable, "The server is stopping.")

// spawn runs a task that Close waits for, unless that has begun.
func (f *Fleet) spawn(task func()) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.ctx.Err() != nil {
		return errStopping
	}
	f.tasks.Go(task)
	return nil
}

func (f *Fleet) all() []*Sandbox {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.live))
}

// Get returns one of an owner's sandboxes.
func (f *Fleet) Get(owner Owner, id string) (*Sandbox, error) {
	f.mu.Lock()
	s := cmp.Or(f.live[id], f.ended[id])
	f.mu.Unlock()
	if s == nil || s.owner.Key != owner.Key {
		return nil, classroom.Errorf(Unknown, "The sandbox %.60q was not found among this key's. A running sandbox does not outlast a restart of the server.", id)
	}
	if err := s.checkAlive(); err != nil {
		return nil, err
	}
	return s, nil
}

// List returns an owner's sandboxes, newest first, which is by descending ID.
func (f *Fleet) List(owner Owner) []*Sandbox {
	own := slices.DeleteFunc(f.all(), func(s *Sandbox) bool { return s.owner.Key != owner.Key || s.checkAlive() != nil })
	slices.SortFunc(own, func(a, b *Sandbox) int { return cmp.Compare(b.ID, a.ID) })
	return own
}
