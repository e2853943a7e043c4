package webtest

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/vmm"
)

// patience turns a message that never comes into a failure and not a hang.
const patience = time.Minute

// Socket is a client's WebSocket. It closes when the test ends.
type Socket struct {
	*websocket.Conn
	t testing.TB
}

// Message is a WebSocket message.
type Message map[string]any

// Text returns a field that is a string, or "".
func (m Message) Text(field string) string {
	text, _ := m[field].(string)
	return text
}

// Handshake tries to open a WebSocket. The Socket is nil unless the answer is 101.
func (c *Client) Handshake(path string) (*Socket, Response) {
	s := c.server
	s.t.Helper()
	conn, response, err := new(websocket.Dialer).DialContext(s.t.Context(), "ws"+strings.TrimPrefix(s.URL, "http")+path, c.Header)
	if response == nil {
		s.t.Fatal(err)
		return nil, Response{}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	answer := Response{Status: response.StatusCode, Header: response.Header, Body: string(body), t: s.t}
	if err != nil {
		return nil, answer
	}
	s.t.Cleanup(func() { _ = conn.Close() })
	// A pong to a server that has closed must not hide the messages that it sent before.
	conn.SetPingHandler(func(data string) error {
		_ = conn.WriteControl(websocket.PongMessage, []byte(data), time.Now().Add(time.Second))
		return nil
	})
	return &Socket{conn, s.t}, answer
}

// Dial opens a WebSocket, and ends the test if it is refused.
func (c *Client) Dial(path string) *Socket {
	c.server.t.Helper()
	socket, answer := c.Handshake(path)
	if socket == nil {
		c.server.t.Fatalf("%s: got %d %s, want a WebSocket", path, answer.Status, answer.Body)
	}
	return socket
}

// Send sends a message.
func (s *Socket) Send(message Message) {
	s.t.Helper()
	if err := s.WriteJSON(message); err != nil {
		s.t.Fatal(err)
	}
}

// Next waits for the next message.
func (s *Socket) Next() (message Message) {
	s.t.Helper()
	_ = s.SetReadDeadline(time.Now().Add(vmm.Scale(patience)))
	if err := s.ReadJSON(&message); err != nil {
		s.t.Fatal(err)
	}
	return message
}

// Until gathers output up to the next message of another type, which must be want.
func (s *Socket) Until(want string) (output string, last Message) {
	s.t.Helper()
	var text strings.Builder
	for last = s.Next(); last.Text("type") == "output"; last = s.Next() {
		text.WriteString(last.Text("content"))
	}
	if last.Text("type") != want {
		s.t.Fatalf("got %v after the output %.200q, want the type %q", last, text.String(), want)
	}
	return text.String(), last
}

// Await reads output until it holds want.
func (s *Socket) Await(want string) {
	s.t.Helper()
	for output := ""; !strings.Contains(output, want); {
		message := s.Next()
		if message.Text("type") != "output" {
			s.t.Fatalf("got %v after the output %.200q, want output with %q", message, output, want)
		}
		output += message.Text("content")
	}
}
