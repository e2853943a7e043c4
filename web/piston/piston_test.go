package piston_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"sparkler/vmm/sandboxtest"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

type fields = webtest.Message

func job(language, code string, more fields) fields {
	all := fields{"type": "init", "language": language, "version": "*", "files": []fields{{"content": code}}}
	for name, value := range more {
		all[name] = value
	}
	return all
}

// rest returns what a socket sends until it closes, in short, with the close code last.
func rest(t *testing.T, socket *webtest.Socket) string {
	t.Helper()
	var said []string
	for {
		var m fields
		err := socket.ReadJSON(&m)
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			return strings.Join(append(said, fmt.Sprint(closed.Code)), " ")
		} else if err != nil {
			t.Fatalf("got %v after %q, want a close code", err, said)
		}
		switch kind := m.Text("type"); kind {
		case "data":
			said = append(said, m.Text("stream")+":"+m.Text("data"))
		case "exit":
			said = append(said, fmt.Sprintf("exit:%v,%v", m["code"], m["signal"]))
		default:
			said = append(said, kind+":"+m.Text("stage")+m.Text("language"))
		}
	}
}

func TestPiston(t *testing.T) {
	s := webtest.Start(t)
	client := s.Operator()

	t.Run("execute", func(t *testing.T) {
		for name, row := range map[string]struct {
			job    fields
			status int
			want   []string
		}{
			"input and arguments": {job("py", "import sys; print(repr(sys.stdin.read()), sys.argv[1:])", fields{"stdin": "a", "args": []string{"b c"}, "version": "3.10.0"}), 200,
				[]string{`"language":"python"`, `"stdout":"'a\\n' ['b c']\n"`, `"code":0,"signal":null,"message":null,"status":null`}},
			"both streams": {job("bash", "echo a; echo b >&2; exit 3", nil), 200, []string{`"stdout":"a\n","stderr":"b\n","output":"`, `"code":3,"signal":null`, `"status":"RE"`}},
			"encoded files": {job("bash", "", fields{"files": []fields{
				{"name": "d/one", "content": "YQ==", "encoding": "base64"}, {"content": "62", "encoding": "hex"}, {"name": "x", "content": "cat d/one file1.code"},
			}}), 200, []string{`"stdout":"ab"`}},
			"several sources": {job("gcc", "", fields{"files": []fields{
				{"name": "main", "content": "#include \"two.h\"\nint main() { return two(); }"}, {"name": "two.h", "content": "int two(void);"}, {"content": "int two(void) { return 2; }"},
			}}), 200, []string{`"compile":{"stdout":"","stderr":"","output":"","code":0`, `"code":2`}},
			"a compile error": {job("c", "int main(", nil), 200, []string{`"run":{"stdout":"","stderr":"file0.c:1`, `"compile":{"stdout":"","stderr":"file0.c:1`}},
			"a signal":        {job("sh", "kill -SEGV $$", nil), 200, []string{`"code":null,"signal":"SIGSEGV"`, `"status":"SG"`}},
			"a timeout":       {job("bash", "echo so far; sleep 9", fields{"run_timeout": 200}), 200, []string{`"stdout":"so far\n"`, `"signal":"SIGKILL"`, `"status":"TO"`}},
			"much output":     {job("bash", "yes", nil), 200, []string{`"status":"OL"`}},
			"many errors":     {job("bash", "yes >&2", nil), 200, []string{`"status":"EL"`}},
			"memory":          {job("python", "x = b'x' * (90 << 20)\nimport time; time.sleep(2)", fields{"run_memory_limit": 20 << 20}), 200, []string{`"signal":"SIGKILL"`, "memory limit of 20 MB"}},

			"no language":   {fields{}, 400, []string{`{"message":"language is required`}},
			"unknown":       {job("cobol", "", nil), 400, []string{"cobol-* runtime is unknown"}},
			"Python 2":      {job("python", "", fields{"version": "2.7.18"}), 400, []string{"python-2.7.18 runtime is unknown"}},
			"no files":      {job("bash", "", fields{"files": nil}), 400, []string{"files is required"}},
			"no content":    {job("bash", "", fields{"files": []fields{{}}}), 400, []string{"files[0].content is required"}},
			"no text":       {job("bash", "", fields{"files": []fields{{"content": "", "encoding": "hex"}}}), 400, []string{"at least one utf8"}},
			"bad hex":       {job("bash", "", fields{"files": []fields{{"content": "x", "encoding": "hex"}}}), 400, []string{"is not hex"}},
			"a way out":     {job("bash", "", fields{"files": []fields{{"name": "../x", "content": ""}}}), 400, []string{"relative path"}},
			"a zero byte":   {job("bash", "", fields{"args": []string{"\x00"}}), 400, []string{"zero byte"}},
			"too much time": {job("bash", "", fields{"run_timeout": 1e300}), 400, []string{"run_timeout cannot exceed the configured limit of 30000"}},
			"a wrong type":  {job("bash", "", fields{"run_timeout": "1"}), 400, []string{`{"message":"Malformed JSON: \"run_timeout\"`}},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				got := client.Post("/api/v2/execute", row.job)
				for _, text := range row.want {
					if got.Status != row.status || !strings.Contains(got.Body, text) {
						t.Errorf("got %d %.600s, want %d with %s", got.Status, got.Body, row.status, text)
					}
				}
			})
		}
	})

	t.Run("connect", func(t *testing.T) {
		waiting, typed := job("bash", "read x; echo $x", nil), fields{"type": "data", "stream": "stdin", "data": "hi\n"}
		for name, row := range map[string]struct {
			sent []fields
			want string
		}{
			"input":             {[]fields{waiting, typed}, "runtime:bash stage:run stdout:hi\n exit:0,<nil> 4999"},
			"a split character": {[]fields{job("bash", `printf '\xc3'; sleep .05; printf '\xa9'`, nil)}, "stage:run stdout:é exit:0,<nil> 4999"},
			"compiling":         {[]fields{job("c", "int main() { return 4; }", nil)}, "runtime:c stage:compile exit:0,<nil> stage:run exit:4,<nil> 4999"},
			"a signal":          {[]fields{waiting, {"type": "signal", "signal": "SIGTERM"}}, "exit:<nil>,SIGTERM 4999"},
			"a second init":     {[]fields{waiting, waiting}, "4000"},
			"a bad job":         {[]fields{job("cobol", "", nil)}, "error: 4002"},
			"too early":         {[]fields{typed}, "4003"},
			"not stdin":         {[]fields{waiting, {"type": "data", "stream": "stdout"}}, "4004"},
			"a bad signal":      {[]fields{waiting, {"type": "signal", "signal": "SIGNAL"}}, "4005"},
			"no init":           {nil, "4001"},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				socket := s.Stranger().Dial("/key/" + client.Token + "/api/v2/connect")
				for _, m := range row.sent {
					socket.Send(m)
				}
				if got := rest(t, socket); !strings.HasSuffix(got, row.want) {
					t.Errorf("got %q, want it to end with %q", got, row.want)
				}
			})
		}
	})

	t.Run("a program that waits for a person holds no core, and ends with its connection", func(t *testing.T) {
		s.PistonKeyless = door.Keyless{Addresses: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}
		if got := s.Stranger().Get("/api/v2/piston/runtimes"); got.Status != http.StatusUnauthorized || !strings.HasPrefix(got.Body, `{"message":`) {
			t.Errorf("got %d %s, want 401 in Piston's shape", got.Status, got.Body)
		}
		s.Restart()
		socket := s.Stranger().Dial("/api/v2/connect")
		socket.Send(job("python", "input('Name? ')", nil))
		for socket.Next().Text("data") != "Name? " {
			continue
		}
		if stats := s.Pool.Stats(); stats.InUse != 1 || stats.BusyCores != 0 {
			t.Errorf("got %+v, want one sandbox in use and no core", stats)
		}
		_ = socket.Close()
		sandboxtest.Eventually(t, "the sandbox is given back", func() bool { return s.Pool.Stats().InUse == 0 })
	})
}
