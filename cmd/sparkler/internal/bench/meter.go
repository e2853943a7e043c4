package bench

import (
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm/cgroup"
)

// meterThreads is the kernel's own ceiling, so it limits nothing.
const meterThreads = 1 << 22

// meter is a cgroup around a server and its jails. It counts the CPU time of
// processes that have ended too, and can hold them all to one memory limit.
type meter struct {
	claim *cgroup.Claim
	group *cgroup.Group
}

// newMeter takes a limit in bytes, or 0 for none.
func newMeter(memory int64) (*meter, error) {
	claim, err := cgroup.NewClaim("bench-")
	if err != nil {
		return nil, err
	}
	m := &meter{claim: claim}
	if memory == 0 {
		memory = math.MaxInt64
	}
	if m.group, err = claim.Child("metered"); err == nil {
		err = m.group.Limit(memory, meterThreads)
	}
	if err != nil {
		return nil, errors.Join(err, m.remove())
	}
	return m, nil
}

func (m *meter) admit(pid int) error {
	for _, dir := range m.group.Dirs {
		fd, err := unix.Openat(int(dir.Fd()), "cgroup.procs", unix.O_WRONLY|unix.O_CLOEXEC, 0)
		if err == nil {
			file := os.NewFile(uintptr(fd), "cgroup.procs")
			_, err = file.WriteString(strconv.Itoa(pid))
			err = errors.Join(err, file.Close())
		}
		if err != nil {
			return fmt.Errorf("move the server into a cgroup: %w", err)
		}
	}
	return nil
}

func (m *meter) remove() (err error) {
	if m == nil {
		return nil
	}
	if m.group != nil {
		err = m.group.Remove()
	}
	return errors.Join(err, m.claim.Release())
}

// inCgroup reports whether the meter holds the sandboxes too. MicroVMs are the launcher's.
func (s *Server) inCgroup() bool { return s.meter != nil && s.isolation != microVMs }

// wholeCPU is the time that the server and its sandboxes have used.
func (s *Server) wholeCPU() (_ time.Duration, known bool) {
	if !s.inCgroup() {
		return 0, false
	}
	usage, err := s.meter.group.Usage()
	return usage.CPU, err == nil
}
