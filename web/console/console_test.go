package console_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/web/door"
	"sparkler/web/webtest"
)

type message = webtest.Message

func execute(code string) message {
	return message{"type": "execute", "language": "python", "code": code}
}

func run(socket *webtest.Socket, code string) string {
	socket.Send(execute(code))
	output, _ := socket.Until("complete")
	return output
}

func enter(socket *webtest.Socket, code string) message {
	socket.Send(message{"type": "execute", "code": code})
	_, result := socket.Until("result")
	return result
}

func repl(client *webtest.Client, query string) *webtest.Socket {
	socket := client.Dial("/ws/repl" + query)
	socket.Until("ready")
	return socket
}

func want(t *testing.T, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("got %#.200v, want %#.200v", got, want)
	}
}

func TestOutputStreamsAndInputReachesTheProgram(t *testing.T) {
	socket := webtest.Start(t).Operator().Dial("/ws/execute")
	socket.Send(execute("print('Hi', input('Name? '))\nraise SystemExit(4)"))
	socket.Await("Name? ")
	socket.Send(message{"type": "input", "content": "Zoë\n"})
	output, last := socket.Until("complete")
	want(t, output, "Zoë\nHi Zoë\n")
	want(t, last["exit_code"], 4.0)

	// Input that is sent before the program has a sandbox is kept for it.
	socket.Send(execute("import sys\nprint(sum(map(int, sys.stdin)))"))
	socket.Send(message{"type": "input", "content": "20\n22\n"})
	socket.Send(message{"type": "eof"})
	output, _ = socket.Until("complete")
	want(t, strings.HasSuffix(output, "42\n"), true)

	want(t, run(socket, "print('€😀' * 50000)"), strings.Repeat("€😀", 50000)+"\n")
}

func TestCancelStopsTheProgramAndFreesTheConnection(t *testing.T) {
	socket := webtest.Start(t).Operator().Dial("/ws/execute")
	socket.Send(execute("print('looping')\nwhile True: pass"))
	socket.Await("looping\n")
	socket.Send(execute("print('too soon')"))
	socket.Until("error")
	for range 2 { // The second time, nothing is running.
		socket.Send(message{"type": "cancel"})
		socket.Until("cancelled")
	}
	want(t, run(socket, "print('next')"), "next\n")
}

func TestALimitIsExplained(t *testing.T) {
	socket := webtest.Start(t).Operator().Dial("/ws/execute")
	socket.Send(execute("while True: print('flood' * 100)"))
	output, last := socket.Until("complete")
	if len(output) > 2<<20 || last.Text("verdict") != "output_limit" || last.Text("message") == "" {
		t.Errorf("got %d bytes and %v, want the output limit in words", len(output), last)
	}
}

func TestBadMessagesGetAnErrorAndTheConnectionSurvives(t *testing.T) {
	key := webtest.Start(t).Operator()
	console, prompt := key.Dial("/ws/execute"), repl(key, "")
	enter(prompt, "kept = 7")
	for _, socket := range []*webtest.Socket{console, prompt} {
		for _, bad := range []struct {
			kind        int
			text, cause string
		}{
			{websocket.TextMessage, `{"type": `, "Malformed JSON"},
			{websocket.TextMessage, `"execute"`, "must be an object"},
			{websocket.TextMessage, `{"type": "execute", "code": 1}`, `"code" must be a string`},
			{websocket.TextMessage, `{"type": "dance"}`, "dance"},
			{websocket.TextMessage, `{"type": "execute"}`, "code"},
			{websocket.TextMessage, `{"type": "input", "content": "x"}`, "running"},
			{websocket.BinaryMessage, `{"type": "reset"}`, "Binary"},
			{websocket.TextMessage, strings.Repeat(" ", door.ProgramBody+1<<20), "too large"},
			{websocket.TextMessage, `{"type": "execute", "code": "` + strings.Repeat("#", 50<<10+1) + `"}`, "50 KB"},
		} {
			if err := socket.WriteMessage(bad.kind, []byte(bad.text)); err != nil {
				t.Fatal(err)
			}
			if _, got := socket.Until("error"); !strings.Contains(got.Text("message"), bad.cause) {
				t.Errorf("%.40s: got %v, want it to name %q", bad.text, got, bad.cause)
			}
		}
	}
	console.Send(message{"type": "execute", "language": "cobol", "code": "x"})
	for _, socket := range []*webtest.Socket{console, key.Dial("/ws/repl?language=cobol")} {
		_, got := socket.Until("error")
		want(t, strings.Contains(got.Text("message"), "cobol"), true)
	}
	want(t, run(console, "print('alive')"), "alive\n")
	want(t, enter(prompt, "print(kept)")["stdout"], "7\n")
}

