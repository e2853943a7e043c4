package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const cgroupRoot = "/sys/fs/cgroup"

// delegate has cmd start in a cgroup v2 that the user owns, as systemd's user
// manager would. remove fails if a process is left in it.
func delegate(cmd *exec.Cmd, user int) (remove func() error, err error) {
	if _, err := os.Stat(cgroupRoot + "/cgroup.controllers"); err != nil {
		return nil, errors.New("this suite needs cgroup v2: run it with -where qemu")
	}
	top := filepath.Join(cgroupRoot, fmt.Sprint("sparkler-lab-", os.Getpid()))
	leaf := filepath.Join(top, "shell")
	if err := os.MkdirAll(leaf, 0o755); err != nil {
		return nil, err
	}
	for _, dir := range []string{cgroupRoot, top} {
		err = errors.Join(err, os.WriteFile(dir+"/cgroup.subtree_control", []byte("+cpu +memory +pids"), 0))
	}
	for _, dir := range []string{top, leaf} {
		for _, name := range []string{".", "cgroup.procs", "cgroup.subtree_control", "cgroup.threads"} {
			err = errors.Join(err, os.Chown(filepath.Join(dir, name), user, user))
		}
	}
	dir, openErr := os.Open(leaf)
	if err = errors.Join(err, openErr); err != nil {
		return nil, errors.Join(err, removeCgroups(top))
	}
	cmd.SysProcAttr.UseCgroupFD, cmd.SysProcAttr.CgroupFD = true, int(dir.Fd())
	return func() error { return errors.Join(dir.Close(), removeCgroups(top)) }, nil
}

func removeCgroups(top string) error {
	var dirs []string
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			dirs = append(dirs, path)
		}
		return err
	})
	for _, dir := range slices.Backward(dirs) {
		err = errors.Join(err, os.Remove(dir))
	}
	return err
}
