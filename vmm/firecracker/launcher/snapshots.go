package launcher

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

// maxSnapshots bounds the disk that templates take: each is as large as its guest's memory.
const maxSnapshots = 16

var errNoSnapshot = errors.New("no snapshot")

// snapshots is the store of templates, one folder each. A running copy holds
// links to its files, so a folder can go at any time.
type snapshots struct {
	mu  sync.Mutex
	dir string
}

// snapshotKey includes the user, because whoever warms a template can put anything in it.
func snapshotKey(uid int, template control.Template) string { return digest(uid, template) }

// openSnapshots removes the snapshots that were made for another identity.
func openSnapshots(dir vmdir.Dir, hostKey string) (*snapshots, error) {
	s := &snapshots{dir: filepath.Join(dir.Snapshots(), hostKey)}
	return s, keepOnly(dir.Snapshots(), hostKey)
}

// keepOnly makes the folder name within dir, and removes all else there.
func keepOnly(dir, name string) error {
	if err := os.MkdirAll(filepath.Join(dir, name), 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name() != name {
			if err := os.RemoveAll(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return vmdir.RootOnly(dir)
}

// stage makes the empty files that a machine of user uid can write a snapshot
// to. They are linked into its jail, and root never opens them from there.
func stage(dir string, uid int) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	for _, name := range []string{memoryFile, stateFile} {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chown(path, uid, uid)); err != nil {
			return err
		}
	}
	return nil
}

// seal makes staged files root's.
func seal(staging string) error {
	for _, name := range []string{memoryFile, stateFile} {
		path := filepath.Join(staging, name)
		if err := errors.Join(os.Chown(path, os.Geteuid(), os.Getegid()), os.Chmod(path, 0o444)); err != nil {
			return err
		}
	}
	return nil
}

// keep makes staged files the template of key, in place of the least recently used if the store is full.
func (s *snapshots) keep(key, staging string) error {
	if err := seal(staging); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := os.RemoveAll(filepath.Join(s.dir, key)); err != nil {
		return err
	}
	if err := s.trim(maxSnapshots - 1); err != nil {
		return err
	}
	return os.Rename(staging, filepath.Join(s.dir, key))
}

func (s *snapshots) trim(count int) error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	kept := make([]fs.FileInfo, len(entries))
	for n, entry := range entries {
		if kept[n], err = entry.Info(); err != nil {
			return err
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, stale := range kept[min(count, len(kept)):] {
		if err := os.RemoveAll(filepath.Join(s.dir, stale.Name())); err != nil {
			return err
		}
	}
	return nil
}

// use calls link with the folder of a template, which stays for as long as that takes.
func (s *snapshots) use(key string, link func(dir string) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir := filepath.Join(s.dir, key)
	err := os.Chtimes(dir, time.Time{}, time.Now())
	if err == nil {
		err = link(dir)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return errNoSnapshot
	}
	return err
}

func (s *snapshots) discard(key string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return os.RemoveAll(filepath.Join(s.dir, key))
}

func (s *snapshots) empty() bool {
	entries, _ := os.ReadDir(s.dir)
	return len(entries) == 0
}