func TestTheREPLKeepsVariablesUntilAReset(t *testing.T) {
	key := webtest.Start(t).Operator()
	socket := repl(key, "")
	for _, code := range []string{"x = 6", "print(x * 7)"} {
		socket.Send(message{"type": "execute", "code": code})
	}
	want(t, socket.Next()["success"], true)
	want(t, socket.Next()["stdout"], "42\n")

	socket.Send(message{"type": "execute", "code": "print('looping')\nwhile True: pass", "stream": true})
	socket.Await("looping")
	socket.Send(message{"type": "reset"})
	socket.Until("result")
	socket.Until("reset_complete")
	if got := enter(socket, "x"); got["success"] != false || !strings.Contains(got.Text("stderr"), "NameError") {
		t.Errorf("got %v, want a NameError", got)
	}

	socket = repl(key, "?language=javascript")
	enter(socket, "let y = 2")
	if got := enter(socket, "console.log(y + 1)"); got["stdout"] != "3\n" {
		t.Errorf("got %v, want 3 printed", got)
	}
}

func TestTheREPLTakesInputAndInterrupts(t *testing.T) {
	socket := repl(webtest.Start(t).Student("Sam"), "")
	socket.Send(message{"type": "execute", "code": "name = input()"})
	socket.Send(message{"type": "input", "content": "Sam\n"})
	socket.Until("result")
	socket.Send(message{"type": "execute", "code": "print('looping')\nwhile True: pass", "stream": true})
	socket.Await("looping")
	socket.Send(message{"type": "interrupt"})
	_, result := socket.Until("result")
	want(t, result["success"], false)
	want(t, enter(socket, "print(name)")["stdout"], "Sam\n")
}

func TestAPersonHasOneSandboxAndAKeyOneForEachConnection(t *testing.T) {
	s := webtest.Start(t)
	const write, look = "open('/tmp/note', 'w').close()", "import os\nprint(os.path.exists('/tmp/note'))"
	sam, key := s.Student("Sam"), s.Operator()
	run(sam.Dial("/ws/execute"), write)
	want(t, enter(repl(sam, ""), look)["stdout"], "True\n")
	want(t, run(s.Student("Kim").Dial("/ws/execute"), look), "False\n")

	first, second := key.Dial("/ws/execute"), key.Dial("/ws/execute")
	run(first, write)
	want(t, run(first, look), "True\n")
	want(t, run(second, look), "False\n")
	second.Send(execute("print('looping')\nwhile True: pass"))
	second.Await("looping")
	_, _ = first.Close(), second.Close()
	for deadline := time.Now().Add(time.Minute); s.Sessions.Len() != 2; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("got %d sessions, want only the two students' left", s.Sessions.Len())
		}
	}
}

func TestStoppingTheServerClosesItsSockets(t *testing.T) {
	s := webtest.Start(t)
	socket := s.Student("Sam").Dial("/ws/execute")
	socket.Send(execute("input('waiting')"))
	socket.Await("waiting")
	s.Stop()
	if _, _, err := socket.ReadMessage(); !websocket.IsCloseError(err, websocket.CloseGoingAway) {
		t.Errorf("got %v, want a close that says the server is going away", err)
	}
}
