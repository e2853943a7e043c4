package drafts

import (
	"cmp"
	"errors"
	"io"
	"sync"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/draft"
	"sparkler/web/door"
)

// request is the one kind of message that a page sends. Each gets an answer or an error, in order.
type request struct {
	draft.Batch
	Cursor *draft.Cursor `json:"cursor"`
}

type answer struct {
	Type string `json:"type"`
	draft.Answer
}

type news struct {
	Type string `json:"type"`
	draft.News
}

func (h handlers) socket(c echo.Context) error {
	at, err := h.address(c)
	if err != nil {
		return err
	}
	// Rights come first, so that a refusal has a status. Nobody is shown as
	// watching before the handshake, which another site's page cannot pass.
	if err := h.store.Check(c.Request().Context(), door.Person(c), at); err != nil {
		return err
	}
	socket, err := door.Upgrade(c)
	if err != nil {
		return err
	}
	ctx := socket.Context()
	editor, err := h.store.Attach(ctx, door.Person(c), at)
	if err != nil {
		socket.SendError(err)
		return nil
	}
	defer editor.Close()

	l := &line{socket: socket, editor: editor}
	var pushing sync.WaitGroup
	defer pushing.Wait()
	pushing.Go(l.push)
	for {
		var r request
		err := socket.Receive(&r)
		if errors.Is(err, io.EOF) {
			return nil
		}
		l.answer(r, err)
	}
}

// line joins a socket to an editor.
type line struct {
	socket *door.Socket
	editor *draft.Editor
	// answering keeps any answer from following the error that ends the socket,
	// which the page would take for the answer to its next batch.
	answering sync.Mutex
}

func (l *line) answer(r request, err error) {
	l.answering.Lock()
	defer l.answering.Unlock()
	ctx, a := l.socket.Context(), answer{Type: "answer"}
	if err = cmp.Or(err, ctx.Err()); err == nil {
		a.Answer, err = l.editor.Save(ctx, r.Batch, r.Cursor)
	}
	if err != nil {
		l.socket.SendError(err)
	} else {
		_ = l.socket.Send(a) // A failure ends the socket.
	}
}

// push asks for news only when the socket has taken the last, so none piles up.
func (l *line) push() {
	var err error
	for err == nil {
		next := news{Type: "news"}
		if next.News, err = l.editor.Next(l.socket.Context()); err == nil {
			err = l.socket.Send(next)
		}
	}
	l.answering.Lock()
	defer l.answering.Unlock()
	l.socket.SendError(err)
	l.socket.Close()
}
