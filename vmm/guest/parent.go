package guest

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// A warm parent knows nothing of confinement. It has a packet socket as its
// MessageFD and no descriptor above that, and one thread. It sends a parentHello,
// and then reads scripts into its buffer. A script begins with six words: the
// index and the length, in words, of three lists of steps. The parent takes the
// first list, whose last step is a clone. It then takes the second, and the child
// the third. Whoever sees a step fail exits. The child is then a standby that has
// said it is ready.
//
// The child is the agent's own, so it is waited for like any program, and its
// message, input and files never pass through the parent.

// parentCapabilities are what it takes to enter a slot's namespaces.
var parentCapabilities = []int{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT}

// parentHello holds addresses in the parent's memory.
type parentHello struct {
	buffer, bufferSize uintptr
	// The C library's own fork is passed by, so the script does its work: threadID
	// is where the library keeps that number, and robustList its list of held locks.
	threadID, robustList, robustListSize uintptr
}

func (h *parentHello) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(h)), unsafe.Sizeof(*h))
}

// enterAsParent stays in the agent's PID namespace, since a process can fork only
// into those below its own. No program can name it there. Every folder that a
// program can write is covered, so that nothing of theirs is ever loaded.
func enterAsParent(*slot, *agent) error {
	if err := ownMounts(unix.CLONE_NEWNS | unix.CLONE_NEWIPC); err != nil {
		return err
	}
	if err := errors.Join(
		mountScratch(hostFiles, wire.WorkDir, wire.BuildDir, wire.DataDir, shmDir),
		mount("proc", "/proc", "proc", inert, procOptions),
	); err != nil {
		return err
	}
	// A capability can be made inheritable only while it is in the bounding set.
	header, sets := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, [2]unix.CapUserData{}
	err := unix.Capget(&header, &sets[0])
	sets[0].Inheritable |= capabilitySet(parentCapabilities)
	if err := errors.Join(err, unix.Capset(&header, &sets[0])); err != nil {
		return fmt.Errorf("keep capabilities: %w", err)
	}
	return dropBoundingSet()
}

func socketPair() (own, programs *os.File, err error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	err = unix.SetNonblock(ends[0], true)
	return os.NewFile(uintptr(ends[0]), "socket"), os.NewFile(uintptr(ends[1]), "socket"), err
}

// forkInto has the parent put a child with those files into w's slot.
func (b *standby) forkInto(w *waiting, files []*os.File) error {
	fds := descriptors(files)
	for _, name := range []string{"pid", "mnt", "ipc"} {
		fd, err := unix.Openat(int(w.slot.proc.Fd()), "1/ns/"+name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
		if err != nil {
			return err
		}
		defer func() { _ = unix.Close(fd) }()
		fds = append(fds, fd)
	}
	groups, v2 := w.slot.entrances, w.slot.group != nil && w.slot.group.Layout.V2
	if v2 {
		groups = w.slot.group.Dirs
	}
	fds = append(fds, descriptors(groups)...)
	script := b.forkScript(len(fds), v2)
	if uintptr(len(script)) > b.hello.bufferSize {
		return errors.New("the parent's buffer is too small")
	}

	b.forking.Lock()
	defer b.forking.Unlock()
	var pid int32
	err := withFD(b.message, func(fd int) error {
		if err := unix.Sendmsg(fd, script, nil, nil, unix.MSG_NOSIGNAL); err != nil {
			return err
		}
		return unix.Sendmsg(fd, []byte{0}, unix.UnixRights(fds...), nil, unix.MSG_NOSIGNAL)
	})
	if err == nil {
		err = b.hear(unsafe.Slice((*byte)(unsafe.Pointer(&pid)), unsafe.Sizeof(pid)), answerTime)
	}
	if err != nil {
		_ = b.message.Close() // a late answer would be taken for the next child's
		return err
	}
	w.pid = int(pid)
	return nil
}

// forkScript returns the script for count descriptors, in the order in which forkInto sends them.
func (b *standby) forkScript(count int, v2 bool) []byte {
	// The kernel gives them the lowest free numbers.
	fds := make([]int, count)
	for i := range fds {
		fds[i] = wire.MessageFD + 1 + i
	}
	const files = wire.AnswerFD + 1
	pidNS, mountNS, ipcNS, groups := fds[files], fds[files+1], fds[files+2], fds[files+3:]

	var s script
	header := s.list(0, 0, 0, 0, 0, 0)
	rights, pid := unix.CmsgSpace(4*count), s.list(0)
	flags, cgroup := uint64(unix.CLONE_PARENT|unix.CLONE_PARENT_SETTID|unix.CLONE_CHILD_SETTID|unix.CLONE_CHILD_CLEARTID), 0
	if v2 {
		flags, cgroup, groups = flags|unix.CLONE_INTO_CGROUP, groups[0], nil
	}
	var before, parent, child steps
	before.call(unix.SYS_RECVMSG, wire.MessageFD, s.list(0, 0, s.list(s.list(0), 1), 1, s.bytes(make([]byte, rights)), rights, 0))
	before.call(unix.SYS_SETNS, pidNS, unix.CLONE_NEWPID)
	before.call(unix.SYS_CLONE3, s.list(flags, 0, b.hello.threadID, pid, 0, 0, 0, 0, 0, 0, cgroup), unix.CLONE_ARGS_SIZE_VER2)

	parent.call(unix.SYS_CLOSE_RANGE, fds[0], lastFD)
	parent.call(unix.SYS_WRITE, wire.MessageFD, pid, 4)

	child.call(unix.SYS_SET_ROBUST_LIST, b.hello.robustList, b.hello.robustListSize)
	child.call(unix.SYS_SETNS, mountNS, unix.CLONE_NEWNS)
	child.call(unix.SYS_SETNS, ipcNS, unix.CLONE_NEWIPC)
	child = slices.Concat(child, settleIn(&s, groups, fds[:files], b.Terminal, true), giveUp(&s, nil, childFilter()))
	child.call(unix.SYS_CLOSE_RANGE, files, lastFD)

	for i, list := range []steps{before, parent, child} {
		first := s.steps(list)
		s.words[int(header)+2*i], s.words[int(header)+2*i+1] = uintptr(first/wordSize), uintptr((s.end()-first)/wordSize)
	}
	s.link(b.hello.buffer)
	return s.image()
}
