package jobe_test

import (
	"encoding/json"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"sparkler/classroom/account"
	"sparkler/web/webtest"
)

const api = "/jobe/index.php/restapi/"

type message = webtest.Message

func withKey(s *webtest.Server, token string) *webtest.Client {
	c := s.Stranger()
	c.Header.Set("X-API-KEY", token)
	return c
}

// spec names the source as CodeRunner does, and like it sends no parameters as an array.
func spec(language, source string, parameters message) message {
	run := message{"language_id": language, "sourcecode": source, "input": "", "file_list": []any{}, "parameters": []any{}, "jobeserver": "ignored"}
	if language != "java" {
		run["sourcefilename"] = "__tester__." + language
	}
	if parameters != nil {
		run["parameters"] = parameters
	}
	return run
}

func with(run message, name string, value any) message {
	run[name] = value
	return run
}

type result struct {
	Outcome                 int
	Cmpinfo, Stdout, Stderr string
}

const forks = `#include <stdio.h>
#include <unistd.h>
int main(void) {
	int made = 0;
	for (pid_t child; made < 200 && (child = fork()) >= 0; made++) if (child == 0) pause();
	usleep(100000);
	printf("%s", made >= 3 && made < 100 ? "refused" : "unbounded");
}`

func TestRunsEndAsJobesDo(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	site := withKey(s, s.Operator().Token)
	// The stderr and the compiler's output need only hold the wanted text.
	for name, c := range map[string]struct {
		run  message
		want result
	}{
		"input":               {with(spec("python3", "print(input()[::-1])", nil), "input", "été!\n"), result{15, "", "!été\n", ""}},
		"exit status ignored": {spec("python3", "raise SystemExit(3)", nil), result{Outcome: 15}},
		"any stderr":          {spec("python3", "import sys; sys.stderr.write('x')", nil), result{12, "", "", "x"}},
		"traceback":           {spec("python3", "1/0", nil), result{12, "", "", `File "__tester__.python3"`}},
		"syntax":              {spec("python3", "print(", nil), result{11, "SyntaxError", "", ""}},
		"shell text":          {spec("python3", "import sys; print(sys.argv[1:])", message{"runargs": []any{`a "b c"`, 4}}), result{15, "", "['a', 'b c', '4']\n", ""}},
		"time":                {spec("python3", "import os\nos.write(2, b'x')\nwhile 1: pass", message{"cputime": "0.2"}), result{Outcome: 13}},
		"cut silently":        {spec("python3", "print('x' * 5000)", message{"streamsize": 0.001}), result{15, "", strings.Repeat("x", 1024), ""}},
		"not UTF-8":           {spec("python3", `import os; os.write(1, b'a\1\xe9\n')`, nil), result{15, "", `a\x01\xe9` + "\n", ""}},
		"address space":       {spec("python3", "bytearray(300 << 20)", message{"memorylimit": 200}), result{12, "", "", "MemoryError"}},
		"file size":           {spec("python3", "open('f', 'wb', 0).writelines([bytes(1 << 20)] * 3)", message{"disklimit": 1}), result{12, "", "", "File too large"}},
		"another toolchain": {spec("python3", `import subprocess as s
open('a.c', 'w').write('int main(void) { return 7; }')
s.run(['gcc', 'a.c'])
print(s.call('./a.out'), s.call('for tool in java javac node; do command -v $tool >/dev/null || exit 1; done', shell=True))`, message{"memorylimit": 500000}), result{15, "", "7 0\n", ""}},
		"a warning is an error": {spec("c", "int main(void) { int unused; }", nil), result{11, "unused", "", ""}},
		"signal":                {spec("c", "int main(void) { int unused; return *(volatile int *)0; }", message{"compileargs": []any{}}), result{12, "", "", "segmentation fault"}},
		"fork fails":            {spec("c", forks, message{"numprocs": 5, "compileargs": []any{"-w"}}), result{15, "", "refused", ""}},
		"cpp":                   {spec("cpp", "#include <cstdio>\nint main() { std::printf(\"%d\", N); }", message{"compileargs": []any{"-DN=4"}, "linkargs": []any{"-lm"}}), result{15, "", "4", ""}},
		"nodejs":                {spec("nodejs", "console.log(process.execArgv[0]); missing", message{"memorylimit": 1000}), result{12, "", "--use_strict\n", "ReferenceError"}},
		"java by its class":     {spec("java", `public class Shown { public static void main(String[] a) { System.out.print("é"); throw new Error(); } }`, message{"memorylimit": 2000}), result{12, "", "é", "\n        at Shown.main"}},
	} {
		var got result
		site.Post(api+"runs", message{"run_spec": c.run}).Decode(&got)
		holds := func(got, want string) bool { return strings.Contains(got, want) && (got == "") == (want == "") }
		if got.Outcome != c.want.Outcome || got.Stdout != c.want.Stdout || !holds(got.Stderr, c.want.Stderr) || !holds(got.Cmpinfo, c.want.Cmpinfo) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestCallersFilesAndRefusals(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	admin := s.Admin("Teacher")
	site, other := withKey(s, s.Key(admin.Person, account.ScopeRun).Token), withKey(s, s.Operator().Token)
	expect := func(got webtest.Response, status int, part string) {
		t.Helper()
		var text string
		if got.Status != status || !strings.Contains(got.Body, part) || status >= 400 && part != "" && json.Unmarshal([]byte(got.Body), &text) != nil {
			t.Errorf("got %d %.300s, want %d with %q, and an error as a bare string", got.Status, got.Body, status, part)
		}
	}
	expect(site.Get(api+"languages"), http.StatusOK, `["python3","3.`)
	expect(admin.Get(api+"languages"), http.StatusForbidden, "X-API-KEY")
	expect(withKey(s, "unknown").Get(api+"languages"), http.StatusForbidden, "does not know")
	expect(withKey(s, s.Key(admin.Person, account.ScopeRead).Token).Get(api+"languages"), http.StatusForbidden, "scope")

	// CodeRunner sends its files only once it has been told that one is missing.
	const file = api + "files/abcdef12"
	reading := message{"run_spec": with(spec("python3", "print(open('a b.txt').read())", nil), "file_list", [][]string{{"abcdef12", "a b.txt"}})}
	expect(site.Post(api+"runs", reading), http.StatusNotFound, "abcdef12")
	expect(site.Do(http.MethodPut, file, message{"file_contents": "bWluZQ=="}), http.StatusNoContent, "")
	expect(other.Do(http.MethodHead, file, nil), http.StatusNotFound, "")
	expect(other.Do(http.MethodPut, file, message{"file_contents": ""}), http.StatusNoContent, "")
	expect(site.Do(http.MethodHead, file, nil), http.StatusNoContent, "")
	expect(site.Post(api+"runs/", reading), http.StatusOK, `"stdout":"mine\n"`)
	expect(site.Do(http.MethodPut, file, message{"file_contents": "!"}), http.StatusBadRequest, "base64")
	expect(site.Do(http.MethodPut, api+"files/short", message{"file_contents": ""}), http.StatusBadRequest, "8 to 128")

	for want, run := range map[string]any{
		"run_spec":          nil,
		"sourcecode":        message{"language_id": "c"},
		"does not run":      spec("octave", "", nil),
		"allows 120":        spec("c", "", message{"cputime": 121}),
		"cannot name":       with(spec("c", "", nil), "sourcefilename", "../up.c"),
		"as an option":      with(spec("c", "", nil), "sourcefilename", "-o"),
		"id and its name":   with(spec("c", "", nil), "file_list", [][]string{{"abcdef12"}}),
		"no folder":         with(spec("c", "", nil), "file_list", [][]string{{"abcdef12", "/tmp/x"}}),
		"no zero byte":      spec("c", "", message{"runargs": []any{"\x00"}}),
		"must be an object": with(spec("c", "", nil), "parameters", 3),
	} {
		expect(site.Post(api+"runs", message{"run_spec": run}), http.StatusBadRequest, want)
	}

	s.JobeAllowed = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	s.Restart()
	keyless := withKey(s, "the key that CodeRunner came with")
	expect(keyless.Get(api+"languages"), http.StatusOK, "python3")
	keyless.Header.Set("X-Forwarded-For", "127.0.0.1")
	expect(keyless.Get(api+"languages"), http.StatusForbidden, "does not know")
	s.Proxies = s.JobeAllowed
	s.Restart()
	expect(keyless.Get(api+"languages"), http.StatusOK, "python3")
	keyless.Header.Set("X-Forwarded-For", "192.0.2.1")
	expect(keyless.Get(api+"languages"), http.StatusForbidden, "does not know")
}
