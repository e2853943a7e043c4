package guest

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	hostname = "sandbox"
	// secureNoSetuidFixup keeps capabilities across a change of user.
	secureNoSetuidFixup = 1 << 2
	maxOpenFiles        = 1024
	stackSize           = 8 << 20
)

// becomeStudent gives the agent the programs' user id, so that each can use the
// other's files. Its capabilities stay, and are what keeps programs out of it.
func becomeStudent(id int) error {
	if _, _, errno := syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_SECUREBITS, secureNoSetuidFixup, 0); errno != 0 {
		return fmt.Errorf("keep capabilities: %w", errno)
	}
	unix.Umask(0o022)
	if mode, _ := os.ReadFile("/proc/self/setgroups"); string(mode) != "deny\n" {
		if err := syscall.Setgroups(nil); err != nil {
			return fmt.Errorf("drop groups: %w", err)
		}
	}
	if err := errors.Join(
		syscall.Setresgid(id, id, id),
		syscall.Setresuid(id, id, id),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0),
	); err != nil {
		return fmt.Errorf("change user: %w", err)
	}
	return nil
}

// setUpNetwork names the sandbox and raises loopback, its only device.
func setUpNetwork() error {
	// A closed connection's port could carry a message to the next test.
	_ = os.WriteFile("/proc/sys/net/ipv4/tcp_max_tw_buckets", []byte("0"), 0)
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("raise loopback: %w", err)
	}
	defer func() { _ = unix.Close(fd) }()
	loopback, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	loopback.SetUint16(unix.IFF_UP)
	if err := unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, loopback); err != nil {
		return fmt.Errorf("raise loopback: %w", err)
	}
	return unix.Sethostname([]byte(hostname))
}
