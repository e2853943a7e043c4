package door

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
)

const (
	// maxSockets and maxKeySockets bound a person's and an operator's key's open WebSockets.
	maxSockets    = 32
	maxKeySockets = 2048
	// maxDiscarded is the largest message that is read past to save the connection.
	maxDiscarded = 64 << 20

	pingEvery  = 20 * time.Second
	maxSilence = 75 * time.Second
	maxWrite   = 60 * time.Second
	maxGoodbye = time.Second
)

// Socket is a WebSocket that carries JSON. It closes when its handler returns,
// its peer falls silent, its sign-in ends, an exam begins or the server stops. One goroutine
// must keep calling Receive, which also hears the answers to pings; any may Send.
type Socket struct {
	conn  *websocket.Conn
	visit *visit

	ctx     context.Context
	cancel  context.CancelFunc
	tended  chan struct{}
	pongs   chan struct{}
	writing sync.Mutex
	goodbye atomic.Pointer[[]byte]
}

// Upgrade turns the request into a Socket. After that the handler returns nil.
func Upgrade(c echo.Context) (*Socket, error) {
	v, r := visitOf(c), c.Request()
	if err := v.door.enter(v); err != nil {
		return nil, err
	}
	upgrader := websocket.Upgrader{
		HandshakeTimeout: maxWrite,
		CheckOrigin:      func(*http.Request) bool { return true }, // The door has checked it.
		Error:            func(http.ResponseWriter, *http.Request, int, error) {},
	}
	conn, err := upgrader.Upgrade(c.Response(), r, http.Header{echo.HeaderXRequestID: {RequestID(c)}})
	if err != nil {
		v.door.leave(v)
		return nil, classroom.Errorf(classroom.Invalid, "This address takes only WebSocket connections (%v).", err)
	}
	c.Response().Committed = true

	s := &Socket{conn: conn, visit: v, tended: make(chan struct{}), pongs: make(chan struct{}, 1)}
	s.ctx, s.cancel = context.WithCancel(context.WithoutCancel(r.Context()))
	conn.SetReadLimit(maxDiscarded)
	conn.SetPongHandler(s.hearPong)
	v.socket = s
	go s.tend()
	return s, nil
}

// isForeignSocket lets a missing Origin pass, since every browser sends one.
func isForeignSocket(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" || !websocket.IsWebSocketUpgrade(r) {
		return false
	}
	parsed, err := url.Parse(origin)
	return err != nil || !strings.EqualFold(parsed.Host, r.Host)
}

func (d *Door) enter(v *visit) error {
	most := maxSockets
	if v.scope == account.ScopeOperator || v.keyless {
		most = maxKeySockets
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stopping.Err() != nil {
		return classroom.Errorf(classroom.Unavailable, "The server is stopping. Try again in a moment.")
	}
	if d.sockets[v.spender()] >= most {
		return classroom.Errorf(classroom.Throttled, "You have %d connections open, which is the limit. Close some tabs.", most)
	}
	d.sockets[v.spender()]++
	v.recheck, d.visits[v] = make(chan struct{}, 1), true
	d.open.Add(1)
	return nil
}

func (d *Door) leave(v *visit) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.sockets[v.spender()]--; d.sockets[v.spender()] == 0 {
		delete(d.sockets, v.spender())
	}
	delete(d.visits, v)
	d.open.Done()
}

// CloseEndedSockets closes those of a person's WebSockets whose session or key has ended,
// or whose exam has started, ended or moved. Without it they last until their next ping.
func CloseEndedSockets(c echo.Context, personID int64) {
	d := visitOf(c).door
	d.mu.Lock()
	defer d.mu.Unlock()
	for v := range d.visits {
		if v.person.ID == personID {
			select {
			case v.recheck <- struct{}{}:
			default:
			}
		}
	}
}

// tend pings the peer until the socket should end, and then closes it, which
// releases whoever is reading or writing.
func (s *Socket) tend() {
	defer close(s.tended)
	code, reason := s.keepAlive()
	s.CloseWith(code, reason)
	_ = s.conn.WriteControl(websocket.CloseMessage, *s.goodbye.Load(), time.Now().Add(maxGoodbye))
	_ = s.conn.Close()
}

