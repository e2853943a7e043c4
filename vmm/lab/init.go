package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"sparkler/vmm/guest/boot"
)

const (
	// passVerdict goes to a serial port of its own, where no test's output can be taken for it.
	passVerdict = "passed"
	verdictPort = "/dev/ttyS1"
	// bundleMount is an empty folder of the image that the jail never shows.
	bundleMount = "/srv"
)

// emulatedInit is the first process of the emulated host.
func emulatedInit() {
	err := bootHost()
	if err == nil {
		err = runReaping(bundle(bundleMount))
	}
	if err == nil {
		err = os.WriteFile(verdictPort, []byte(passVerdict), 0)
	}
	if err != nil {
		say("FAIL: %v", err)
	}
	// This waits for the console to be written out.
	_ = unix.IoctlSetInt(unix.Stdout, unix.TCSBRK, 1)
	_ = unix.Reboot(unix.LINUX_REBOOT_CMD_POWER_OFF)
}

func bootHost() error {
	if err := boot.Machine(); err != nil {
		return err
	}
	if console, err := unix.IoctlGetTermios(unix.Stdout, unix.TCGETS); err == nil {
		console.Oflag &^= unix.ONLCR
		_ = unix.IoctlSetTermios(unix.Stdout, unix.TCSETS, console)
	}
	for _, m := range []struct{ source, target, kind, options string }{
		{"/dev/vdb", bundleMount, "ext4", "noinit_itable"},
		{"tmpfs", "/tmp", "tmpfs", ""},
		{"tmpfs", "/var/tmp", "tmpfs", ""},
		{"tmpfs", "/run", "tmpfs", "mode=755"},
		{"tmpfs", "/dev/shm", "tmpfs", ""},
		{"devpts", "/dev/pts", "devpts", "ptmxmode=666"},
	} {
		if err := errors.Join(os.MkdirAll(m.target, 0o755), unix.Mount(m.source, m.target, m.kind, 0, m.options)); err != nil {
			return fmt.Errorf("mount %s: %w", m.target, err)
		}
	}
	// The disk's files still belong to whoever built them.
	err := filepath.WalkDir(bundleMount, func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Lchown(path, 0, 0))
	})
	return errors.Join(err, os.Symlink("/proc/self/fd", "/dev/fd"), raiseLoopback())
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// runReaping runs the bundle in a child, and meanwhile collects orphans as an init must.
func runReaping(b bundle) error {
	cmd := command(context.Background(), b.program("lab"), "-in-place", "-bundle", string(b))
	if err := cmd.Start(); err != nil {
		return err
	}
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil && !errors.Is(err, unix.EINTR):
			return err
		case pid != cmd.Process.Pid:
		case status.ExitStatus() != 0:
			return fmt.Errorf("the suites ended with status %d", status.ExitStatus())
		default:
			return nil
		}
	}
}
