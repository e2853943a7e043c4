package judge0_test

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/vmm/sandboxtest"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

type fields = map[string]any

const bash, executable, cLanguage, java, python, project = 46, 44, 50, 62, 71, 89

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func zipOf(namesAndTexts ...string) string {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(namesAndTexts); i += 2 {
		entry, _ := archive.Create(namesAndTexts[i])
		_, _ = io.WriteString(entry, namesAndTexts[i+1])
	}
	_ = archive.Close()
	return encode(packed.String())
}

// want checks an answer's status, and that its body has each of the texts.
func want(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		if got.Status != status || !strings.Contains(got.Body, text) {
			t.Errorf("got %d %.1500s, want %d with %s", got.Status, got.Body, status, text)
			return
		}
	}
}

func tokenOf(t *testing.T, got webtest.Response) string {
	t.Helper()
	var answer struct{ Token string }
	if err := json.Unmarshal([]byte(got.Body), &answer); err != nil || answer.Token == "" {
		t.Fatalf("got %d %s, want a token", got.Status, got.Body)
	}
	return answer.Token
}

type log struct {
	sync.Mutex
	text strings.Builder
}

func (l *log) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

func (l *log) String() string {
	l.Lock()
	defer l.Unlock()
	return l.text.String()
}

func TestJudge0(t *testing.T) {
	s := webtest.Start(t)
	teacher := s.Member(s.Course, "Teacher", course.Instructor)
	full, narrow, editor := s.Key(teacher.Person, account.ScopeFull), s.Key(teacher.Person, account.ScopeRun), s.Stranger()
	editor.Header.Set("X-Auth-Token", narrow.Token)
	hello := fields{"language_id": bash, "source_code": "echo hello"}

	t.Run("each way to end has its status", func(t *testing.T) {
		binary, err := os.ReadFile("/bin/echo")
		if err != nil {
			t.Fatal(err)
		}
		for name, row := range map[string]struct {
			id     int
			source string
			more   fields
			want   []string
		}{
			"input":             {python, "print(input() * 2)", fields{"stdin": encode("é")}, []string{`"status_id":3`, `"stdout":"` + encode("éé\n"), `"stderr":null`, `"exit_code":0`, `"time":"0.`}},
			"trailing space":    {bash, `printf 'a \r\nb\n\n'`, fields{"expected_output": encode("a\nb ")}, []string{`"status_id":3`}},
			"leading space":     {bash, "echo ' a'", fields{"expected_output": encode("a")}, []string{`"status_id":4`}},
			"expects nothing":   {bash, "echo a", fields{"expected_output": ""}, []string{`"status_id":4`}},
			"CPU":               {bash, "while :; do :; done", fields{"cpu_time_limit": "0.05", "cpu_extra_time": 0}, []string{`"status_id":5`, `"cpu_time_limit":"0.05"`}},
			"extra time":        {python, "import time\nwhile time.process_time() < .08: pass", fields{"cpu_time_limit": 0.02}, []string{`"status_id":5`, `"exit_code":0`}},
			"wall clock":        {bash, "sleep 9", fields{"wall_time_limit": 1}, []string{`"status_id":5`}},
			"compile error":     {cLanguage, "int main(", nil, []string{`"status_id":6`, `"compile_output":"`, `"time":null`}},
			"options":           {cLanguage, `int main() { puts(TEXT); }`, fields{"compiler_options": `-include stdio.h '-DTEXT="a b"'`, "expected_output": encode("a b")}, []string{`"status_id":3`}},
			"SIGSEGV":           {cLanguage, "int main() { return *(int *)0; }", nil, []string{`"status_id":7`, `"exit_signal":11`}},
			"a large file":      {bash, "exec head -c 3000 /dev/zero > file", fields{"max_file_size": 2}, []string{`"status_id":8`}},
			"much output":       {bash, "yes", fields{"max_file_size": 1}, []string{`"status_id":8`}},
			"SIGFPE":            {bash, "kill -FPE $$", nil, []string{`"status_id":9`}},
			"SIGABRT":           {bash, "kill -ABRT $$", nil, []string{`"status_id":10`}},
			"an exit status":    {bash, "exit 3", nil, []string{`"status_id":11`, `"exit_code":3`, encode("Exited with error status 3")}},
			"memory":            {python, "x = b'x' * (90 << 20)\nimport time; time.sleep(2)", fields{"memory_limit": 20000}, []string{`"status_id":12`}},
			"arguments":         {bash, `printf '%s|' "$@"`, fields{"command_line_arguments": `a "b c" $HOME;`, "expected_output": encode("a|b c|$HOME;|")}, []string{`"status_id":3`}},
			"merged streams":    {bash, "echo a >&2", fields{"redirect_stderr_to_stdout": true}, []string{`"stdout":"` + encode("a\n"), `"stderr":null`}},
			"runs are apart":    {bash, "test ! -e mark && touch mark", fields{"number_of_runs": 3}, []string{`"status_id":3`}},
			"additional files":  {python, "import lib.two", fields{"additional_files": zipOf("lib/", "", "lib/two.py", "print(2)", "script.py", "lost"), "expected_output": encode("2")}, []string{`"status_id":3`}},
			"Java's other file": {java, "class Main { public static void main(String[] a) { System.out.print(Two.n); } }", fields{"additional_files": zipOf("Two.java", "class Two { static int n = 2; }"), "expected_output": encode("2")}, []string{`"status_id":3`}},
			"a project":         {project, "", fields{"additional_files": zipOf("compile", "echo made > out", "run.sh", "cat out"), "expected_output": encode("made")}, []string{`"status_id":3`}},
			"no run script":     {project, "", fields{"additional_files": zipOf("other", "")}, []string{`"status_id":13`}},
			"an executable":     {executable, string(binary), fields{"command_line_arguments": "hi", "expected_output": encode("hi")}, []string{`"status_id":3`}},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				sent := fields{"language_id": row.id, "source_code": encode(row.source)}
				for name, value := range row.more {
					sent[name] = value
				}
				want(t, editor.Post("/submissions?wait=true&base64_encoded=true&fields=*", sent), http.StatusCreated, row.want...)
			})
		}
	})

	t.Run("a bad field is named", func(t *testing.T) {
		for _, row := range []struct {
			name  string
			value any
			fault string
		}{
			{"language_id", nil, "can't be blank"}, {"language_id", 150000, "language with id 150000 doesn't exist"},
			{"source_code", " ", "can't be blank"}, {"source_code", []int{1}, "must be a string"},
			{"cpu_time_limit", 16, "must be less than or equal to 15"}, {"number_of_runs", 0, "must be greater than or equal to 1"},
			{"memory_limit", "NaN", "is not a number"}, {"enable_network", true, "enabling network is not allowed"},
			{"compiler_options", "-O2", "setting compiler options is only"}, {"command_line_arguments", `"a`, "ends inside a quotation"},
			{"callback_url", "file:///x", "must be an http"}, {"additional_files", "!", "is not base64"},
			{"additional_files", encode("text"), "it is not a whole zip"}, {"additional_files", zipOf("../x", ""), `\"../x\" leads outside`},
			{"additional_files", zipOf("script.sh/x", ""), `\"script.sh\" is both`},
			{"additional_files", zipOf("x", strings.Repeat("0", 11<<20)), "the archive may hold"},
		} {
			sent := fields{"language_id": bash, "source_code": "true"}
			sent[row.name] = row.value
			want(t, editor.Post("/submissions", sent), http.StatusUnprocessableEntity, fmt.Sprintf(`{"%s":["%s`, row.name, row.fault))
		}
		want(t, editor.Post("/submissions", "{"), http.StatusBadRequest, `{"error":"Malformed JSON`)
		want(t, editor.Post("/submissions?fields=stdout,colour", hello), http.StatusBadRequest, `invalid fields: [colour]`)
	})

	t.Run("a form is read, and bytes that are not text need base64", func(t *testing.T) {
		got := editor.Post("/submissions/?wait=true", url.Values{"language_id": {"46"}, "source_code": {`printf '\xff'`}})
		want(t, got, http.StatusCreated, "cannot be converted to UTF-8")
		address := "/submissions/" + tokenOf(t, got)
		want(t, editor.Get(address), http.StatusBadRequest, "cannot be converted to UTF-8")
		want(t, editor.Get(address+"?base64_encoded=true&fields=stdout"), http.StatusOK, `{"stdout":"/w=="}`)
	})

	t.Run("a batch keeps its order round a bad entry", func(t *testing.T) {
		judge := s.Operator()
		got := judge.Post("/submissions/batch", fields{"submissions": []fields{hello, {"language_id": 1, "source_code": "x"}, {"language_id": 43, "source_code": "text"}}})
		want(t, got, http.StatusCreated, `"},{"language_id":["`)
		var made []struct{ Token string }
		_ = json.Unmarshal([]byte(got.Body), &made)
		sandboxtest.Eventually(t, "both have run", func() bool {
			got = judge.Get("/submissions/batch?fields=stdout,status_id&tokens=" + made[0].Token + ",none," + made[2].Token)
			return !strings.Contains(got.Body, `"status_id":1,`) && !strings.Contains(got.Body, `"status_id":2,`)
		})
		want(t, got, http.StatusOK, `"stdout":"hello\n"},null,{"status_id":3,"stdout":"text"}`)
		want(t, editor.Post("/submissions/batch", fields{"submissions": []fields{{}}}), http.StatusUnprocessableEntity)
		want(t, editor.Post("/submissions/batch", fields{"submissions": make([]fields, 21)}), http.StatusBadRequest, "less than or equal to 20")
		want(t, editor.Get("/submissions/batch"), http.StatusBadRequest, "at least one")
	})

	t.Run("a submission is its owner's, and an editor's key lists none", func(t *testing.T) {
		token := tokenOf(t, editor.Post("/submissions?wait=true", hello))
		address := "/submissions/" + token
		want(t, s.Operator().Get(address), http.StatusNotFound, `{"error":"You have no submission`)
		want(t, teacher.Get(address), http.StatusUnauthorized, `{"error":"Send a Sparkler API key: in the header X-Auth-Token`)
		want(t, editor.Get("/submissions/unknown"), http.StatusNotFound, `{"error":"You have no submission`)
		want(t, teacher.Get("/submissions/1"), http.StatusNotFound, "<!doctype html>")
		want(t, editor.Get("/submissions"), http.StatusForbidden)
		want(t, editor.Do(http.MethodDelete, address, nil), http.StatusForbidden)
		want(t, full.Get("/submissions?per_page=1&fields=token"), http.StatusOK, `"submissions":[{"token":"`+token+`"}]`, `"next_page":2`)
		want(t, full.Get("/submissions?page=9223372036854775807"), http.StatusOK, `"submissions":[]`)
		want(t, editor.Do(http.MethodDelete, address+"?X-Auth-User="+full.Token, nil), http.StatusOK, encode("hello\n"))
		want(t, editor.Get(address), http.StatusNotFound)
	})

	t.Run("another site's page calls with a key in the address", func(t *testing.T) {
		page := s.Stranger()
		page.Header.Set("Origin", "https://editor.test")
		page.Header.Set("Access-Control-Request-Headers", "content-type")
		page.Header.Set("X-Auth-Token", "built in for another server")
		base := "/key/" + narrow.Token
		for _, got := range []webtest.Response{page.Do(http.MethodOptions, base+"/submissions/x", nil), page.Get(base + "//languages"), page.Get("/languages")} {
			if got.Header.Get("Access-Control-Allow-Origin") != "*" {
				t.Errorf("got %d %v, want any origin allowed", got.Status, got.Header)
			}
		}
		want(t, page.Get(base+"/languages/113"), http.StatusOK, `"source_file":"script.py"`)
		want(t, page.Get("/languages"), http.StatusUnauthorized, "does not know that API key")
		want(t, full.Get(base+"/api/languages"), http.StatusNotFound)
	})

	t.Run("a callback is tried again, and reaches only what the operator trusts", func(t *testing.T) {
		calls := make(chan string, 3)
		var tries atomic.Int32
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if tries.Add(1) == 1 {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			calls <- r.Method + " " + string(body)
		}))
		defer receiver.Close()
		sent := fields{"language_id": bash, "source_code": "echo hello", "callback_url": receiver.URL}
		logged := new(log)
		s.Log = slog.New(slog.NewTextHandler(logged, &slog.HandlerOptions{Level: slog.LevelDebug}))
		s.Restart()
		editor.Post("/submissions", sent)
		sandboxtest.Eventually(t, "the callback is refused", func() bool { return strings.Contains(logged.String(), "callback was not delivered") })
		if tries.Load() != 0 {
			t.Fatal("a callback reached loopback, which the operator has not trusted")
		}
		s.Guard.Trusted = []netip.AddrPort{netip.MustParseAddrPort(receiver.Listener.Addr().String())}
		s.Restart()
		token := tokenOf(t, s.Stranger().Post("/key/"+narrow.Token+"/submissions", sent))
		if got := <-calls; !strings.HasPrefix(got, "PUT ") || !strings.Contains(got, token) || !strings.Contains(got, encode("hello\n")) {
			t.Errorf("got %s, want a PUT of the result in base64", got)
		}
		if text := logged.String(); strings.Contains(text, narrow.Token) {
			t.Errorf("the key is in the log: %s", text)
		}
	})

	t.Run("an allowed address needs no key, unless an unlisted site's page calls from it", func(t *testing.T) {
		s.Judge0Keyless = door.Keyless{Addresses: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, Origins: []string{"https://editor.test"}}
		s.Restart()
		for _, row := range []struct {
			header, value string
			status        int
		}{
			{"Accept", "*/*", 201}, {"X-Auth-Token", "another server's", 201}, {"Origin", "https://editor.test", 201},
			{"Origin", "https://elsewhere.test", 403}, {"X-Forwarded-For", "192.0.2.1", 401},
		} {
			caller := s.Stranger()
			caller.Header.Set(row.header, row.value)
			want(t, caller.Post("/submissions?wait=true", hello), row.status)
		}
		want(t, s.Stranger().Get("/submissions"), http.StatusUnauthorized)
		want(t, s.Stranger().Get("/api/v2/runtimes"), http.StatusUnauthorized)
	})
}
