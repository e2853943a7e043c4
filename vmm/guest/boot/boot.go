// Package boot takes a Linux guest from its initramfs to its root file system.
// It is part of the agent, so it uses neither cgo nor the network, and does
// nothing until it is called. Serving the host is left to package guest.
package boot

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// moduleDir holds the modules to load, in the order of their names.
	moduleDir = "/modules"
	rootDisk  = "/dev/vda"
	newRoot   = "/root"
	// diskWait bounds the wait for the driver to announce the root disk.
	diskWait = 30 * time.Second

	inert = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
)

// Machine loads the initramfs's modules and switches to the read-only root,
// with /proc, /dev, /sys and /sys/fs/cgroup mounted. Only the kernel's first
// process may call it.
func Machine() error {
	if os.Getpid() != 1 {
		return errors.New("only a guest's first process can boot it")
	}
	if err := mount("devtmpfs", "/dev", "devtmpfs", unix.MS_NOSUID|unix.MS_NOEXEC); err != nil {
		return err
	}
	if err := loadModules(); err != nil {
		return err
	}
	if err := switchRoot(); err != nil {
		return err
	}
	for _, m := range []struct{ kind, target string }{
		{"proc", "/proc"}, {"sysfs", "/sys"}, {"cgroup2", "/sys/fs/cgroup"},
	} {
		if err := mount(m.kind, m.target, m.kind, inert); err != nil {
			return err
		}
	}
	return nil
}

func loadModules() error {
	entries, err := os.ReadDir(moduleDir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := loadModule(filepath.Join(moduleDir, entry.Name())); err != nil {
			return fmt.Errorf("load module %s: %w", entry.Name(), err)
		}
	}
	// The initramfs lives in the guest's memory for good.
	return os.RemoveAll(moduleDir)
}

func loadModule(path string) error {
	module, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = module.Close() }()
	err = unix.FinitModule(int(module.Fd()), "", unix.MODULE_INIT_COMPRESSED_FILE)
	if errors.Is(err, unix.EEXIST) {
		return nil
	}
	return err
}

// switchRoot moves the root disk on top of the initramfs. After a chroot alone
// the kernel would refuse pivot_root and new user namespaces.
func switchRoot() error {
	for deadline := time.Now().Add(diskWait); unix.Access(rootDisk, unix.F_OK) != nil; {
		if time.Now().After(deadline) {
			return fmt.Errorf("the root disk %s did not appear", rootDisk)
		}
		time.Sleep(time.Millisecond)
	}
	if err := mount(rootDisk, newRoot, "squashfs", unix.MS_RDONLY|unix.MS_NOSUID|unix.MS_NODEV); err != nil {
		return err
	}
	if err := mount("/dev", newRoot+"/dev", "", unix.MS_MOVE); err != nil {
		return err
	}
	if err := os.Chdir(newRoot); err != nil {
		return err
	}
	if err := mount(".", "/", "", unix.MS_MOVE); err != nil {
		return err
	}
	if err := unix.Chroot("."); err != nil {
		return fmt.Errorf("enter the root disk: %w", err)
	}
	return os.Chdir("/")
}

func mount(source, target, kind string, flags uintptr) error {
	if err := unix.Mount(source, target, kind, flags, ""); err != nil {
		return fmt.Errorf("mount %s on %s: %w", source, target, err)
	}
	return nil
}
