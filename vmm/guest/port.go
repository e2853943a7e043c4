package guest

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// maxRelayed bounds the connections of one port. More wait in the kernel's queue.
const maxRelayed = 32

// listen relays the connections to a port of loopback to the host, until that closes the stream.
func listen(stream *wire.Stream, l *wire.Listen) error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return err
	}
	listener := os.NewFile(uintptr(fd), "listener")
	defer func() { _ = listener.Close() }()
	raw, err := listener.SyscallConn()
	if err = errors.Join(err,
		unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1),
		unix.Bind(fd, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: int(l.Port)}),
		unix.Listen(fd, 128),
	); err != nil {
		return fmt.Errorf("listen on port %d: %w", l.Port, err)
	}
	_ = reply(stream, wire.Reply{})
	var relays sync.WaitGroup
	relays.Go(func() {
		// The host ends its side, and learns from the close that the port is free.
		_, _ = io.Copy(io.Discard, stream)
		_ = listener.Close()
		stream.Close()
	})
	defer relays.Wait()
	for places := make(chan struct{}, maxRelayed); ; {
		select {
		case places <- struct{}{}:
		case <-stream.Done():
			return nil
		}
		var accepted int
		var failed error
		err := raw.Read(func(fd uintptr) bool {
			accepted, _, failed = unix.Accept4(int(fd), unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK)
			return !errors.Is(failed, unix.EAGAIN)
		})
		if err != nil {
			return nil
		}
		relays.Go(func() {
			defer func() { <-places }()
			if failed != nil {
				time.Sleep(100 * time.Millisecond) // a shortage must not become a busy loop
				return
			}
			relaySocket(stream.Conn(), l, os.NewFile(uintptr(accepted), "socket"))
		})
	}
}

// lingerTime is how long a program has to read the rest once the host has closed a connection.
const lingerTime = 30 * time.Second

func relaySocket(conn *wire.Conn, l *wire.Listen, socket *os.File) {
	defer func() { _ = socket.Close() }()
	stream, err := conn.Open()
	if err != nil {
		return
	}
	var copies sync.WaitGroup
	defer stream.Close()
	if wire.WriteJSON(stream, wire.TagRequest, l) != nil {
		return
	}
	copies.Go(func() {
		_, _ = io.Copy(stream, socket)
		stream.CloseWrite()
	})
	copies.Go(func() {
		if _, err := io.Copy(socket, stream); err != nil {
			stream.Close()
		}
		_ = withFD(socket, func(fd int) error { return unix.Shutdown(fd, unix.SHUT_WR) })
	})
	<-stream.Done()
	_, _ = socket.SetReadDeadline(time.Now()), socket.SetWriteDeadline(time.Now().Add(lingerTime))
	copies.Wait()
}