func (s *Socket) keepAlive() (closeCode int, reason string) {
	// A class connects at once after a restart, and must not be looked up at once ever after.
	ticker := time.NewTicker(1 + rand.N(pingEvery))
	defer ticker.Stop()
	for {
		select {
		case <-s.ctx.Done():
			return websocket.CloseNormalClosure, ""
		case <-s.visit.door.stopping.Done():
			return websocket.CloseGoingAway, "The server is stopping."
		case <-ticker.C:
			ticker.Reset(pingEvery)
		case <-s.visit.recheck:
		}
		if _, _, err := s.visit.lookUp(s.ctx, s.visit.byKey); classroom.CodeOf(err) == classroom.Unauthenticated {
			return websocket.ClosePolicyViolation, "Your sign-in has ended."
		}
		if s.visit.examChanged(s.ctx) {
			return websocket.ClosePolicyViolation, "Your exam has started, ended or moved."
		}
		// A ping that cannot be sent shows as silence.
		_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(maxGoodbye))
	}
}

func (s *Socket) release() {
	s.cancel()
	<-s.tended
	s.visit.door.leave(s.visit)
}

// Context ends when the socket does.
func (s *Socket) Context() context.Context { return s.ctx }

// Stopping is closed when the server stops, for a handler that goes on after its socket has ended.
func (s *Socket) Stopping() <-chan struct{} { return s.visit.door.stopping.Done() }

// Close ends the socket, so that Receive returns io.EOF.
func (s *Socket) Close() { s.cancel() }

// CloseWith is Close with a close code, unless one was given before.
func (s *Socket) CloseWith(code int, reason string) {
	frame := websocket.FormatCloseMessage(code, reason)
	s.goodbye.CompareAndSwap(nil, &frame)
	s.cancel()
}

// Receive decodes the next message into v. It returns io.EOF when the socket
// has ended. Any other error refuses that one message, and is for SendError.
func (s *Socket) Receive(v any) error {
	_ = s.conn.SetReadDeadline(time.Now().Add(maxSilence))
	kind, message, err := s.conn.NextReader()
	var text []byte
	if err == nil {
		// The next NextReader discards what is left unread.
		text, err = io.ReadAll(io.LimitReader(message, s.visit.maxBody+1))
	}
	if err != nil {
		s.cancel()
		return io.EOF
	}
	if err := s.visit.spend(s.visit.door.requests); err != nil {
		return err
	}
	if kind != websocket.TextMessage {
		return classroom.Errorf(classroom.Invalid, "Binary messages are not understood. Send JSON as text.")
	}
	if int64(len(text)) > s.visit.maxBody {
		return classroom.Errorf(classroom.TooLarge, "The message is too large: the limit is %d KB.", s.visit.maxBody>>10)
	}
	return decode(text, v)
}

// AllowRun counts one run against the caller's allowance, as Route.RunsCode does for a request.
func (s *Socket) AllowRun() error { return s.visit.spend(s.visit.door.runs) }

// Send writes v as one message, waiting while the peer is slow. If that fails, the socket ends.
func (s *Socket) Send(v any) error {
	text, err := json.Marshal(v)
	if err != nil {
		return fmt.Errorf("encode a message: %w", err)
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(maxWrite))
	if err = s.conn.WriteMessage(websocket.TextMessage, text); err != nil {
		s.cancel()
	}
	return err
}

// SendError tells the peer what it may know of err, as {type: "error", message, code}.
func (s *Socket) SendError(err error) {
	if s.ctx.Err() != nil {
		return
	}
	_, shown := s.visit.door.explain(s.ctx, s.visit.route, err)
	body := map[string]string{"type": "error", "message": shown.Message, "code": string(shown.Code)}
	if id := refusalOf(s.ctx, shown).RequestID; id != "" {
		body["request_id"] = id
	}
	_ = s.Send(body)
}
