package guest

import (
	"slices"

	"golang.org/x/sys/unix"
)

// forbidden are calls that no exercise needs and that reach other processes,
// change what is mounted, or open a part of the kernel with a record of faults.
var forbidden = []uint32{
	unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_PIVOT_ROOT, unix.SYS_CHROOT, unix.SYS_UNSHARE, unix.SYS_SETNS,
	unix.SYS_OPEN_TREE, unix.SYS_MOVE_MOUNT, unix.SYS_FSOPEN, unix.SYS_FSCONFIG, unix.SYS_FSMOUNT, unix.SYS_FSPICK,
	unix.SYS_MOUNT_SETATTR, unix.SYS_NAME_TO_HANDLE_AT, unix.SYS_OPEN_BY_HANDLE_AT, unix.SYS_FANOTIFY_INIT,
	unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PROCESS_MADVISE,
	unix.SYS_KCMP, unix.SYS_PIDFD_GETFD, unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD,
	unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_SYSLOG, unix.SYS_VMSPLICE,
	unix.SYS_MBIND, unix.SYS_MIGRATE_PAGES, unix.SYS_MOVE_PAGES, unix.SYS_QUOTACTL, unix.SYS_QUOTACTL_FD,
	unix.SYS_INIT_MODULE, unix.SYS_FINIT_MODULE, unix.SYS_DELETE_MODULE, unix.SYS_KEXEC_LOAD, unix.SYS_KEXEC_FILE_LOAD,
	unix.SYS_REBOOT, unix.SYS_SWAPON, unix.SYS_SWAPOFF, unix.SYS_ACCT,
	// A thread of idle priority would pass for one that the host starves.
	unix.SYS_SCHED_SETSCHEDULER, unix.SYS_SCHED_SETATTR,
}

// absent are calls that claim not to exist, which makes libraries fall back on
// older ones. The filter cannot read clone3's flags, since they lie in memory.
var absent = []uint32{unix.SYS_CLONE3, unix.SYS_IO_URING_SETUP, unix.SYS_IO_URING_ENTER, unix.SYS_IO_URING_REGISTER, unix.SYS_MEMFD_SECRET}

// uncounted are calls that hold memory which only a cgroup can count.
var uncounted = []uint32{unix.SYS_MEMFD_CREATE, unix.SYS_SHMGET, unix.SYS_MSGGET}

const (
	// newestCall is the last that the lists above were checked against. Every
	// later one is absent, and so is the x32 ABI.
	newestCall = unix.SYS_FCHMODAT2
	// A child made with CLONE_PARENT would be the agent's to reap.
	forbiddenClone = unix.CLONE_NEWNS | unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNET |
		unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP | unix.CLONE_PARENT

	allow   = unix.SECCOMP_RET_ALLOW
	refuse  = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	unknown = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)

	// Offsets in struct seccomp_data. An argument's low half comes first.
	callField, archField, argField = 0, 4, 16
)

type program = []unix.SockFilter

func seccompFilter(hasCgroup bool) program { return filterWith(hasCgroup, nil) }

// parentFilter also lets a warm parent put its children into their slots.
func parentFilter(hasCgroup bool) program {
	return filterWith(hasCgroup, slices.Concat(
		oneOf([]uint32{unix.SYS_CLONE3, unix.SYS_SETNS}, allow),
		when(unix.BPF_JEQ, unix.SYS_UNSHARE, slices.Concat(load(argField), oneOf([]uint32{unix.CLONE_NEWCGROUP}, allow), answer(refuse)))))
}

// childFilter, on top of parentFilter, takes back what that allows beyond seccompFilter.
func childFilter() program {
	return slices.Concat(load(callField), oneOf([]uint32{unix.SYS_CLONE3}, unknown), oneOf([]uint32{unix.SYS_SETNS, unix.SYS_UNSHARE}, refuse), answer(allow))
}

func filterWith(hasCgroup bool, exceptions program) program {
	absent := absent
	if !hasCgroup {
		absent = slices.Concat(absent, uncounted)
	}
	socket := slices.Concat(
		load(argField), oneOf([]uint32{unix.AF_UNIX}, allow),
		unless(unix.AF_INET, unless(unix.AF_INET6, answer(unix.SECCOMP_RET_ERRNO|uint32(unix.EAFNOSUPPORT)))),
		load(argField+16), oneOf([]uint32{0, unix.IPPROTO_TCP, unix.IPPROTO_UDP}, allow), answer(refuse))
	return slices.Concat(
		load(archField), unless(auditArch, answer(unix.SECCOMP_RET_KILL_PROCESS)),
		load(callField), when(unix.BPF_JGT, newestCall, answer(unknown)), exceptions,
		when(unix.BPF_JEQ, unix.SYS_IOCTL, slices.Concat(load(argField+8), oneOf([]uint32{unix.TIOCSTI, unix.TIOCSETD}, refuse), answer(allow))),
		when(unix.BPF_JEQ, unix.SYS_CLONE, slices.Concat(load(argField), when(unix.BPF_JSET, forbiddenClone, answer(refuse)), answer(allow))),
		when(unix.BPF_JEQ, unix.SYS_SOCKET, socket),
		when(unix.BPF_JEQ, unix.SYS_SOCKETPAIR, socket),
		oneOf(absent, unknown), oneOf(slices.Concat(forbidden, forbiddenOnArch), refuse), answer(allow))
}

func load(offset uint32) program {
	return program{{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}}
}

func answer(action uint32) program { return program{{Code: unix.BPF_RET | unix.BPF_K, K: action}} }

// when runs body if the loaded word passes the test against value.
func when(test uint16, value uint32, body program) program {
	return append(program{{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: uint8(len(body))}}, body...)
}

// unless runs body if the loaded word is not value.
func unless(value uint32, body program) program {
	return append(program{{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(len(body))}}, body...)
}

// oneOf answers with action if the loaded word is among values.
func oneOf(values []uint32, action uint32) (p program) {
	last := len(values) - 1
	for i, value := range values[:last] {
		p = append(p, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: value, Jt: uint8(last - i)})
	}
	return append(p, when(unix.BPF_JEQ, values[last], answer(action))...)
}
