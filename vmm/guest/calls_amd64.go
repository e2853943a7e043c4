package guest

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

var (
	forbiddenOnArch = []uint32{unix.SYS_MODIFY_LDT, unix.SYS_IOPL, unix.SYS_IOPERM, unix.SYS_USELIB}

	epollCalls  = []uint64{unix.SYS_EPOLL_WAIT, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2}
	pollCalls   = []uint64{unix.SYS_POLL, unix.SYS_PPOLL}
	selectCalls = []uint64{unix.SYS_SELECT, unix.SYS_PSELECT6}
)
