package faults

import (
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/exercises"
	"sparkler/vmm"
)

// terminal is a page's end of /ws/terminal. As the page does, it keeps the
// project's files, takes in what programs change, and sends them with each start.
type terminal struct {
	w      *world
	socket *websocket.Conn
	files  []exercises.File
	screen string
}

type message struct {
	Type, Content, Message string
	End                    int64
	Edits                  []struct{ Name, After string }
}

func (s *student) openTerminal(files ...exercises.File) *terminal {
	socket, response, err := websocket.DefaultDialer.Dial("ws://"+s.host+"/ws/terminal?project=p&terminal=a", s.header())
	s.w.must(err)
	_ = response.Body.Close()
	s.w.Cleanup(func() { _ = socket.Close() })
	return &terminal{w: s.w, socket: socket, files: files}
}

func (t *terminal) start(mode string) {
	t.screen = ""
	t.w.must(t.socket.WriteJSON(map[string]any{"type": "start", "mode": mode, "language": "python", "files": t.files, "rows": 24, "cols": 200}))
}

func (t *terminal) press(keys string) {
	t.w.must(t.socket.WriteJSON(map[string]string{"type": "input", "content": keys}))
}

// until reads messages until done. An error is the test's, unless done takes it.
func (t *terminal) until(what string, done func(message) bool) {
	t.w.Helper()
	t.w.must(t.socket.SetReadDeadline(time.Now().Add(vmm.Scale(time.Minute))))
	for {
		var m message
		if err := t.socket.ReadJSON(&m); err != nil {
			t.w.Fatalf("got %v with %q on the screen, want %s", err, t.screen, what)
		}
		if m.Type == "output" {
			t.screen += m.Content
		}
		for _, edit := range m.Edits {
			t.files = slices.DeleteFunc(t.files, func(f exercises.File) bool { return f.Name == edit.Name })
			t.files = append(t.files, exercises.File{Name: edit.Name, Content: edit.After})
		}
		if done(m) {
			return
		}
		if m.Type == "error" {
			t.w.Fatalf("got %+v with %q on the screen, want %s", m, t.screen, what)
		}
	}
}

func (t *terminal) see(text string) {
	t.w.Helper()
	t.until(text, func(message) bool { return strings.Contains(t.screen, text) })
}
