package launcher

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

const (
	cgroupRoot = "/sys/fs/cgroup"
	// maxThreads is a few times what Firecracker and KVM start for one CPU.
	maxThreads = 32
	// removeTime bounds the wait for killed processes to leave their cgroup.
	removeTime = 10 * time.Second
)

// cgroups reads and removes the machines' cgroups. The jailer makes them.
type cgroups struct {
	version int
	// parent holds one cgroup per machine, in each hierarchy.
	parent      string
	hierarchies []string
}

func findCgroups(dir vmdir.Dir) (cgroups, error) {
	c := cgroups{version: 2, parent: dir.Cgroup(), hierarchies: []string{cgroupRoot}}
	if offered, err := os.ReadFile(cgroupRoot + "/cgroup.controllers"); err == nil {
		for _, controller := range []string{"cpu", "memory", "pids"} {
			if !slices.Contains(strings.Fields(string(offered)), controller) {
				return c, fmt.Errorf("microVMs need the cgroup controller %s, which %s does not offer", controller, cgroupRoot)
			}
		}
		return c, nil
	}
	c.version, c.hierarchies = 1, nil
	for _, controller := range []string{"cpu", "cpuacct", "memory", "pids"} {
		hierarchy := filepath.Join(cgroupRoot, controller)
		if _, err := os.Stat(hierarchy + "/cgroup.procs"); err != nil {
			return c, fmt.Errorf("microVMs need the cgroup controller %s: %w", controller, err)
		}
		c.hierarchies = append(c.hierarchies, hierarchy)
	}
	return c, nil
}

// settings returns a machine's limits as the jailer takes them. It gets half
// the usual share of a contended CPU.
func (c cgroups) settings(memory int64) []string {
	threads := fmt.Sprint("pids.max=", maxThreads)
	if c.version == 2 {
		return []string{fmt.Sprint("memory.max=", memory), "cpu.weight=50", threads}
	}
	// The jailer joins only those hierarchies in which something is set.
	return []string{fmt.Sprint("memory.limit_in_bytes=", memory), "cpu.shares=512", "cpuacct.usage=0", threads}
}

// set changes one of a machine's settings, which has another name in each version.
func (c cgroups) set(id, v2, v1 string, value any) error {
	path := filepath.Join(cgroupRoot, c.parent, id, v2)
	if c.version == 1 {
		controller, _, _ := strings.Cut(v1, ".")
		path = filepath.Join(cgroupRoot, controller, c.parent, id, v1)
	}
	return os.WriteFile(path, fmt.Append(nil, value), 0)
}

// yield gives a machine a sliver of the usual share of a contended CPU.
func (c cgroups) yield(id string) { _ = c.set(id, "cpu.weight", "cpu.shares", 2) }

// usage leaves out cached files, which hold the snapshot that all copies share.
func (c cgroups) usage(id string) (control.Usage, error) {
	if c.version == 2 {
		cpu, cpuErr := sum(filepath.Join(cgroupRoot, c.parent, id, "cpu.stat"), "usage_usec")
		memory, err := sum(filepath.Join(cgroupRoot, c.parent, id, "memory.stat"), "anon", "pagetables", "sec_pagetables")
		return control.Usage{CPU: time.Duration(cpu) * time.Microsecond, Memory: memory}, errors.Join(cpuErr, err)
	}
	cpu, cpuErr := sum(filepath.Join(cgroupRoot, "cpuacct", c.parent, id, "cpuacct.usage"), "")
	memory, err := sum(filepath.Join(cgroupRoot, "memory", c.parent, id, "memory.stat"), "rss")
	return control.Usage{CPU: time.Duration(cpu), Memory: memory}, errors.Join(cpuErr, err)
}

// sum adds up the named lines of a cgroup's file. A bare number has the empty name.
func sum(path string, names ...string) (total int64, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(text)) {
		name, value, named := strings.Cut(strings.TrimSpace(line), " ")
		if !named {
			name, value = "", name
		}
		if slices.Contains(names, name) {
			n, err := strconv.ParseInt(value, 10, 64)
			if err != nil {
				return 0, fmt.Errorf("%s: %w", path, err)
			}
			total += n
		}
	}
	return total, nil
}

// remove ends whatever is in a machine's cgroups, and removes them.
func (c cgroups) remove(id string) error {
	for _, hierarchy := range c.hierarchies {
		if err := removeCgroup(filepath.Join(hierarchy, c.parent, id)); err != nil {
			return err
		}
	}
	return nil
}

func (c cgroups) removeAll() error {
	for _, hierarchy := range c.hierarchies {
		entries, err := os.ReadDir(filepath.Join(hierarchy, c.parent))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() {
				if err := c.remove(entry.Name()); err != nil {
					return err
				}
			}
		}
	}
	return c.remove("")
}

func removeCgroup(path string) error {
	for deadline := time.Now().Add(vmm.Scale(removeTime)); ; time.Sleep(2 * time.Millisecond) {
		err := unix.Rmdir(path)
		if err == nil || errors.Is(err, unix.ENOENT) {
			return nil
		}
		if !errors.Is(err, unix.EBUSY) || time.Now().After(deadline) {
			return fmt.Errorf("remove cgroup %s: %w", path, err)
		}
		for _, pid := range members(path) {
			// Holding the process while looking again keeps a reused ID from being hit.
			if process, err := os.FindProcess(pid); err == nil {
				if slices.Contains(members(path), pid) {
					_ = process.Kill()
				}
				_ = process.Release()
			}
		}
	}
}

func members(cgroup string) (pids []int) {
	text, _ := os.ReadFile(filepath.Join(cgroup, "cgroup.procs"))
	for field := range strings.FieldsSeq(string(text)) {
		// A process of another PID namespace is listed as 0.
		if pid, err := strconv.Atoi(field); err == nil && pid > 0 {
			pids = append(pids, pid)
		}
	}
	return pids
}
