// Package cgroup limits and measures groups of processes, on cgroup v2 and v1
// alike. It works through open folders, so an agent can use a group whose file
// system it cannot see. What the limits should be is left to its callers.
package cgroup

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// Layout says which of a group's folders holds each controller. On v2 one
// folder holds them all.
type Layout struct {
	V2                         bool
	Memory, Pids, CPU, CPUAcct int
}

// Group is one cgroup.
type Group struct {
	Layout Layout
	Dirs   []*os.File
	// parents and name locate a group that this process made and will remove.
	parents []*os.File
	name    string
	// borrowed, if not nil, is the one of Dirs that is its parent's own.
	borrowed *os.File
	// spent is the CPU time of its earlier uses, and limit what was last set.
	spent time.Duration
	limit struct {
		memory  int64
		threads int
	}
}

// Child makes a group below g.
func (g *Group) Child(name string) (*Group, error) { return g.child(name, nil) }

// Leaf is Child for a group that needs no share of the CPU of its own. Where v1
// keeps those shares apart from the rest, one folder less is made.
func (g *Group) Leaf(name string) (*Group, error) {
	if l := g.Layout; l.CPU != l.Memory && l.CPU != l.Pids && l.CPU != l.CPUAcct {
		return g.child(name, g.Dirs[l.CPU])
	}
	return g.Child(name)
}

func (g *Group) child(name string, borrowed *os.File) (*Group, error) {
	child := &Group{Layout: g.Layout, parents: g.Dirs, name: name, borrowed: borrowed}
	for _, parent := range g.Dirs {
		if parent == borrowed {
			child.Dirs = append(child.Dirs, parent)
			continue
		}
		dir, err := makeDir(parent, name)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("make a cgroup in %s: %w", parent.Name(), err), child.Remove())
		}
		child.Dirs = append(child.Dirs, dir)
	}
	return child, nil
}

// Split lets g's children have limits of their own. On v2, g itself can then hold no process.
func (g *Group) Split() error {
	if !g.Layout.V2 {
		return nil
	}
	return write(g.Dirs[0], "cgroup.subtree_control", "+memory +pids")
}

// Delegate lets another user make groups below g and move processes among them.
func (g *Group) Delegate(id int) error {
	names := []string{".", "tasks"}
	if g.Layout.V2 {
		names[1] = "cgroup.procs"
	}
	for _, dir := range g.Dirs {
		for _, name := range names {
			if err := unix.Fchownat(fd(dir), name, id, id, 0); err != nil {
				return fmt.Errorf("delegate cgroup %s: %w", dir.Name(), err)
			}
		}
	}
	return nil
}

// HalveCPU gives g half of the usual share of a contended CPU. Where the
// controller is not delegated, g keeps the usual share.
func (g *Group) HalveCPU() {
	if g.Layout.V2 {
		_ = write(g.Dirs[0], "cpu.weight", "50")
	} else {
		_ = write(g.Dirs[g.Layout.CPU], "cpu.shares", "512")
	}
}

// Limit bounds g's memory, with no swap, and its number of threads.
func (g *Group) Limit(memory int64, threads int) error {
	if g.limit.memory == memory && g.limit.threads == threads {
		return nil
	}
	g.limit.memory = 0
	dir, size := g.Dirs[g.Layout.Memory], strconv.FormatInt(memory, 10)
	limit, swap := "memory.limit_in_bytes", "memory.swappiness"
	if g.Layout.V2 {
		limit, swap = "memory.max", "memory.swap.max"
	}
	if err := write(dir, swap, "0"); err != nil && !errors.Is(err, unix.ENOENT) {
		return err
	}
	err := errors.Join(write(dir, limit, size), write(g.Dirs[g.Layout.Pids], "pids.max", strconv.Itoa(threads)))
	if err == nil {
		g.limit.memory, g.limit.threads = memory, threads
	}
	return err
}

// smallPeak bounds the error in the memory of a group's next use, since a peak cannot be reset everywhere.
const smallPeak = 3 << 20

// Recycle readies an empty group for other processes. It reports false if
// the last ones left a mark on its counters.
func (g *Group) Recycle() bool {
	u, err := g.Usage()
	g.spent += u.CPU
	return err == nil && !u.Killed && !u.ForkRefused && u.Memory <= smallPeak
}

// Entrances opens the files through which a new process joins a v1 group, by
// writing "0" to each. Moving only the calling thread skips the kernel's global
// lock, which can take 20 ms. On v2 a process is born in its group instead.
func (g *Group) Entrances() (files []*os.File, err error) {
	if g.Layout.V2 {
		return nil, nil
	}
	for _, dir := range g.Dirs {
		file, err := open(dir, "tasks", unix.O_WRONLY)
		if err != nil {
			closeAll(files)
			return nil, fmt.Errorf("join cgroup %s: %w", dir.Name(), err)
		}
		files = append(files, file)
	}
	return files, nil
}

// Usage is what a group has used since it was made or recycled.
type Usage struct {
	CPU time.Duration
	// Memory is the peak in bytes. Before Linux 5.19, v2 gives only the present use.
	Memory int64
	// Killed says that the kernel killed a process for memory, and AtLimit that
	// the group's own limit was the reason.
	Killed, AtLimit bool
	// ForkRefused says that the limit on threads was hit.
	ForkRefused bool
}

// Usage reads g's counters.
func (g *Group) Usage() (u Usage, err error) {
	get := func(controller int, name, key string) int64 {
		n, readErr := readNumber(g.Dirs[controller], name, key)
		err = errors.Join(err, readErr)
		return n
	}
	l := g.Layout
	u.ForkRefused = get(l.Pids, "pids.events", "max") > 0
	if l.V2 {
		u.CPU = time.Duration(get(0, "cpu.stat", "usage_usec"))*time.Microsecond - g.spent
		u.Killed = get(0, "memory.events", "oom_kill") > 0
		u.AtLimit = u.Killed && get(0, "memory.events", "oom") > 0
		var missing error
		if u.Memory, missing = readNumber(g.Dirs[0], "memory.peak", ""); missing != nil {
			u.Memory = g.Memory()
		}
		return u, err
	}
	u.CPU = time.Duration(get(l.CPUAcct, "cpuacct.usage", "")) - g.spent
	u.Memory = get(l.Memory, "memory.max_usage_in_bytes", "")
	u.Killed = get(l.Memory, "memory.oom_control", "oom_kill") > 0
	u.AtLimit = u.Killed && u.Memory >= get(l.Memory, "memory.limit_in_bytes", "")/10*9
	return u, err
}

// Memory returns what g uses now, in bytes, or 0 if it is gone.
func (g *Group) Memory() int64 {
	name := "memory.usage_in_bytes"
	if g.Layout.V2 {
		name = "memory.current"
	}
	n, _ := readNumber(g.Dirs[g.Layout.Memory], name, "")
	return n
}

// readNumber reads a file that holds one number or, given a key, lines of keys and numbers.
func readNumber(dir *os.File, name, key string) (int64, error) {
	text, err := read(dir, name)
	if err != nil {
		return 0, err
	}
	for line := range bytes.Lines(text) {
		if value, ok := bytes.CutPrefix(line, []byte(key+" ")); ok || key == "" {
			return strconv.ParseInt(string(bytes.TrimSpace(value)), 10, 64)
		}
	}
	return 0, fmt.Errorf("cgroup file %s has no %q", name, key)
}
