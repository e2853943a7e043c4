package guest

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

var (
	forbiddenOnArch []uint32

	epollCalls  = []uint64{unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2}
	pollCalls   = []uint64{unix.SYS_PPOLL}
	selectCalls = []uint64{unix.SYS_PSELECT6}
)
