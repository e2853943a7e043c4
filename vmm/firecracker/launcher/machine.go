package launcher

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

// The files in a jail. They are the same in each, because a snapshot records them.
const (
	kernelFile    = "vmlinux"
	initramfsFile = "initramfs"
	rootFile      = "root.squashfs"
	memoryFile    = "memory"
	stateFile     = "state"
	apiSocket     = "api.sock"
	vsockSocket   = "vsock.sock"
)

var errSilent = errors.New("the guest's agent did not answer")

// machine is one microVM and all that the host holds for it.
type machine struct {
	*launcher
	template control.Template
	key      string

	id      string
	uid     int
	jail    string
	staging string // where the guest's snapshot is written
	// reserved says that staging counts against the disk for paused microVMs.
	reserved bool
	process  *process
	api      *api
	// undo holds the reverse of each step taken so far.
	undo []func() error
}

// start returns a socket to the agent. Whatever happens, remove must follow.
func (m *machine) start(ctx context.Context, op control.Op) (*net.UnixConn, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, control.StartTime(), fmt.Errorf("%w within %s", errSilent, control.StartTime()))
	defer cancel()
	switch op {
	case control.Restore:
		return m.restore(ctx)
	case control.Resume:
		return m.resume(ctx)
	}
	return m.boot(ctx)
}

func (m *machine) boot(ctx context.Context) (*net.UnixConn, error) {
	select {
	case m.booting <- struct{}{}:
		m.push(func() error { <-m.booting; return nil })
	default:
		return nil, fmt.Errorf("the launcher is already booting %d templates", maxBooting)
	}
	if err := m.makeJail(); err != nil {
		return nil, err
	}
	m.staging = filepath.Join(m.dir.Run(), "staging-"+m.id)
	m.push(func() error { return os.RemoveAll(m.staging) })
	if err := stage(m.staging, m.uid); err != nil {
		return nil, err
	}
	err := errors.Join(m.link(m.dir.Run(), kernelFile, initramfsFile, rootFile), m.link(m.staging, memoryFile, stateFile))
	if err != nil {
		return nil, err
	}
	size := int64(m.template.MemoryMB) * vmm.MB
	// Writing the snapshot is charged to the machine as a second copy of its memory.
	if err := m.spawn(ctx, bounds{memory: 2 * size, fileSize: size}); err != nil {
		return nil, m.explain(ctx, "start Firecracker", err)
	}
	var agent *net.UnixConn
	if err = m.api.boot(ctx, m.template.MemoryMB); err == nil {
		agent, err = m.dialAgent(ctx)
	}
	if err != nil {
		err = m.explain(ctx, "boot a microVM", err)
		// A client that hangs up says nothing about the host, and neither does one
		// slow boot where a template has booted before.
		if (ctx.Err() == nil || errors.Is(context.Cause(ctx), errSilent)) && m.snapshots.empty() {
			err = errors.Join(err, m.host.recordNoBoot(err))
		}
		return nil, err
	}
	if err := m.host.recordBoot(); err != nil {
		return nil, errors.Join(err, agent.Close())
	}
	return agent, nil
}

func (m *machine) restore(ctx context.Context) (*net.UnixConn, error) {
	if err := m.makeJail(); err != nil {
		return nil, err
	}
	if err := m.snapshots.use(m.key, func(dir string) error { return m.link(dir, memoryFile, stateFile) }); err != nil {
		return nil, err
	}
	if err := m.spawnEmpty(ctx); err != nil {
		return nil, err
	}
	if err := m.api.restore(ctx); err != nil {
		err = m.explain(ctx, "restore a microVM", err)
		if ctx.Err() == nil {
			// A snapshot that Firecracker rejects would fail every later start too.
			err = errors.Join(errNoSnapshot, err, m.snapshots.discard(m.key))
		}
		return nil, err
	}
	agent, err := m.dialAgent(ctx)
	return agent, m.explain(ctx, "restore a microVM", err)
}

// spawnEmpty starts a Firecracker that is to load a snapshot.
func (m *machine) spawnEmpty(ctx context.Context) error {
	if err := m.link(m.dir.Run(), rootFile); err != nil {
		return err
	}
	return m.explain(ctx, "start Firecracker", m.spawn(ctx, bounds{memory: int64(m.template.MemoryMB) * vmm.MB, fileSize: vmm.MB}))
}

// snapshot keeps a booted guest as a template, and ends it.
func (m *machine) snapshot(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, control.SnapshotTime(m.template))
	defer cancel()
	m.settle(ctx)
	if err := m.api.snapshot(ctx, ""); err != nil {
		return m.explain(ctx, "snapshot a microVM", err)
	}
	// Nothing that could still write the files may be alive when they become root's.
	if err := m.kill(); err != nil {
		return err
	}
	return m.snapshots.keep(m.key, m.staging)
}

// settle waits a little for the guest to fall idle, since every copy would repeat what it is doing.
func (m *machine) settle(ctx context.Context) {
	const tries, busyShare = 20, 5
	step := vmm.Scale(25 * time.Millisecond)
	var before time.Duration
	for range tries {
		usage, err := m.cgroups.usage(m.id)
		if err != nil || usage.CPU-before < step/busyShare || sleep(ctx, step) != nil {
			return
		}
		before = usage.CPU
	}
}

func (m *machine) makeJail() error {
	select {
	case m.uid = <-m.uids:
		m.push(func() error { m.uids <- m.uid; return nil })
	default:
		return fmt.Errorf("the launcher already runs %d microVMs, which is its limit", cap(m.uids))
	}
	m.id = rand.Text()
	// The jailer derives this path from its arguments.
	home := filepath.Join(jailBase(m.dir), vmdir.Firecracker, m.id)
	m.jail = filepath.Join(home, "root")
	m.push(func() error { return os.RemoveAll(home) })
	return os.MkdirAll(m.jail, 0o700)
}

// link puts files in the jail, which is safe only until the machine runs and owns it.
func (m *machine) link(dir string, names ...string) error {
	for _, name := range names {
		if err := os.Link(filepath.Join(dir, name), filepath.Join(m.jail, name)); err != nil {
			return err
		}
	}
	return nil
}

func (m *machine) spawn(ctx context.Context, b bounds) (err error) {
	if m.process, err = startProcess(m.jailerCommand(ctx, b)); err != nil {
		return err
	}
	m.push(m.kill)
	m.api = newAPI(func(ctx context.Context) (net.Conn, error) { return m.dial(ctx, apiSocket) })
	return nil
}

func (m *machine) kill() error {
	m.process.kill()
	return m.cgroups.remove(m.id)
}

func (m *machine) push(undo func() error) { m.undo = append(m.undo, undo) }

// remove undoes every step, last first. It stops at one that fails, so that a
// user ID whose process may live on is never given to another machine.
func (m *machine) remove() error {
	for n, undo := range slices.Backward(m.undo) {
		if err := undo(); err != nil {
			return err
		}
		m.undo = m.undo[:n]
	}
	return nil
}

// explain adds to err what was being done and what the console showed.
func (m *machine) explain(ctx context.Context, doing string, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if m.process != nil {
		m.process.kill()
		if console := m.process.console.String(); console != "" {
			return fmt.Errorf("%s: %w; its console:\n%s", doing, err, console)
		}
	}
	return fmt.Errorf("%s: %w", doing, err)
}
