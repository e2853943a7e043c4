package guest

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"

	"sparkler/vmm/cgroup"
	"sparkler/vmm/wire"
)

// ServeMachine is the agent of a booted microVM. It serves one connection after
// another, because restoring a snapshot ends the one before. It returns only
// with an error.
func ServeMachine(build string) error {
	cgroups, err := os.Open("/sys/fs/cgroup")
	if err != nil {
		return err
	}
	group := &cgroup.Group{Layout: cgroup.Layout{V2: true}, Dirs: []*os.File{cgroups}}
	// A warm parent clones its children into their groups with no right but its user's.
	if err := errors.Join(group.Split(), group.Delegate(wire.UID), hideMachine()); err != nil {
		return err
	}
	listener, err := unix.Socket(unix.AF_VSOCK, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err == nil {
		err = errors.Join(unix.Bind(listener, &unix.SockaddrVM{CID: unix.VMADDR_CID_ANY, Port: wire.VsockPort}), unix.Listen(listener, 4))
	}
	if err != nil {
		return fmt.Errorf("listen on vsock: %w", err)
	}
	// The first connection decides on the root.
	host, err := acceptHost(listener)
	if err != nil {
		return err
	}
	template, err := awaitLayer(host)
	if err != nil {
		return err
	}
	if err := errors.Join(becomeStudent(template.user()), template.apply(nil)); err != nil {
		return err
	}
	a, err := newAgent(build, group)
	if err != nil {
		return err
	}
	a.greeted = wake
	for ; err == nil; host, err = acceptHost(listener) {
		// The kernel may be slow to report that the connection before is dead.
		go a.serve(host)
	}
	return err
}

func acceptHost(listener int) (*os.File, error) {
	for {
		fd, _, err := unix.Accept4(listener, unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
		switch {
		case err == nil:
			return os.NewFile(uintptr(fd), "host"), nil
		case !errors.Is(err, unix.EINTR) && !errors.Is(err, unix.ECONNABORTED):
			return nil, fmt.Errorf("accept on vsock: %w", err)
		}
	}
}

// hideMachine leaves programs the same few devices, and as little of the
// kernel's file systems, as they have in the jail.
func hideMachine() error {
	trees, err := cloneDevices()
	if err != nil {
		return err
	}
	if err := mountTmpfs("/dev", 1<<20); err != nil {
		return err
	}
	return errors.Join(fillDev("", trees), readOnly("/dev"), mount("tmpfs", "/sys", "tmpfs", unix.MS_RDONLY, "size=4k,mode=555"))
}

// wake sets the clock and reseeds the kernel's random numbers, which every copy
// of a snapshot would otherwise share.
func wake(h *wire.Hello) error {
	now := unix.NsecToTimespec(h.Now.UnixNano())
	if err := unix.ClockSettime(unix.CLOCK_REALTIME, &now); err != nil {
		return fmt.Errorf("set the clock: %w", err)
	}
	if err := addEntropy(h.Entropy); err != nil {
		return fmt.Errorf("add entropy: %w", err)
	}
	return nil
}

func addEntropy(entropy []byte) error {
	random, err := os.OpenFile("/dev/urandom", os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = random.Close() }()
	if _, err := random.Write(entropy); err != nil {
		return err
	}
	fd := int(random.Fd())
	return errors.Join(unix.IoctlSetPointerInt(fd, unix.RNDADDTOENTCNT, 8*len(entropy)), unix.IoctlSetInt(fd, unix.RNDRESEEDCRNG, 0))
}
