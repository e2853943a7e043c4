package jail

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
)

const (
	// firstID starts a block of ids that neither distributions nor systemd assign.
	firstID  = 0x7000_0000
	blockIDs = 1 << 20
	nobody   = 65534
)

// hostUsers are the host's ids that programs run as. With a count of 0 they run
// as the server's own user, the only one that it can map.
type hostUsers struct {
	first, count int
	offset       uint64 // keeps two servers on one host apart
}

// findHostUsers gives a root server an unprivileged id for each sandbox, so
// that sandboxes share none of the kernel's per-user limits.
func findHostUsers() hostUsers {
	if os.Geteuid() == 0 {
		for _, users := range []hostUsers{{firstID, blockIDs, rand.Uint64N(blockIDs)}, {nobody, 1, 0}} {
			if users.mappedIn("/proc/self/uid_map") && users.mappedIn("/proc/self/gid_map") {
				return users
			}
		}
	}
	return hostUsers{}
}

// mappedIn reports whether the ids exist in this process's own user namespace.
func (u hostUsers) mappedIn(file string) bool {
	text, _ := os.ReadFile(file)
	for line := range strings.Lines(string(text)) {
		var first, outside, count int
		if _, err := fmt.Sscan(line, &first, &outside, &count); err == nil && first <= u.first && u.first+u.count <= first+count {
			return true
		}
	}
	return false
}

func (u hostUsers) pick(number uint64) (uid, gid int) {
	if u.count == 0 {
		return os.Geteuid(), os.Getegid()
	}
	id := u.first + int((u.offset+number)%uint64(u.count))
	return id, id
}

// mapInto gives uid and gid the number inside in a process's new user namespace.
func (u hostUsers) mapInto(pid, inside, uid, gid int) error {
	write := func(name, text string) error {
		return os.WriteFile(fmt.Sprintf("/proc/%d/%s", pid, name), []byte(text), 0)
	}
	if u.count == 0 { // an ordinary user may map a group only by giving this up
		if err := write("setgroups", "deny"); err != nil {
			return err
		}
	}
	return errors.Join(write("uid_map", fmt.Sprintln(inside, uid, 1)), write("gid_map", fmt.Sprintln(inside, gid, 1)))
}
