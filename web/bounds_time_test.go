package web_test

import (
	"context"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/web"
	"sparkler/web/webtest"
)

// stalled is a connection that sends the start of a request. A read past that jumps to its deadline.
type stalled struct {
	net.Conn
	start  *strings.Reader
	closed chan struct{}
	once   sync.Once

	mu                sync.Mutex
	deadline, expired time.Time
}

func (s *stalled) SetReadDeadline(at time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deadline = at
	return nil
}

func (s *stalled) Read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.start.Len() > 0 {
		return s.start.Read(p)
	}
	if s.expired.IsZero() {
		s.expired = s.deadline
	}
	return 0, os.ErrDeadlineExceeded
}

func (s *stalled) Write(p []byte) (int, error) { return len(p), nil }

func (s *stalled) Close() error {
	s.once.Do(func() { close(s.closed) })
	return s.Conn.Close()
}

// stalling makes each connection that it accepts the next of its own.
type stalling struct {
	net.Listener
	next chan *stalled
}

func (l stalling) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	s := <-l.next
	s.Conn = conn
	return s, nil
}

func TestARequestThatStallsIsCutOff(t *testing.T) {
	t.Parallel()
	b, rows := bounds{Server: webtest.Start(t), t: t}, statedLimits(t)
	ctx, stop := context.WithCancel(t.Context())
	inner, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	b.must(err)
	listener, served := stalling{inner, make(chan *stalled, 1)}, make(chan error)
	go func() { served <- web.Serve(ctx, listener, b.Config) }()
	defer func() { stop(); b.must(<-served) }()

	const head = "POST /api/execute HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n"
	for start, limit := range map[string]time.Duration{
		head:           time.Duration(stated(t, rows, "Requests", "Time to send", 1)) * time.Second,
		head + "\r\n{": time.Duration(stated(t, rows, "Requests", "Time to send", 2)) * time.Minute,
	} {
		s, began := &stalled{start: strings.NewReader(start), closed: make(chan struct{})}, time.Now()
		listener.next <- s
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", inner.Addr().String())
		b.must(err)
		<-s.closed
		b.must(conn.Close())
		if from := s.expired.Add(-limit); from.Before(began) || from.After(time.Now()) {
			t.Errorf("%q: got a deadline after %v, want %v", start, s.expired.Sub(began), limit)
		}
	}
}
