package guest

import (
	"errors"
	"fmt"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// slot is a process that is prepared and waits for its command. It is a thread
// of the agent that has entered new namespaces, which are never used again.
type slot struct {
	ready chan struct{}
	err   error // set before ready closes
	work  chan func()
	name  string

	init int      // the first process of the PID namespace
	proc *os.File // that namespace's /proc
	*thread
	isolated bool
}

// prepare starts to make a slot. The caller holds a.mu or is the only goroutine.
func (a *agent) prepare() *slot {
	s := a.newSlot()
	select {
	case a.spare <- s:
	default:
		go a.runThread(s, (*slot).enter)
	}
	return s
}

func (a *agent) newSlot() *slot {
	a.slots++
	return &slot{ready: make(chan struct{}), work: make(chan func(), 1), name: strconv.Itoa(a.slots)}
}

// upcoming returns the slot of the next process. The caller holds a.mu.
func (a *agent) upcoming() *slot {
	if a.next == nil {
		a.next = a.prepare()
	}
	return a.next
}

// takeSlot returns the prepared slot. Unless it is the last, the next is prepared.
func (a *agent) takeSlot(last bool) *slot {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := a.upcoming()
	if a.next = nil; !last {
		a.upcoming()
	}
	return s
}

// do runs work on the slot's thread.
func (s *slot) do(work func() error) error {
	if <-s.ready; s.err != nil {
		return fmt.Errorf("prepare a process: %w", s.err)
	}
	done := make(chan error, 1)
	s.work <- func() { done <- work() }
	return <-done
}

// leave has the slot taken apart in the background.
func (s *slot) leave() { close(s.work) }

func (s *slot) enter(a *agent) (err error) {
	if err := ownMounts(slotNamespaces); err != nil {
		return err
	}
	if err := readOnly(wire.DataDir); err != nil {
		return err
	}
	a.writing.Lock()
	s.init, err = startInit()
	a.writing.Unlock()
	if err != nil {
		return err
	}
	if s.proc, err = os.Open("/proc"); err != nil || s.used {
		return err
	}
	return dropBoundingSet()
}

// ownMounts gives the thread new namespaces, among them one for mounts, with terminals of its own.
func ownMounts(namespaces int) error {
	if err := unix.Unshare(namespaces); err != nil {
		return fmt.Errorf("make namespaces: %w", err)
	}
	return errors.Join(
		mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""),
		mount("devpts", "/dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,max=16"))
}

func dropBoundingSet() error {
	for capability := uintptr(0); ; capability++ {
		if err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			return nil // past the last one
		} else if err != nil {
			return fmt.Errorf("drop capabilities: %w", err)
		}
	}
}

// isolate gives the slot empty folders of its own.
func (s *slot) isolate(size int64) error {
	s.isolated = true
	return errors.Join(mountScratch(size, wire.WorkDir, shmDir), readOnly(wire.BuildDir))
}

// furnish gives the slot its folders and limits.
func (s *slot) furnish(start *wire.Start, work *os.Root) (err error) {
	if s.group != nil {
		if err := s.group.Limit(start.Limits.Memory, start.Limits.Processes); err != nil {
			return err
		}
	}
	if start.Isolated && !s.isolated {
		err = s.isolate(start.Limits.Disk)
	} else {
		err = resizeScratch(start.Limits.Disk)
	}
	if err == nil && start.Exchange {
		err = mountExchange()
	}
	if err != nil || !start.Isolated {
		return err
	}
	if err := os.CopyFS(wire.WorkDir, work.FS()); err != nil {
		return fmt.Errorf("copy %s: %w", wire.WorkDir, err)
	}
	return nil
}

// endInit kills the namespace's init, which takes every process left in it
// along, and waits until they are gone.
func (s *slot) endInit() {
	if s.init > 0 {
		_ = unix.Kill(s.init, unix.SIGKILL)
		_, _, _ = reap(s.init)
		s.init = 0
	}
}

// awaitExit waits for a child to end without blocking in the kernel, which would
// keep the agent's other work waiting for the runtime's monitor.
func awaitExit(pid int) {
	fd, err := unix.PidfdOpen(pid, unix.PIDFD_NONBLOCK)
	if err != nil {
		return
	}
	file := os.NewFile(uintptr(fd), "process")
	defer func() { _ = file.Close() }()
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Read(func(uintptr) bool {
			var info unix.Siginfo
			return unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil) != nil || info.Signo != 0
		})
	}
}

func reap(pid int) (status unix.WaitStatus, usage unix.Rusage, err error) {
	for {
		if _, err = unix.Wait4(pid, &status, 0, &usage); !errors.Is(err, unix.EINTR) {
			return status, usage, err
		}
	}
}

func closeFiles(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
