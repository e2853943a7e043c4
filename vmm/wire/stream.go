package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"
)

// Stream is an ordered, flow-controlled flow of bytes in both directions.
type Stream struct {
	conn *Conn
	id   uint32
	done chan struct{}

	changed  sync.Cond
	inbox    bytes.Buffer
	consumed int // read here and not yet returned to the peer as credit
	credit   int // bytes that the peer will take
	readEnd  bool
	writeEnd bool
	err      error
}

func (c *Conn) add(id uint32) *Stream {
	s := &Stream{conn: c, id: id, credit: window, done: make(chan struct{})}
	s.changed.L = &c.mu
	c.streams[id] = s
	return s
}

// ID is the stream's number, the same at both ends.
func (s *Stream) ID() uint32 { return s.id }

// Done is closed when either end has closed the stream or the connection ended.
func (s *Stream) Done() <-chan struct{} { return s.done }

// Read returns io.EOF after the peer's CloseWrite. What the peer wrote before
// it closed can still be read.
func (s *Stream) Read(p []byte) (int, error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	for s.inbox.Len() == 0 {
		if s.readEnd {
			return 0, io.EOF
		}
		if s.err != nil {
			return 0, s.err
		}
		s.changed.Wait()
	}
	n, _ := s.inbox.Read(p)
	if s.consumed += n; s.consumed >= window/4 && s.err == nil {
		s.conn.send(frameCredit, s.id, binary.BigEndian.AppendUint32(nil, uint32(s.consumed)))
		s.consumed = 0
	}
	return n, nil
}

// Write blocks while the peer has a full window unread.
func (s *Stream) Write(p []byte) (written int, err error) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	for written < len(p) {
		switch {
		case s.err != nil:
			return written, s.err
		case s.writeEnd:
			return written, ErrClosed
		case s.credit == 0:
			s.changed.Wait()
		default:
			n := min(len(p)-written, s.credit, maxPayload)
			s.conn.send(frameData, s.id, p[written:written+n])
			s.credit -= n
			written += n
		}
	}
	return written, nil
}

// CloseWrite tells the peer that no more bytes will come.
func (s *Stream) CloseWrite() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.err == nil && !s.writeEnd {
		s.writeEnd = true
		s.conn.send(frameEnd, s.id, nil)
		s.changed.Broadcast()
	}
}

// Close ends the stream in both directions. It never blocks.
func (s *Stream) Close() {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if s.err == nil {
		s.conn.send(frameClose, s.id, nil)
		s.end(ErrClosed)
	}
	s.inbox = bytes.Buffer{}
}

func (s *Stream) end(err error) {
	s.err = err
	delete(s.conn.streams, s.id)
	close(s.done)
	s.changed.Broadcast()
}

func (s *Stream) handle(kind byte, payload []byte) error {
	switch kind {
	case frameData:
		if s.readEnd || s.inbox.Len()+s.consumed+len(payload) > window {
			return errors.New("data past the window or the end of a stream")
		}
		s.inbox.Write(payload)
	case frameCredit:
		if len(payload) != 4 || binary.BigEndian.Uint32(payload) > uint32(window-s.credit) {
			return errors.New("credit for bytes that were never sent")
		}
		s.credit += int(binary.BigEndian.Uint32(payload))
	case frameEnd:
		s.readEnd = true
	case frameClose:
		s.end(ErrClosed)
	}
	s.changed.Broadcast()
	return nil
}
