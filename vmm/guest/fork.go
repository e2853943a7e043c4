package guest

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The functions of this file run in a forked copy of the agent, which has one
// thread and no working Go runtime. They make raw system calls on data that was
// laid out beforehand, and must not allocate, grow the stack or store a pointer.
//
// Package syscall's own fork cannot do the job: it has no step for resource
// limits or a seccomp filter, and cannot leave a child running without an exec.

const (
	signalCount = 64
	sigsetSize  = 8
	lastFD      = uintptr(^uint32(0))
)

// cloneArgs is the kernel's struct clone_args.
type cloneArgs struct {
	flags, pidFD, childTID, parentTID, exitSignal, stack, stackSize, tls, setTID, setTIDSize, cgroup uint64
}

// sigaction is the kernel's struct sigaction.
type sigaction struct{ handler, flags, restorer, mask uint64 }

// failure is what a child writes to its report pipe before it gives up.
type failure struct{ call, errno uintptr }

type rlimit struct {
	resource uintptr
	value    unix.Rlimit
}

// child holds everything that a forked child needs.
type child struct {
	clone   cloneArgs
	report  uintptr // a pipe that closes when the child has succeeded
	failure failure

	// For a program; an init has no path.
	path, dir  *byte
	argv, envp **byte
	stdio      [3]uintptr
	terminal   bool
	entrances  []uintptr
	rlimits    []rlimit
	filter     unix.SockFprog
}

// What the children pass to the kernel by address.
var (
	allSignals, noSignals = ^uint64(0), uint64(0)
	defaultAction         = sigaction{handler: 0}
	ignoreAction          = sigaction{handler: 1}
	capabilityHeader      = unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	noCapabilities        [2]unix.CapUserData
	thisThread            = [...]byte{'0'}
	procType              = []byte("proc\x00")
	procPath              = []byte("/proc\x00")
	procOptions           = []byte("subset=pid,hidepid=ptraceable\x00")
)

// fork returns in the parent alone. Signals are blocked across it, since the
// runtime's handlers must not run in the child.
//
//go:nosplit
//go:norace
func (c *child) fork() (int, syscall.Errno) {
	var saved uint64
	var pid uintptr
	var errno syscall.Errno
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&allSignals)), uintptr(unsafe.Pointer(&saved)), sigsetSize, 0, 0)
	if c.clone.flags != 0 {
		pid, _, errno = syscall.RawSyscall6(unix.SYS_CLONE3, uintptr(unsafe.Pointer(&c.clone)), unsafe.Sizeof(c.clone), 0, 0, 0, 0)
	} else {
		pid, _, errno = syscall.RawSyscall6(unix.SYS_CLONE, uintptr(unix.SIGCHLD), 0, 0, 0, 0, 0)
	}
	if errno == 0 && pid == 0 {
		if c.path == nil {
			c.beInit()
		}
		c.beProgram()
	}
	_, _, _ = syscall.RawSyscall6(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&saved)), 0, sigsetSize, 0, 0)
	return int(pid), errno
}

// beInit mounts the new namespace's /proc and sleeps for good. It exists so that
// the program is not PID 1, to which the kernel delivers no ordinary signal.
// With SIGCHLD ignored, the kernel reaps the orphans that fall to it.
//
//go:nosplit
//go:norace
func (c *child) beInit() {
	c.must(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&ignoreAction)), 0, sigsetSize, 0)
	c.must(unix.SYS_CLOSE_RANGE, 0, c.report-1, 0, 0, 0)
	c.must(unix.SYS_CLOSE_RANGE, c.report+1, lastFD, 0, 0, 0)
	c.must(unix.SYS_MOUNT, uintptr(unsafe.Pointer(&procType[0])), uintptr(unsafe.Pointer(&procPath[0])), uintptr(unsafe.Pointer(&procType[0])),
		unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, uintptr(unsafe.Pointer(&procOptions[0])))
	c.must(unix.SYS_CLOSE, c.report, 0, 0, 0, 0)
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_PPOLL, 0, 0, 0, 0, 0, 0)
	}
}

// beProgram gives up everything that the agent has, and executes the program.
//
//go:nosplit
//go:norace
func (c *child) beProgram() {
	for _, entrance := range c.entrances {
		c.must(unix.SYS_WRITE, entrance, uintptr(unsafe.Pointer(&thisThread)), 1, 0, 0)
	}
	c.must(unix.SYS_UNSHARE, unix.CLONE_NEWCGROUP, 0, 0, 0, 0)
	c.must(unix.SYS_SETSID, 0, 0, 0, 0, 0)
	for fd := range c.stdio {
		c.must(unix.SYS_DUP3, c.stdio[fd], uintptr(fd), 0, 0, 0)
	}
	if c.terminal {
		c.must(unix.SYS_IOCTL, 0, unix.TIOCSCTTY, 0, 0, 0)
	}
	c.must(unix.SYS_CLOSE_RANGE, 3, lastFD, unix.CLOSE_RANGE_CLOEXEC, 0, 0)
	c.must(unix.SYS_CHDIR, uintptr(unsafe.Pointer(c.dir)), 0, 0, 0, 0)
	for i := range c.rlimits {
		c.must(unix.SYS_PRLIMIT64, 0, c.rlimits[i].resource, uintptr(unsafe.Pointer(&c.rlimits[i].value)), 0, 0)
	}
	// A signal that the server was started ignoring would stay ignored past the exec.
	for signal := uintptr(1); signal <= signalCount; signal++ {
		if signal != uintptr(unix.SIGKILL) && signal != uintptr(unix.SIGSTOP) {
			c.must(unix.SYS_RT_SIGACTION, signal, uintptr(unsafe.Pointer(&defaultAction)), 0, sigsetSize, 0)
		}
	}
	c.must(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, uintptr(unsafe.Pointer(&noSignals)), 0, sigsetSize, 0)
	c.must(unix.SYS_CAPSET, uintptr(unsafe.Pointer(&capabilityHeader)), uintptr(unsafe.Pointer(&noCapabilities)), 0, 0, 0)
	c.must(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	c.must(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&c.filter)), 0, 0)
	c.must(unix.SYS_EXECVE, uintptr(unsafe.Pointer(c.path)), uintptr(unsafe.Pointer(c.argv)), uintptr(unsafe.Pointer(c.envp)), 0, 0)
}

// must makes a system call, and on failure reports it and exits.
//
//go:nosplit
//go:norace
func (c *child) must(call, a1, a2, a3, a4, a5 uintptr) {
	_, _, errno := syscall.RawSyscall6(call, a1, a2, a3, a4, a5, 0)
	if errno == 0 {
		return
	}
	c.failure.call, c.failure.errno = call, uintptr(errno)
	_, _, _ = syscall.RawSyscall6(unix.SYS_WRITE, c.report, uintptr(unsafe.Pointer(&c.failure)), unsafe.Sizeof(c.failure), 0, 0, 0)
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 127, 0, 0, 0, 0, 0)
	}
}
