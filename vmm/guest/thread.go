package guest

import (
	"os"
	"runtime"

	"golang.org/x/sys/unix"

	"sparkler/vmm/cgroup"
)

const slotNamespaces = unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC

// thread is what a slot may take over from one that has ended. Making it all
// anew would be a tenth of the cost of a small test.
type thread struct {
	used      bool
	group     *cgroup.Group
	entrances []*os.File
}

// runThread makes the calling goroutine's thread into s. After an isolated process, which is
// seldom the last, the thread returns to the agent's namespaces and waits to be another slot.
func (a *agent) runThread(s *slot, enter func(*slot, *agent) error) {
	runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
	t := &thread{}
	defer t.dropGroup()
	for ; ; s = <-a.spare {
		s.thread = t
		if s.err = enter(s, a); s.err == nil && a.cgroups != nil && t.group == nil {
			if t.group, s.err = a.cgroups.Leaf(s.name); s.err == nil {
				t.entrances, s.err = t.group.Entrances()
			}
		}
		close(s.ready)
		if s.err == nil {
			for work := range s.work {
				work()
			}
		}
		s.endInit()
		closeFiles(s.proc)
		if !s.isolated || unix.Setns(a.self, slotNamespaces) != nil {
			return
		}
		if t.used = true; t.group != nil && !t.group.Recycle() {
			t.dropGroup()
		}
	}
}

func (t *thread) dropGroup() {
	if closeFiles(t.entrances...); t.group != nil {
		_ = t.group.Remove() // the host removes what is left with the sandbox
	}
	t.group, t.entrances = nil, nil
}
