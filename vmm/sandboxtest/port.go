package sandboxtest

import (
	"testing"

	"golang.org/x/sys/unix"
)

// FreePort returns a port of 127.0.0.1 on which a server may listen, again and
// again. Until the test ends the kernel picks it for nobody else: it is bound,
// with SO_REUSEADDR, to a socket that does not listen.
func FreePort(t testing.TB) int {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("reserve a port: %v", err)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	must(err)
	t.Cleanup(func() { _ = unix.Close(socket) })
	must(unix.SetsockoptInt(socket, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1))
	must(unix.Bind(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := unix.Getsockname(socket)
	must(err)
	return address.(*unix.SockaddrInet4).Port
}
