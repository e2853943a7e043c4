package door

import (
	"context"
	"time"

	"github.com/gorilla/websocket"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
)

// ActForKey is for a Public route that finds its caller's key itself. The request then
// spends that key's allowances and obeys the rule for exams. A WebSocket calls find
// again now and then, and closes if it answers Unauthenticated.
func ActForKey(c echo.Context, find func(context.Context) (account.Key, error)) error {
	v := visitOf(c)
	key, err := find(c.Request().Context())
	if err != nil {
		return err
	}
	v.person, v.scope, v.byKey, v.findKey = key.Owner, key.Scope, true, find
	if err := v.spend(v.door.requests); err != nil {
		return err
	}
	return v.checkExam(c, Route{})
}

// CheckAgain does for a long answer what a WebSocket does by itself: it
// refuses a caller whose sign-in has ended, or whose exam has begun.
func CheckAgain(c echo.Context) error {
	v, ctx := visitOf(c), c.Request().Context()
	if _, _, err := v.lookUp(ctx, v.byKey); classroom.CodeOf(err) == classroom.Unauthenticated {
		return err
	}
	if v.examChanged(ctx) {
		return classroom.ErrInExam
	}
	return nil
}

// UntilStop returns the request's context, which then also ends when the server begins to stop.
func UntilStop(c echo.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(c.Request().Context())
	forget := context.AfterFunc(visitOf(c).door.stopping, cancel)
	return ctx, func() { forget(); cancel() }
}

// AwaitPeer returns when the peer has read all that was sent, or after some time.
func (s *Socket) AwaitPeer(most time.Duration) {
	select {
	case <-s.pongs:
	default:
	}
	if s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(most)) != nil {
		return
	}
	select {
	case <-s.pongs:
	case <-s.ctx.Done():
	case <-time.After(most):
	}
}

func (s *Socket) hearPong(string) error {
	select {
	case s.pongs <- struct{}{}:
	default:
	}
	return s.conn.SetReadDeadline(time.Now().Add(maxSilence))
}
