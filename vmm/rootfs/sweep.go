package rootfs

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

const (
	// cacheLife is how long a layer that no version needs is kept after its last use.
	cacheLife = 7 * 24 * time.Hour
	// graceTime covers an upload that waits for its build, and a job that waits with an older version.
	graceTime = time.Hour
	// crampedAt times the spare room is what the largest layer needs free.
	crampedAt = 1 + MaxSize/defaultSpare
)

// Lock waits until no other build or sweep is at work, in any process.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(s.dir, flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Sweep removes all but the given versions and layers, and what sandboxes are
// using. Other layers stay as a cache for a week, while the store is less than
// half full and the disk is not cramped. The caller holds the Lock.
func (s *Store) Sweep(now time.Time, versions, layers []string) error {
	needed := map[string]bool{}
	for _, name := range slices.Concat(versions, layers) {
		needed[name] = true
	}
	for _, version := range versions {
		root, _ := s.Load(version)
		for _, layer := range root.Layers {
			needed[layer] = true
		}
	}
	life := cacheLife
	if free, err := s.free(); s.used() > s.Limit/2 || err == nil && free < crampedAt*s.spare {
		life = graceTime
	}
	var err error
	each := func(folder string, age time.Duration, remove func(name string) error) {
		entries, _ := os.ReadDir(s.path(folder, ""))
		for _, entry := range entries {
			if info, infoErr := entry.Info(); infoErr == nil && !needed[entry.Name()] && now.Sub(info.ModTime()) >= age {
				err = errors.Join(err, remove(s.path(folder, entry.Name())))
			}
		}
	}
	each(treesDir, 0, s.removeTree)
	each(versionsDir, graceTime, os.Remove)
	each(layersDir, life, os.Remove)
	each(scratchDir, graceTime, os.RemoveAll)
	each(stepsDir, 0, func(name string) error {
		if layer, _ := os.ReadFile(name); s.HasLayer(string(layer)) {
			return nil
		}
		return os.Remove(name)
	})
	return err
}

func (s *Store) removeTree(name string) error {
	dir, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	if unix.Flock(int(dir.Fd()), unix.LOCK_EX|unix.LOCK_NB) != nil {
		return nil // a later sweep finds it unused
	}
	scratch, err := s.scratch()
	if err == nil {
		err = os.Rename(name, scratch)
	}
	return errors.Join(err, os.RemoveAll(scratch))
}
