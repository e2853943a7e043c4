package web_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"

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
	upload := "POST /v1/agent/files/write HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 2000000\r\nAuthorization: " + b.sandboxBearer()
	for start, limit := range map[string]time.Duration{
		head:                 time.Duration(stated(t, rows, "Requests", "Time to send", 1)) * time.Second,
		head + "\r\n{":       time.Duration(stated(t, rows, "Requests", "Time to send", 2)) * time.Minute,
		upload + "\r\n\r\n{": 2 * time.Minute,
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

// sandboxBearer lends a sandbox, and returns the Authorization of its requests.
func (b bounds) sandboxBearer() string {
	var made webtest.Message
	b.must(json.Unmarshal([]byte(b.Operator().Post("/v1/sandboxes", nil).Body), &made))
	return "Bearer " + made.Text("auth_token")
}

// unread is a connection whose client accepts no stream. The write of its first message jumps to its deadline.
type unread struct {
	net.Conn
	expired chan<- time.Time

	mu       sync.Mutex
	deadline time.Time
}

func (u *unread) SetWriteDeadline(at time.Time) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.deadline = at
	return nil
}

func (u *unread) Write(p []byte) (int, error) {
	if !bytes.Contains(p, []byte(`"started"`)) {
		return u.Conn.Write(p)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.expired <- u.deadline
	return 0, os.ErrDeadlineExceeded
}

// unreading makes each connection that it accepts an unread one.
type unreading struct {
	net.Listener
	expired chan time.Time
}

func (l unreading) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &unread{Conn: conn, expired: l.expired}, nil
}

func TestAReaderThatAcceptsNothingIsDisconnected(t *testing.T) {
	t.Parallel()
	b := bounds{Server: webtest.Start(t), t: t}
	ctx, stop := context.WithCancel(t.Context())
	inner, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	b.must(err)
	listener, served := unreading{inner, make(chan time.Time, 1)}, make(chan error)
	go func() { served <- web.Serve(ctx, listener, b.Config) }()
	defer func() { stop(); b.must(<-served) }()

	const job = `{"type": "execute", "command": "true"}`
	address, header := "://"+inner.Addr().String()+"/v1/agent/execute/stream", http.Header{"Authorization": {b.sandboxBearer()}}
	for name, read := range map[string]func() error{
		"events": func() error {
			request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http"+address, strings.NewReader(job))
			b.must(err)
			request.Header = header
			response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			_, err = io.Copy(io.Discard, response.Body)
			return err
		},
		"socket": func() error {
			socket, response, err := new(websocket.Dialer).DialContext(ctx, "ws"+address, header)
			b.must(err)
			defer func() { _, _ = response.Body.Close(), socket.Close() }()
			b.must(socket.WriteMessage(websocket.TextMessage, []byte(job)))
			_, _, err = socket.ReadMessage()
			return err
		},
	} {
		began := time.Now()
		if err := read(); err == nil || len(listener.expired) == 0 {
			t.Fatalf("%s: got %v, want the connection cut at the first message", name, err)
		}
		if from := (<-listener.expired).Add(-time.Minute); from.Before(began) || from.After(time.Now()) {
			t.Errorf("%s: got a deadline after %v, want a minute", name, from.Sub(began)+time.Minute)
		}
	}
}
