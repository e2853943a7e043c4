package hopx_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"sparkler/web/webtest"
)

// stream is either kind of stream, as its client sees it.
type stream struct {
	t     *testing.T
	next  func() message
	close func()
}

func (b box) events(t *testing.T, s *webtest.Server, method, path, body string) stream {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+agent+path, strings.NewReader(body))
	must(t, err)
	request.Header = b.Header.Clone()
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request) //nolint:bodyclose // The stream closes it.
	must(t, err)
	lines := bufio.NewReader(response.Body)
	return stream{t: t, close: func() { _ = response.Body.Close() }, next: func() (m message) {
		fields := map[string]string{}
		for line := ""; line != "\n"; {
			line, err = lines.ReadString('\n')
			must(t, err)
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			fields[name] = value
		}
		must(t, json.Unmarshal([]byte(fields["data"]), &m))
		if position, has := m["position"]; fields["event"] != m.Text("type") || has && fields["id"] != fmt.Sprint(position) {
			t.Errorf("got %v, want its type as the event and its position as the id", fields)
		}
		return m
	}}
}

func (b box) socket(t *testing.T, first message) (stream, *webtest.Socket) {
	socket := b.Dial("/execute/stream")
	socket.Send(first)
	return stream{t: t, next: socket.Next, close: func() { _ = socket.Close() }}, socket
}

// until gathers the standard output up to a message of a type.
func (s stream) until(kind string) (printed string, last message) {
	s.t.Helper()
	for last = s.next(); last.Text("type") != kind; last = s.next() {
		if last.Text("type") == "stdout" {
			printed += last.Text("data")
		} else if last.Text("type") == "complete" {
			s.t.Fatalf("got the end after %q, want %s", printed, kind)
		}
	}
	return printed + last.Text("data"), last
}

func TestStreams(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	s.Heartbeat = 20 * time.Millisecond
	s.Restart()
	key := s.Operator()
	for name, open := range map[string]func(t *testing.T, b box, request message) stream{
		"by WebSocket": func(t *testing.T, b box, request message) stream {
			if request["type"] = "execute"; request["execution_id"] != nil {
				request["type"] = "attach"
			}
			opened, _ := b.socket(t, request)
			return opened
		},
		"by server-sent events": func(t *testing.T, b box, request message) stream {
			if id := request.Text("execution_id"); id != "" {
				b.Header.Set("Last-Event-ID", fmt.Sprint(request["position"]))
				return b.events(t, s, "GET", "/execute/stream/"+id, "")
			}
			body, _ := json.Marshal(request)
			return b.events(t, s, "POST", "/execute/stream", string(body))
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := create(t, s, key)
			b.answer("POST", "/commands/run", message{"command": "mkfifo go"})
			first := open(t, b, message{"code": "print('one', end=''); open('go').read(); print('two'); 6 * 7"})
			_, started := first.until("started")
			printed, one := first.until("stdout")
			first.until("heartbeat")
			first.close()
			b.answer("POST", "/commands/run", message{"command": ": > go"})
			second := open(t, b, message{"execution_id": started["execution_id"], "position": one["position"]})
			rest, shown := second.until("display")
			if _, end := second.until("complete"); printed != "one" || rest != "two\n" || !strings.Contains(fmt.Sprint(shown), "text:42") || end["success"] != true {
				t.Errorf("got %q, %q, %v and %v, want each part once", printed, rest, shown, end)
			}
			printed, result := open(t, b, message{"code": "print('so far'); open('go')", "timeout": 0.5}).until("result")
			if printed != "so far\n" || result["status"] != "timeout" || result["exit_code"] != 124.0 {
				t.Errorf("got %q and %v, want the output before the time-out", printed, result)
			}
		})
	}

	b := create(t, s, key)
	opened, socket := b.socket(t, message{"type": "execute", "code": "", "language": "cobol"})
	opened.until("error")
	opened.until("complete")
	socket.Send(message{"type": "execute", "command": "echo on; sleep 60"})
	opened.until("stdout")
	socket.Send(message{"type": "execute", "code": "1"})
	opened.until("error")
	socket.Send(message{"type": "cancel"})
	if _, result := opened.until("result"); result["status"] != "killed" {
		t.Errorf("got %v, want it killed", result)
	}

	watch := b.Dial("/files/watch")
	watch.Send(message{"action": "watch", "path": "/workspace", "confirm": true})
	watch.Next()
	b.answer("POST", "/files/mkdir", message{"path": "new"})
	if got := watch.Next(); got["event"] != "created" || got["path"] != "/workspace/new" {
		t.Errorf("got %v, want the new folder", got)
	}
	terminal := stream{t: t, next: b.Dial("/terminal").Next}
	terminal.until("output")
	key.Do("DELETE", "/v1/sandboxes/"+b.id, nil)
	if _, got := terminal.until("error"); got["code"] != "SANDBOX_NOT_FOUND" || watch.Next()["code"] != "SANDBOX_NOT_FOUND" {
		t.Errorf("got %v, want the terminal and the watch told of the sandbox's end", got)
	}
}
