package wire

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
)

const (
	headerSize = 9
	maxPayload = 32 << 10
	window     = 256 << 10
	maxStreams = 128
	// maxBacklog is more than every window together. Only a peer that grants
	// credit without reading reaches it.
	maxBacklog = 2 * maxStreams * window
)

const (
	frameOpen byte = iota + 1
	frameData
	frameCredit // payload: how many more bytes the receiver takes
	frameEnd    // the sender writes no more
	frameClose  // the sender neither writes nor reads any more
)

// Side tells the two ends of a connection apart.
type Side uint32

// The value of a side is the number of its first stream.
const (
	Host  Side = 1
	Guest Side = 2
)

var (
	// ErrClosed is returned by a closed stream or connection.
	ErrClosed = errors.New("wire: closed")
	// ErrProtocol wraps every breach of the protocol by the peer.
	ErrProtocol = errors.New("wire: protocol breach")
)

// Conn carries streams over one transport.
type Conn struct {
	transport io.ReadWriteCloser
	accepted  chan *Stream
	done      chan struct{}
	loops     sync.WaitGroup

	mu      sync.Mutex // also guards every stream
	flush   sync.Cond
	backlog []byte
	streams map[uint32]*Stream
	nextID  uint32
	err     error
}

// NewConn takes over transport, whose Close must interrupt its Read and Write.
func NewConn(transport io.ReadWriteCloser, side Side) *Conn {
	c := &Conn{
		transport: transport,
		// All that the peer may have open fit, or their opening would hold up the data of the first.
		accepted: make(chan *Stream, maxStreams/2),
		done:     make(chan struct{}),
		streams:  map[uint32]*Stream{},
		nextID:   uint32(side),
	}
	c.flush.L = &c.mu
	c.loops.Go(func() { c.fail(c.receive()) })
	c.loops.Go(func() { c.fail(c.transmit()) })
	return c
}

// Open starts a stream without waiting for the peer.
func (c *Conn) Open() (*Stream, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return nil, c.err
	}
	if c.count(c.nextID) >= maxStreams/2 {
		return nil, fmt.Errorf("wire: more than %d streams at once", maxStreams/2)
	}
	s := c.add(c.nextID)
	c.nextID += 2
	c.send(frameOpen, s.id, nil)
	return s, nil
}

// Accept waits for a stream that the peer opened, until the connection ends.
func (c *Conn) Accept() (*Stream, error) {
	select {
	case s := <-c.accepted:
		return s, nil
	case <-c.done:
		return nil, c.Err()
	}
}

// Done is closed when the connection has ended.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Err says why the connection ended, or is nil while it lasts.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// Close ends the connection and every stream. Unsent frames are dropped.
func (c *Conn) Close() {
	c.fail(ErrClosed)
	c.loops.Wait()
}

func (c *Conn) fail(err error) {
	c.mu.Lock()
	if c.err != nil {
		c.mu.Unlock()
		return
	}
	c.err = err
	close(c.done)
	for _, s := range c.streams {
		s.end(err)
	}
	c.flush.Signal()
	c.mu.Unlock()
	_ = c.transport.Close()
}

// count returns how many streams are open from the side that owns id.
func (c *Conn) count(id uint32) (n int) {
	for other := range c.streams {
		if other%2 == id%2 {
			n++
		}
	}
	return n
}

// send queues a frame. Callers never touch the transport, so a peer that stops
// reading cannot keep them from closing.
func (c *Conn) send(kind byte, id uint32, payload []byte) {
	c.backlog = append(c.backlog, kind)
	c.backlog = binary.BigEndian.AppendUint32(c.backlog, id)
	c.backlog = binary.BigEndian.AppendUint32(c.backlog, uint32(len(payload)))
	c.backlog = append(c.backlog, payload...)
	c.flush.Signal()
}

func (c *Conn) transmit() error {
	var batch []byte
	for {
		c.mu.Lock()
		for len(c.backlog) == 0 && c.err == nil {
			c.flush.Wait()
		}
		err := c.err
		batch, c.backlog = c.backlog, batch[:0]
		c.mu.Unlock()
		if err != nil {
			return err
		}
		if _, err := c.transport.Write(batch); err != nil {
			return fmt.Errorf("wire: write: %w", err)
		}
	}
}

func (c *Conn) receive() error {
	in := bufio.NewReader(c.transport)
	var header [headerSize]byte
	var payload []byte
	for {
		if _, err := io.ReadFull(in, header[:]); err != nil {
			return lost(err)
		}
		size := binary.BigEndian.Uint32(header[5:])
		if size > maxPayload {
			return fmt.Errorf("%w: a frame of %d bytes", ErrProtocol, size)
		}
		payload = append(payload[:0], make([]byte, size)...)
		if _, err := io.ReadFull(in, payload); err != nil {
			return lost(err)
		}
		opened, err := c.handle(header[0], binary.BigEndian.Uint32(header[1:]), payload)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrProtocol, err)
		}
		if opened != nil {
			select {
			case c.accepted <- opened:
			case <-c.done:
			}
		}
	}
}

// lost keeps the transport's io.EOF from passing for the orderly end of a stream.
func lost(err error) error { return errors.New("wire: connection lost: " + err.Error()) }

func (c *Conn) handle(kind byte, id uint32, payload []byte) (opened *Stream, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	s := c.streams[id]
	switch {
	case c.err != nil:
		return nil, c.err
	case len(c.backlog) > maxBacklog:
		return nil, errors.New("the peer writes but does not read")
	case kind < frameOpen || kind > frameClose:
		return nil, fmt.Errorf("unknown frame kind %d", kind)
	case kind == frameOpen:
		if s != nil || id%2 == c.nextID%2 || c.count(id) >= maxStreams/2 {
			return nil, fmt.Errorf("stream %d may not be opened", id)
		}
		return c.add(id), nil
	case s == nil: // closed here while the frame was on its way
		return nil, nil
	}
	return nil, s.handle(kind, payload)
}
