package guest

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Package syscall's own fork cannot do the agent's job: it has no step for
// resource limits or a seccomp filter, and cannot leave a child running without an exec.

const (
	signalCount = 64
	sigsetSize  = 8
	lastFD      = uintptr(^uint32(0))
)

// child is a process to clone. It takes its steps and then sleeps for good.
// fork_amd64.s knows the order of the fields.
type child struct {
	// call and args make the clone.
	call  uintptr
	args  [2]uintptr
	steps *step
	count uintptr
	// report is a pipe that closes when the child has succeeded. If a step fails,
	// the child writes failure there and exits.
	report  uintptr
	failure struct{ call, errno uintptr }
}

// spawn clones a child and waits until it has set itself up. plan returns its
// steps. cgroup is the folder of a v2 group to be born in, or -1.
func spawn(flags uintptr, cgroup int, plan func(s *script, report uintptr) steps) (int, error) {
	var report [2]int
	if err := unix.Pipe2(report[:], unix.O_CLOEXEC); err != nil {
		return 0, err
	}
	defer func() { _ = unix.Close(report[0]) }()
	var s script
	list := plan(&s, uintptr(report[1]))
	first := s.steps(list)
	cloneArgs := s.list(flags|sharedMemory|unix.CLONE_INTO_CGROUP, 0, 0, 0, int(unix.SIGCHLD), 0, 0, 0, 0, 0, cgroup)
	address := uintptr(unsafe.Pointer(&s.words[0])) // the heap does not move
	s.link(address)
	c := &child{
		call: unix.SYS_CLONE, args: [2]uintptr{flags | sharedMemory | uintptr(unix.SIGCHLD)},
		steps: (*step)(unsafe.Pointer(&s.words[first/wordSize])), count: uintptr(len(list)), report: uintptr(report[1]),
	}
	if cgroup >= 0 {
		c.call, c.args = unix.SYS_CLONE3, [2]uintptr{address + uintptr(cloneArgs), unix.CLONE_ARGS_SIZE_VER2}
	}
	defer runtime.KeepAlive(c)
	pid, errno := c.fork()
	_ = unix.Close(report[1])
	if errno != 0 {
		return 0, fmt.Errorf("fork: %w", errno)
	}
	for failure := c.failure; ; {
		n, err := unix.Read(report[0], unsafe.Slice((*byte)(unsafe.Pointer(&failure)), unsafe.Sizeof(failure)))
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return pid, nil
		}
		_, _, _ = reap(pid)
		if failure.call == unix.SYS_EXECVE {
			return 0, syscall.Errno(failure.errno)
		}
		return 0, fmt.Errorf("system call %d: %s", failure.call, syscall.Errno(failure.errno).Error())
	}
}

var allSignals = ^uint64(0)

// fork blocks signals across the clone, since the runtime's handlers must not run in the child.
//
//go:nosplit
//go:norace
func (c *child) fork() (int, syscall.Errno) {
	var saved uint64
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&allSignals)), uintptr(unsafe.Pointer(&saved)), sigsetSize, 0, 0)
	result := clone(c)
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&saved)), 0, sigsetSize, 0, 0)
	if result < 0 {
		return 0, syscall.Errno(-result)
	}
	return result, 0
}
