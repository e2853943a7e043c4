package guest

import (
	"errors"
	"os"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// freeze signals every process but the agent. Parents stop before their children
// and go on after them, or a shell would take its command for suspended.
func freeze(f *wire.Freeze) error {
	signal := unix.SIGSTOP
	if f.Thaw {
		signal = unix.SIGCONT
		entries, _ := os.ReadDir("/proc") // the order is all that is lost without it
		var pids []int
		for _, entry := range entries {
			if pid, _ := strconv.Atoi(entry.Name()); pid > 1 {
				pids = append(pids, pid)
			}
		}
		slices.Sort(pids)
		for _, pid := range slices.Backward(pids) {
			_ = unix.Kill(pid, signal)
		}
	}
	if err := unix.Kill(-1, signal); !errors.Is(err, unix.ESRCH) {
		return err
	}
	return nil
}
