package launcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

// maxGreeting bounds Firecracker's answer to CONNECT.
const maxGreeting = 32

var errExited = errors.New("the microVM ended")

// dial connects to a socket in the jail as soon as Firecracker listens on it.
func (m *machine) dial(ctx context.Context, name string) (*net.UnixConn, error) {
	for {
		conn, err := dialOwned(ctx, filepath.Join(m.jail, name), m.uid)
		if !errors.Is(err, unix.ENOENT) && !errors.Is(err, unix.ECONNREFUSED) && !errors.Is(err, unix.EAGAIN) {
			return conn, err
		}
		if err := m.pause(ctx, 500*time.Microsecond); err != nil {
			return nil, err
		}
	}
}

func (m *machine) pause(ctx context.Context, d time.Duration) error {
	if m.process.ended() {
		return fmt.Errorf("%w (%s)", errExited, m.process.cmd.ProcessState)
	}
	return sleep(ctx, vmm.Scale(d))
}

// dialOwned connects to path only if that is itself a socket of uid. The machine
// can replace the last name of the path, and a link there would have root
// connect to any socket of the host.
func dialOwned(ctx context.Context, path string, uid int) (*net.UnixConn, error) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = unix.Close(fd) }()
	var stat unix.Stat_t
	if err := unix.Fstat(fd, &stat); err != nil {
		return nil, err
	}
	if stat.Mode&unix.S_IFMT != unix.S_IFSOCK || int(stat.Uid) != uid {
		return nil, fmt.Errorf("%s is not the microVM's own socket", filepath.Base(path))
	}
	return new(net.Dialer).DialUnix(ctx, "unix", nil, &net.UnixAddr{Net: "unix", Name: fmt.Sprint("/proc/self/fd/", fd)})
}

// dialAgent connects through Firecracker to the guest's agent as soon as that listens.
func (m *machine) dialAgent(ctx context.Context) (*net.UnixConn, error) {
	for {
		conn, err := m.dial(ctx, vsockSocket)
		if err != nil {
			return nil, err
		}
		stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
		if accepted := connectPort(conn); stop() && accepted {
			return conn, nil
		}
		_ = conn.Close()
		if err := m.pause(ctx, 5*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

// connectPort asks for the agent's port. It reads byte by byte, since what
// follows the answer's line is the agent's.
func connectPort(conn io.ReadWriter) bool {
	if _, err := fmt.Fprintf(conn, "CONNECT %d\n", wire.VsockPort); err != nil {
		return false
	}
	line := make([]byte, maxGreeting)
	for n := range line {
		if _, err := io.ReadFull(conn, line[n:n+1]); err != nil {
			return false
		}
		if line[n] == '\n' {
			return strings.HasPrefix(string(line), "OK ")
		}
	}
	return false
}
