package wire

import "sparkler/vmm/cgroup"

// Jail tells a jail's agent how to build its root. It is the agent's second
// argument, as JSON. The connection is descriptor 3, and the folders of the
// sandbox's cgroup follow it.
type Jail struct {
	// Show lists the host's files and folders that appear, read-only, at their own paths.
	Show []string
	// Links are the symbolic links that lead to them, by path.
	Links map[string]string
	// Hide lists folders within those that appear empty.
	Hide []string
	// Cgroups counts the cgroup's folders, and is 0 where there is none.
	Cgroups int
	Layout  cgroup.Layout
}
