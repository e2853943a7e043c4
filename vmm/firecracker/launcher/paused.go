package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

// pausedLife is when a paused microVM counts as one that its server has lost track of.
const pausedLife = 30 * 24 * time.Hour

// paused is the store of paused microVMs, one folder each.
type paused struct {
	dir     string
	limitMB int

	mu sync.Mutex
	// heldMB counts the snapshots outside dir: those being written, and those that resumed microVMs map.
	heldMB int
}

// pausedKey includes the user and the size, so a handle is of no use with another of either.
func pausedKey(uid, memoryMB int, handle control.Handle) string {
	return fmt.Sprint(memoryMB, "-", digest(uid, handle))
}

// openPaused removes what was paused under another identity, which could not be resumed.
func openPaused(dir vmdir.Dir, hostKey string, limitMB int) (*paused, error) {
	p := &paused{dir: filepath.Join(dir.Paused(), hostKey), limitMB: limitMB}
	if err := keepOnly(dir.Paused(), hostKey); err != nil {
		return nil, err
	}
	_, err := p.storedMB()
	return p, err
}

// storedMB removes what is past its life, and adds up the rest.
func (p *paused) storedMB() (total int, err error) {
	entries, err := os.ReadDir(p.dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > pausedLife && os.RemoveAll(filepath.Join(p.dir, entry.Name())) == nil {
			continue
		}
		size, _, _ := strings.Cut(entry.Name(), "-")
		memoryMB, _ := strconv.Atoi(size)
		total += memoryMB
	}
	return total, err
}

// reserve takes room for a snapshot, which release gives back.
func (p *paused) reserve(memoryMB int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	stored, err := p.storedMB()
	if err != nil {
		return err
	}
	if used := stored + p.heldMB; used+memoryMB > p.limitMB {
		return fmt.Errorf("it needs %d MB, and %d MB of the launcher's --paused-disk of %d MB are in use", memoryMB, used, p.limitMB)
	}
	p.heldMB += memoryMB
	return nil
}

func (p *paused) release(memoryMB int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heldMB -= memoryMB
}

// put moves a folder into the store, such that it survives a loss of power.
func (p *paused) put(key, from string) error {
	if err := errors.Join(flush(filepath.Join(from, memoryFile)), flush(filepath.Join(from, stateFile)), flush(from)); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := os.Rename(from, filepath.Join(p.dir, key)); err != nil {
		return err
	}
	return flush(p.dir)
}

// take moves a folder out of the store, so that one resume alone gets it. Its room stays taken until release.
func (p *paused) take(key, to string, memoryMB int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := os.Rename(filepath.Join(p.dir, key), to); errors.Is(err, fs.ErrNotExist) {
		return errNoSnapshot
	} else if err != nil {
		return err
	}
	p.heldMB += memoryMB
	return nil
}

func (p *paused) forget(key string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return os.RemoveAll(filepath.Join(p.dir, key))
}

func flush(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
