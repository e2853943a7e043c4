package logs

import (
	"io"
	"sync"
	"time"
)

const (
	// maxSpooled is how many bytes may wait for a slow reader.
	maxSpooled = 4 << 20
	// maxFlush bounds the wait for such a reader when the program ends.
	maxFlush = time.Second
)

// Spool writes in the background, so that a stalled pipe or terminal holds up
// no request. Lines that find it full are dropped.
type Spool struct {
	out       io.Writer
	onDropped func(lines int)
	more      chan struct{}
	stopped   chan struct{}

	mu      sync.Mutex
	waiting []byte
	dropped int
	closed  bool
}

// NewSpool starts a Spool. onDropped hears of lost lines once there is room to say so.
func NewSpool(out io.Writer, onDropped func(lines int)) *Spool {
	s := &Spool{out: out, onDropped: onDropped, more: make(chan struct{}, 1), stopped: make(chan struct{})}
	go s.drain()
	return s
}

// Write takes one line, and never waits or fails.
func (s *Spool) Write(line []byte) (int, error) {
	s.mu.Lock()
	if len(s.waiting)+len(line) > maxSpooled {
		s.dropped++
	} else {
		s.waiting = append(s.waiting, line...)
	}
	s.mu.Unlock()
	s.wake()
	return len(line), nil
}

func (s *Spool) wake() {
	select {
	case s.more <- struct{}{}:
	default:
	}
}

func (s *Spool) drain() {
	defer close(s.stopped)
	var lines []byte
	for range s.more {
		s.mu.Lock()
		lines, s.waiting = s.waiting, lines[:0]
		dropped, closed := s.dropped, s.closed
		s.dropped = 0
		s.mu.Unlock()
		if len(lines) > 0 {
			_, _ = s.out.Write(lines) // A log has nowhere to report its own failure.
		}
		if dropped > 0 {
			s.onDropped(dropped)
			s.wake()
		} else if closed {
			return
		}
	}
}

// Close writes what is waiting, unless the reader takes too long.
func (s *Spool) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.wake()
	select {
	case <-s.stopped:
	case <-time.After(maxFlush):
	}
}
