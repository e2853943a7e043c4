package db

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// The kernel drops these locks when their process dies, so none is ever stale.
// A living process must unlock: a file that it only closes stays locked for as
// long as a child, between its fork and its exec, has a copy.
const (
	openingLock = "open.lock"
	servingLock = "server.lock"
)

// lockOpening makes processes that open one folder take turns, so that only one migrates it.
func lockOpening(ctx context.Context, dir string) (*flock.Flock, error) {
	lock := newLock(dir, openingLock)
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	return lock, nil
}

func lockServing(dir string) (*flock.Flock, error) {
	lock := newLock(dir, servingLock)
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("another Sparkler server is using the data folder %s: stop it, or choose another folder with --data", dir)
	}
	return lock, nil
}

func newLock(dir, name string) *flock.Flock {
	return flock.New(filepath.Join(dir, name), flock.SetFlag(os.O_CREATE|os.O_RDWR))
}
