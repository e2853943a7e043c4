package cgroup

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// removeTimeout bounds the wait for killed processes to leave a group.
const removeTimeout = 10 * time.Second

// Remove deletes g and the groups below it. Their processes must be dead or dying.
func (g *Group) Remove() (err error) {
	for i, dir := range g.Dirs {
		if dir != g.borrowed {
			err = errors.Join(err, removeWhenEmpty(g.parents[i], g.name))
			_ = dir.Close()
		}
	}
	return err
}

func removeWhenEmpty(parent *os.File, name string) error {
	deadline := time.Now().Add(removeTimeout)
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		err := removeTree(parent, name)
		if err == nil {
			return nil
		}
		if !errors.Is(err, unix.EBUSY) || time.Now().After(deadline) {
			return fmt.Errorf("remove cgroup %s: %w", filepath.Join(parent.Name(), name), err)
		}
		time.Sleep(pause)
	}
}

func removeTree(parent *os.File, name string) error {
	err := removeDir(parent, name)
	if !errors.Is(err, unix.EBUSY) {
		return err
	}
	dir, err := open(parent, name, unix.O_DIRECTORY)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	for _, child := range children(dir) {
		if err := removeTree(dir, child); err != nil {
			return err
		}
	}
	return removeDir(parent, name)
}

func removeDir(parent *os.File, name string) error {
	if err := unix.Unlinkat(fd(parent), name, unix.AT_REMOVEDIR); !errors.Is(err, unix.ENOENT) {
		return err
	}
	return nil
}

func children(dir *os.File) (names []string) {
	_, _ = dir.Seek(0, io.SeekStart)
	entries, _ := dir.ReadDir(-1)
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func makeDir(parent *os.File, name string) (*os.File, error) {
	if err := unix.Mkdirat(fd(parent), name, 0o755); err != nil {
		return nil, err
	}
	return open(parent, name, unix.O_DIRECTORY)
}

func open(dir *os.File, name string, flags int) (*os.File, error) {
	n, err := unix.Openat(fd(dir), name, flags|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(n), filepath.Join(dir.Name(), name)), nil
}

// read returns the start of a file. It and write do without an os.File, since
// each process takes a dozen of them.
func read(dir *os.File, name string) ([]byte, error) {
	file, err := unix.Openat(fd(dir), name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err == nil {
		defer func() { _ = unix.Close(file) }()
		var n int
		text := make([]byte, 1024)
		if n, err = unix.Read(file, text); err == nil {
			return text[:n], nil
		}
	}
	return nil, fmt.Errorf("read cgroup file %s: %w", name, err)
}

func write(dir *os.File, name, value string) error {
	file, err := unix.Openat(fd(dir), name, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	if err == nil {
		_, err = unix.Write(file, []byte(value))
		_ = unix.Close(file)
	}
	if err != nil {
		return fmt.Errorf("write cgroup file %s: %w", name, err)
	}
	return nil
}

func fd(file *os.File) int { return int(file.Fd()) }

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
