package launcher

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
)

const (
	// pausedPrefix keeps the files of a pause apart from those that the machine was restored from.
	pausedPrefix = "paused-"
	// maxState bounds the state of a guest's devices and CPU.
	maxState = 4 * vmm.MB
	// spareDisk is what a pause must leave free.
	spareDisk = 1024 * vmm.MB
)

// reserve makes sure that a snapshot of the running machine fits.
func (m *machine) reserve() error {
	if m.reserved {
		return nil
	}
	var disk unix.Statfs_t
	if err := unix.Statfs(m.dir.Run(), &disk); err != nil {
		return err
	}
	if free := int64(disk.Bavail) * disk.Bsize; free < int64(m.template.MemoryMB)*vmm.MB+spareDisk {
		return fmt.Errorf("it needs %d MB, and the launcher's disk has %d MB free", m.template.MemoryMB, free/vmm.MB)
	}
	if err := m.paused.reserve(m.template.MemoryMB); err != nil {
		return err
	}
	m.reserved, m.staging = true, filepath.Join(m.dir.Run(), "staging-"+m.id)
	m.push(func() error {
		m.paused.release(m.template.MemoryMB)
		return os.RemoveAll(m.staging)
	})
	return nil
}

// keepPaused writes the machine to the store for a user, and ends it.
func (m *machine) keepPaused(ctx context.Context, uid int) (handle control.Handle, err error) {
	ctx, cancel := context.WithTimeout(ctx, control.SnapshotTime(m.template))
	defer cancel()
	size := int64(m.template.MemoryMB) * vmm.MB
	if err := stage(m.staging, m.uid); err != nil {
		return handle, err
	}
	// The machine owns its jail by now, and may have put anything at these names. A link
	// follows nothing there, and fails. The folders above the jail are root's.
	for _, name := range []string{memoryFile, stateFile} {
		err = errors.Join(err, os.Link(filepath.Join(m.staging, name), filepath.Join(m.jail, pausedPrefix+name)))
	}
	// Until now it could write no large file. Writing is charged as a second copy of its memory.
	if err = errors.Join(err, m.process.allowFiles(size), m.cgroups.set(m.id, "memory.max", "memory.limit_in_bytes", 2*size+overhead)); err != nil {
		return handle, err
	}
	if err := m.api.snapshot(ctx, pausedPrefix); err != nil {
		return handle, m.explain(ctx, "pause a microVM", err)
	}
	// Nothing that could still write the files may be alive when they become root's.
	if err := m.kill(); err != nil {
		return handle, err
	}
	if state, err := os.Stat(filepath.Join(m.staging, stateFile)); err != nil || state.Size() > maxState {
		return handle, errors.Join(errors.New("the microVM's state is missing or too large"), err)
	}
	if err := seal(m.staging); err != nil {
		return handle, err
	}
	_, _ = rand.Read(handle[:])
	return handle, m.paused.put(pausedKey(uid, m.template.MemoryMB, handle), m.staging)
}

// allowFiles lets the process write files of up to size bytes.
func (p *process) allowFiles(size int64) error {
	if p.ended() {
		return errExited
	}
	return unix.Prlimit(p.cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(size), Max: uint64(size)}, nil)
}

// resume starts a paused machine. If that fails, it stays in the store.
func (m *machine) resume(ctx context.Context) (agent *net.UnixConn, err error) {
	if err := m.makeJail(); err != nil {
		return nil, err
	}
	taken := filepath.Join(m.dir.Run(), "staging-resumed-"+m.id)
	if err := m.paused.take(m.key, taken, m.template.MemoryMB); err != nil {
		return nil, err
	}
	m.push(func() error {
		m.paused.release(m.template.MemoryMB)
		return os.RemoveAll(taken)
	})
	defer func() {
		if err != nil {
			err = errors.Join(err, m.paused.put(m.key, taken))
		}
	}()
	if err := m.link(taken, memoryFile, stateFile); err != nil {
		return nil, err
	}
	if err := m.spawnEmpty(ctx); err != nil {
		return nil, err
	}
	if err = m.api.restore(ctx); err == nil {
		agent, err = m.dialAgent(ctx)
	}
	return agent, m.explain(ctx, "resume a microVM", err)
}
