//go:build !amd64

package guest

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// sharedMemory is not asked for, as the child below uses its stack.
const sharedMemory = 0

// clone returns in the parent alone, with the child's id or an error number below
// zero. The child has no working Go runtime, and must not allocate or grow its stack.
//
//go:nosplit
//go:norace
//go:nocheckptr
func clone(c *child) int {
	pid, _, errno := syscall.RawSyscall6(c.call, c.args[0], c.args[1], 0, 0, 0, 0)
	if errno != 0 {
		return -int(errno)
	} else if pid != 0 {
		return int(pid)
	}
	for i := range c.count {
		s := (*step)(unsafe.Add(unsafe.Pointer(c.steps), i*unsafe.Sizeof(step{})))
		if _, _, errno = syscall.RawSyscall6(s[0], s[1], s[2], s[3], s[4], s[5], 0); errno != 0 {
			c.failure.call, c.failure.errno = s[0], uintptr(errno)
			_, _, _ = syscall.RawSyscall6(unix.SYS_WRITE, c.report, uintptr(unsafe.Pointer(&c.failure)), unsafe.Sizeof(c.failure), 0, 0, 0)
			_, _, _ = syscall.RawSyscall6(unix.SYS_EXIT_GROUP, 127, 0, 0, 0, 0, 0)
		}
	}
	for {
		_, _, _ = syscall.RawSyscall6(unix.SYS_PPOLL, 0, 0, 0, 0, 0, 0)
	}
}
