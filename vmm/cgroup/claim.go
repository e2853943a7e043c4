package cgroup

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

const mountPoint = "/sys/fs/cgroup"

// Claim is a group that one process owns. The owner keeps its folders locked,
// which tells them from those that a crashed process left behind.
type Claim struct{ *Group }

// NewClaim makes a group, named with prefix, near this process's own. It first
// removes the groups with that prefix whose owners are dead.
func NewClaim(prefix string) (*Claim, error) {
	base, err := findBase()
	if err != nil {
		return nil, err
	}
	for _, dir := range base.Dirs {
		sweep(dir, prefix)
	}
	// Another process may sweep a new group before it is locked.
	for range 5 {
		var g *Group
		if g, err = base.Child(prefix + strconv.FormatUint(rand.Uint64(), 36)); err != nil {
			continue
		}
		if err = g.lock(); err == nil {
			err = g.Split()
		}
		if err == nil {
			if g.Layout.V2 {
				_ = write(g.Dirs[0], "cgroup.subtree_control", "+cpu") // see HalveCPU
			}
			return &Claim{g}, nil
		}
		_ = g.Remove()
	}
	closeAll(base.Dirs)
	return nil, err
}

// Release removes the group.
func (c *Claim) Release() error {
	defer closeAll(c.parents)
	return c.Remove()
}

func (g *Group) lock() error {
	for _, dir := range g.Dirs {
		if err := unix.Flock(fd(dir), unix.LOCK_EX|unix.LOCK_NB); err != nil {
			return fmt.Errorf("lock cgroup %s: %w", dir.Name(), err)
		}
		if _, err := read(dir, "cgroup.procs"); err != nil {
			return err
		}
	}
	return nil
}

func sweep(parent *os.File, prefix string) {
	for _, name := range children(parent) {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		dir, err := open(parent, name, unix.O_DIRECTORY)
		if err != nil {
			continue
		}
		if unix.Flock(fd(dir), unix.LOCK_EX|unix.LOCK_NB) == nil {
			_ = removeWhenEmpty(parent, name) // another user's is theirs to remove
		}
		_ = dir.Close()
	}
}

// findBase returns the nearest group in which this process may make groups
// that limit memory and threads.
func findBase() (*Group, error) {
	own := ownGroups()
	if own["memory"] != "" {
		return baseV1(own)
	}
	return baseV2(filepath.Join(mountPoint, filepath.Clean("/"+own[""])))
}

// OwnMemoryLimit returns the tightest limit on this process's memory, such as
// a container's, or math.MaxInt64.
func OwnMemoryLimit() int64 {
	own, limit := ownGroups(), int64(math.MaxInt64)
	root, group, name := mountPoint, own[""], "memory.max"
	if own["memory"] != "" {
		root, group, name = mountPoint+"/memory", own["memory"], "memory.limit_in_bytes"
	}
	for path := filepath.Join(root, filepath.Clean("/"+group)); strings.HasPrefix(path, root); path = filepath.Dir(path) {
		text, _ := os.ReadFile(filepath.Join(path, name))
		if n, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			limit = min(limit, n)
		}
	}
	return limit
}

// ownGroups returns this process's groups by controller, with "" for v2.
func ownGroups() map[string]string {
	text, _ := os.ReadFile("/proc/self/cgroup")
	own := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.SplitN(strings.TrimSpace(line), ":", 3); len(fields) == 3 {
			for controller := range strings.SplitSeq(fields[1], ",") {
				own[controller] = fields[2]
			}
		}
	}
	return own
}

func baseV1(own map[string]string) (*Group, error) {
	g := &Group{}
	var mounts []string
	indexes := []*int{&g.Layout.Memory, &g.Layout.Pids, &g.Layout.CPU, &g.Layout.CPUAcct}
	for i, controller := range []string{"memory", "pids", "cpu", "cpuacct"} {
		mount, err := filepath.EvalSymlinks(filepath.Join(mountPoint, controller))
		if err == nil && !slices.Contains(mounts, mount) {
			var dir *os.File
			if dir, err = os.Open(filepath.Join(mount, own[controller])); err != nil {
				dir, err = os.Open(mount) // a container sees its own group as the root
			}
			if err == nil {
				mounts, g.Dirs = append(mounts, mount), append(g.Dirs, dir)
			}
		}
		if err != nil {
			closeAll(g.Dirs)
			return nil, fmt.Errorf("cgroup v1 controller %s: %w", controller, err)
		}
		*indexes[i] = slices.Index(mounts, mount)
	}
	return g, nil
}

// serverLeaf is where a process moves so that its own v2 group can be split.
const serverLeaf = "server"

func baseV2(own string) (*Group, error) {
	for path := own; strings.HasPrefix(path, mountPoint); path = filepath.Dir(path) {
		if !writable(path) || path == own && keptBySystemd(own) {
			continue
		}
		dir, err := os.Open(path)
		if err != nil {
			continue
		}
		if path == own && filepath.Base(own) != serverLeaf {
			stepAside(dir)
		}
		if g := (&Group{Layout: Layout{V2: true}, Dirs: []*os.File{dir}}); g.Split() == nil {
			_ = write(dir, "cgroup.subtree_control", "+cpu") // see HalveCPU
			return g, nil
		}
		_ = dir.Close()
	}
	return nil, errors.New("no cgroup with the memory and pids controllers is delegated to this user")
}

func writable(group string) bool {
	return unix.Access(group, unix.W_OK) == nil && unix.Access(filepath.Join(group, "cgroup.procs"), unix.W_OK) == nil
}

// keptBySystemd reports whether a group is a unit's that was not delegated, and
// that can be avoided. Systemd stops such a unit as soon as any process below it
// is killed for memory.
func keptBySystemd(group string) bool {
	if _, err := os.Stat("/run/systemd/system"); err != nil {
		return false
	}
	for _, mark := range []string{"user.delegate", "trusted.delegate"} {
		if _, err := unix.Getxattr(group, mark, nil); err == nil {
			return false
		}
	}
	return writable(filepath.Dir(group))
}

// stepAside empties a group that holds this process alone, such as a systemd
// service's or a container's, because v2 splits only empty groups.
func stepAside(dir *os.File) {
	if members, _ := read(dir, "cgroup.procs"); strings.TrimSpace(string(members)) != strconv.Itoa(os.Getpid()) {
		return
	}
	_ = unix.Mkdirat(fd(dir), serverLeaf, 0o755) // it may be there from an earlier start
	_ = write(dir, serverLeaf+"/cgroup.procs", "0")
}
