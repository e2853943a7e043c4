package bench

import (
	"context"
	"errors"
	"fmt"

	"github.com/gorilla/websocket"

	"sparkler/vmm"
)

// terminal is the page's socket for Run. It is read all the time, which answers the server's pings.
type terminal struct {
	socket   *websocket.Conn
	messages chan terminalMessage // closed when the socket is
}

type terminalMessage struct {
	Type, Content, Message string
	Success                bool
}

func newTerminal(socket *websocket.Conn) *terminal {
	t := &terminal{socket: socket, messages: make(chan terminalMessage)}
	go func() {
		defer close(t.messages)
		for {
			var m terminalMessage
			if receive(socket, &m) != nil {
				return
			}
			if m.Type != "idle" && m.Type != "files" && m.Type != "cancelled" {
				t.messages <- m
			}
		}
	}()
	return t
}

func (t *terminal) close() {
	_ = t.socket.Close()
	for range t.messages { //nolint:revive // This waits for the reader.
	}
}

func (t *terminal) run(ctx context.Context, e exercise, file, code, keys string) (screen string, err error) {
	ctx, cancel := context.WithTimeout(ctx, vmm.Scale(requestTimeout))
	defer cancel()
	err = t.socket.WriteJSON(map[string]any{
		"type": "start", "mode": "run", "language": e.language.id, "exercise": e.id, "rows": 24, "cols": 80, "pictures": true,
		"files": []map[string]string{{"name": file, "content": code}},
	})
	for err == nil {
		select {
		case <-ctx.Done():
			return screen, fmt.Errorf("a Run did not end: %w", ctx.Err())
		case m, open := <-t.messages:
			switch {
			case !open:
				err = errors.New("the terminal's socket was closed during a Run")
			case m.Type == "started":
				// Ctrl-D follows, for a program that reads to the end.
				err = t.socket.WriteJSON(map[string]string{"type": "input", "content": keys + "\x04"})
			case m.Type == "output":
				screen += m.Content
			case m.Type == "complete" && m.Success:
				return screen, nil
			case m.Type == "complete" || m.Type == "error":
				err = fmt.Errorf("a Run failed: %s %.300s", m.Message, screen)
			}
		}
	}
	return screen, err
}
