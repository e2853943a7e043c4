package cgroup

// Yield gives g the least share of a contended CPU that the kernel has. Where
// the controller is not delegated, g keeps its share.
func (g *Group) Yield() {
	switch {
	case !g.Layout.V2:
		_ = write(g.Dirs[g.Layout.CPU], "cpu.shares", "2")
	case write(g.Dirs[0], "cpu.idle", "1") != nil: // before Linux 5.15
		_ = write(g.Dirs[0], "cpu.weight", "1")
	}
}
