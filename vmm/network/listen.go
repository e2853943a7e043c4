package network

import (
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

// Listen returns a listener on 127.0.0.1 within a sandbox. It ends with the
// sandbox, and with a pause. At most 32 of its connections are open at once.
func Listen(ctx context.Context, sandbox *vmm.Sandbox, port uint16) (net.Listener, error) {
	p, err := sandbox.Listen(ctx, port)
	if err != nil {
		return nil, err
	}
	return listener{p, &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)}}, nil
}

type listener struct {
	port    *vmm.Port
	address net.Addr
}

func (l listener) Addr() net.Addr { return l.address }

func (l listener) Close() error {
	l.port.Close()
	return nil
}

func (l listener) Accept() (net.Conn, error) {
	stream, err := l.port.Accept()
	if err != nil {
		return nil, net.ErrClosed
	}
	in, feed := net.Pipe()
	out, drain := net.Pipe()
	c := &conn{in: in, out: out, stream: stream, address: l.address, drained: make(chan struct{})}
	c.copies.Go(func() {
		_, _ = io.Copy(feed, stream)
		_ = feed.Close()
	})
	c.copies.Go(func() {
		_, _ = io.Copy(stream, drain)
		stream.CloseWrite()
		_ = drain.Close()
		close(c.drained)
	})
	return c, nil
}

// conn gives a stream deadlines, by a pipe for each direction.
type conn struct {
	in, out net.Conn
	stream  *wire.Stream
	address net.Addr
	drained chan struct{}
	copies  sync.WaitGroup
}

func (c *conn) Read(p []byte) (int, error)  { return c.in.Read(p) }
func (c *conn) Write(p []byte) (int, error) { return c.out.Write(p) }
func (c *conn) CloseWrite() error           { return c.out.Close() }
func (c *conn) LocalAddr() net.Addr         { return c.address }
func (c *conn) RemoteAddr() net.Addr        { return c.address }

// drainTime is how long a program has to make room for the last that was written.
const drainTime = 5 * time.Second

func (c *conn) Close() error {
	_, _ = c.in.Close(), c.out.Close()
	select {
	case <-c.drained:
	case <-time.After(vmm.Scale(drainTime)):
	}
	c.stream.Close()
	c.copies.Wait()
	return nil
}

// A pipe whose other end is closed refuses a deadline, and has no use for one.
func deadlineError(err error) error {
	if errors.Is(err, io.ErrClosedPipe) {
		return nil
	}
	return err
}

func (c *conn) SetReadDeadline(t time.Time) error  { return deadlineError(c.in.SetReadDeadline(t)) }
func (c *conn) SetWriteDeadline(t time.Time) error { return deadlineError(c.out.SetWriteDeadline(t)) }
func (c *conn) SetDeadline(t time.Time) error {
	return errors.Join(c.SetReadDeadline(t), c.SetWriteDeadline(t))
}
