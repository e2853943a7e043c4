package console_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/web/webtest"
)

// page is a client of /ws/terminal that draws at once whatever it is sent.
type page struct {
	*webtest.Socket
	t *testing.T
	// screen is the output that no call has waited for yet, and files the latest word on files.
	screen string
	files  message
}

func open(t *testing.T, client *webtest.Client, query string) (*page, string) {
	t.Helper()
	p := &page{Socket: client.Dial("/ws/terminal?" + query), t: t}
	return p, p.Next().Text("type")
}

// program takes pairs of a name and a text.
func program(kind, language string, pairs ...string) message {
	var files []message
	for pair := range slices.Chunk(pairs, 2) {
		files = append(files, message{"name": pair[0], "content": pair[1]})
	}
	if kind == "files" {
		return message{"type": kind, "language": language, "files": files}
	}
	return message{"type": "start", "mode": kind, "language": language, "files": files, "rows": 30, "cols": 100}
}

func (p *page) next() message {
	p.t.Helper()
	m := p.Next()
	switch m.Text("type") {
	case "output":
		p.screen += m.Text("content")
		p.Send(message{"type": "shown", "end": m["end"]})
	case "files":
		p.files = m
	}
	return m
}

func (p *page) until(kind string) message {
	p.t.Helper()
	for {
		if m := p.next(); m.Text("type") == kind {
			return m
		} else if !slices.Contains([]string{"output", "files", "started"}, m.Text("type")) {
			p.t.Fatalf("got %v after %q, want the type %q", m, p.screen, kind)
		}
	}
}

// see types keys, and waits for text.
func (p *page) see(keys, text string) {
	p.t.Helper()
	defer func() {
		if p.t.Failed() {
			p.t.Logf("the screen is %q, want %q on it", p.screen, text)
		}
	}()
	p.Send(message{"type": "input", "content": keys})
	for !strings.Contains(p.screen, text) {
		p.until("output")
	}
	_, p.screen, _ = strings.Cut(p.screen, text)
}

func (p *page) run(pairs ...string) message {
	p.t.Helper()
	p.screen = ""
	p.Send(program("run", "python", pairs...))
	return p.until("complete")
}

// changes describes the latest word on files in a line.
func (p *page) changes() string {
	var parts []string
	for _, edit := range p.files["edits"].([]any) {
		e := edit.(map[string]any)
		parts = append(parts, fmt.Sprintf("%v:%v>%v", e["name"], e["before"], e["after"]))
	}
	for _, file := range p.files["listed"].([]any) {
		f := file.(map[string]any)
		parts = append(parts, fmt.Sprintf("%v(%.0f)", f["name"], f["size"]))
	}
	return strings.Join(parts, " ")
}

func TestAProgramOutlivesItsPageForTwoMinutes(t *testing.T) {
	s := webtest.Start(t)
	sam := s.Student("Sam")
	first, state := open(t, sam, "project=p&terminal=a")
	want(t, state, "idle")
	first.Send(program("run", "python", "main.py", "import os\nwhile True: print(input('? '), *os.get_terminal_size())"))
	first.see("one\r", "one 100 30\r\n")
	_ = first.Close()

	_, state = open(t, s.Student("Kim"), "project=p&terminal=a")
	want(t, state, "idle")
	second, state := open(t, sam, "project=p&terminal=a")
	want(t, state, "attached")
	second.see("", "one 100 30\r\n")
	third, _ := open(t, sam, "project=p&terminal=a")
	second.until("moved")
	third.see("two\r", "two 100 30\r\n")
	_ = third.Close()

	// Starting in another project gives back the sandbox of this one, once nothing runs there.
	other, _ := open(t, sam, "project=q&terminal=a")
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		s.DB.Clock().Advance(2 * time.Minute)
		if other.run("main.py", ""); s.Sessions.Len() == 1 {
			break
		}
		if time.Now().After(deadline) {
			t.Fatal("the program that nobody watches is still running")
		}
	}
	_, state = open(t, sam, "project=p&terminal=a")
	want(t, state, "idle")
}

func TestOutputWaitsForTheBrowser(t *testing.T) {
	sam := webtest.Start(t).Student("Sam")
	const flood = "import os\nos.set_blocking(1, False)\nimport select\nsent = 0\n" +
		"while select.select([], [1], [], 1)[1]:\n try: sent += os.write(1, b'x' * 1000)\n except OSError: pass\n" +
		"open('sent.txt', 'w').write(str(sent))"
	p, _ := open(t, sam, "project=p&terminal=a")
	p.Send(program("run", "python", "main.py", flood))
	// The program ends when it has been held up for a second, which the shell beside it sees.
	shell, _ := open(t, sam, "project=p&terminal=b")
	shell.Send(program("shell", "python", "main.py", flood))
	shell.see("until [ -s sent.txt ]; do sleep 0.1; done; echo held=$(($(cat sent.txt) < 900000))\r", "held=1")
	want(t, p.until("complete")["success"], true)
	if len(p.screen) < 128<<10 {
		t.Errorf("got %d bytes, want all that was held back", len(p.screen))
	}
}

func TestFilesThatAProgramWritesAreOfferedOrListed(t *testing.T) {
	s := webtest.Start(t)
	sam := s.Student("Sam")
	p, _ := open(t, sam, "project=p")
	p.run("main.py", `import os
os.makedirs('out/__pycache__')
for name, data in {'out/a.csv': b'1\r\n', 'old.txt': b'new', 'pic.png': b'\x89\0', 'big.txt': b'x' * 60000, 'a:b': b'', 'x.o': b'',
        '.hidden': b'', 'out/__pycache__/m.pyc': b'', 'a.out': b'\x7fELF\0', 'two\nlines': b''}.items():
    open(name, 'wb').write(data)
os.chmod('a.out', 0o755); os.remove('gone.txt'); os.symlink('/etc', 'link'); os.mkfifo('pipe')`, "old.txt", "old", "gone.txt", "g")
	want(t, p.changes(), "gone.txt:g><nil> old.txt:old>new out/a.csv:<nil>>1\n a:b(0) big.txt(60000) pic.png(2)")

	got := sam.Get("/terminal/file?project=p&name=pic.png")
	want(t, got.Body+got.Header.Get("Content-Type")+" "+got.Header.Get("Content-Disposition"), "\x89\x00application/octet-stream attachment; filename=pic.png")
	for _, name := range []string{"../tmp/x", "link", "pipe", ""} {
		want(t, sam.Get("/terminal/file?project=p&name="+name).Status, http.StatusNotFound)
	}
	want(t, s.Student("Kim").Get("/terminal/file?project=p&name=pic.png").Status, http.StatusNotFound)

	// A run starts from what is on screen, whatever the last one did.
	p.run("main.py", "print(open('old.txt').read(), open('gone.txt').read())", "old.txt", "old", "gone.txt", "g")
	want(t, p.screen, "\rold g\r\n")

	p.run("main.py", "for n in range(1500): open(f'f{n}.txt', 'w').close()", "zz.txt", "kept")
	edits := p.files["edits"].([]any)
	if len(edits) != 38 || len(p.files["listed"].([]any)) != 100 || p.files["unlisted"] == 0.0 || strings.Contains(p.changes(), "zz.txt") {
		t.Errorf("got %d edits and %v more in %.200s, want 38 new files, 100 listed and a count", len(edits), p.files["unlisted"], p.changes())
	}

	other, _ := open(t, sam, "project=q")
	other.run("main.py", "import os\nprint(os.listdir())")
	want(t, other.screen, "\r['main.py']\r\n")

	other.run("main.py", "open('large.bin', 'wb').truncate((20 << 20) + 1)")
	want(t, other.changes(), "large.bin(20971521)")
	if got := sam.Get("/terminal/file?project=q&name=large.bin"); got.Status < http.StatusBadRequest || !strings.Contains(got.Body, "20 MB") {
		t.Errorf("got %d %.300q, want the limit of a download named", got.Status, got.Body)
	}

	// Twenty such files are within 1 MB, and one more is not.
	full, _ := open(t, sam, "project=r")
	full.run("main.py", "for n in range(21): open(f'f{n}.txt', 'w').write('x' * 50000)")
	want(t, len(full.files["edits"].([]any)), 20)
	want(t, len(full.files["listed"].([]any)), 1)
}

func TestTheShellAndTheEditorShareFiles(t *testing.T) {
	p, _ := open(t, webtest.Start(t).Student("Sam"), "project=p")
	p.Send(program("shell", "python", "main.py", "print(6 * 7)", "old.py", ""))
	p.see("python main.py\r", "42\r\n")
	p.see("exec 3>log.txt; echo a >&3; echo $((1+1))\r", "2\r\n")
	for p.files == nil || p.changes() != "log.txt:<nil>>a\n" {
		p.until("files")
	}
	// The editor takes the log, which the shell still has open, and changes the rest.
	p.Send(program("files", "python", "main.py", "print(6 * 9)", "log.txt", "a\n"))
	p.see("echo b >&3; python main.py; cat log.txt; echo *\r", "54\r\na\r\nb\r\nlog.txt main.py\r\n")

	p.see("rm main.py; echo $((2+1))\r", "3\r\n")
	refusal := program("files", "python", "main.py", "print(6 * 9)", "log.txt", "a\n")
	refusal["restore"] = []string{"main.py"}
	p.Send(refusal)
	p.see("python main.py; cat log.txt; pip install requests\r", "54\r\na\r\nb\r\nPackages cannot be installed here")

	p.Send(message{"type": "resize", "rows": 11, "cols": 77})
	// Python misses an interrupt that comes just before it blocks, so this one keeps waking.
	p.see("until [ \"$(stty size)\" = '11 77' ]; do sleep 0.05; done; python -c 'import time; print(7 * 7); [time.sleep(0.01) for _ in range(9999)]'\r", "49\r\n")
	p.see("\x03", "KeyboardInterrupt")
	p.see("", "$ ")
	// Each command has the output limit to itself.
	for range 2 {
		p.see("head -c 700000 /dev/zero; echo $((2+2))\r", "4\r\n")
	}
	p.see("\x04", "exit")
	p.until("complete")
}

func TestEachREPLLoadsTheStudentsFile(t *testing.T) {
	sam := webtest.Start(t).Student("Sam")
	for _, c := range []struct{ language, main, code, prompt, entry string }{
		{"python", "main.py", "def twice(n): return 2 * n", ">>> ", "\x1b[200~def f():\r    x = 21\r\r    return twice(x)\rf()\x1b[201~\r"},
		{"javascript", "main.js", "const twice = (n) => 2 * n;", "> ", "twice(\r21)\r"},
		{"javascript", "main.js", "export const twice = (n) => 2 * n;", "> ", "twice(21)\r"},
		{"java", "Main.java", "public class Main { static int twice(int n) { return 2 * n; } }", "jshell> ", "Main.twice(\r21)\r"},
	} {
		p, _ := open(t, sam, "project="+c.language)
		start := program("repl", c.language, c.main, c.code)
		start["load"] = c.main
		p.Send(start)
		p.see("", c.prompt)
		for _, keys := range []string{c.entry, "\x10\r"} {
			if c.language == "javascript" {
				keys = c.entry // Node recalls a line at a time.
			}
			p.see(keys, "42")
			p.see("", c.prompt)
		}
		if c.language == "python" {
			p.see("import turtle; turtle.color('blu')\r", "^\r\nturtle.TurtleGraphicsError")
			p.see("turtle.forward('far')\r", "Traceback")
			for !strings.Contains(p.screen, "TypeError") {
				p.until("output")
			}
			want(t, strings.Count(p.screen, "File "), 1)
		}
		p.Send(message{"type": "cancel"})
		p.until("cancelled")
		want(t, p.changes(), "")
	}
}

func TestAGoProgramFindsItsLibraryAtEveryRun(t *testing.T) {
	p, _ := open(t, webtest.Start(t).Student("Sam"), "")
	for _, word := range []string{"first", "second"} {
		p.Send(program("run", "go", "main.go", `package main; import "os"; func main() { os.Stdout.WriteString("`+word+`") }`))
		p.see("", word)
		want(t, p.until("complete")["success"], true)
	}
}

func TestATerminalExplainsErrorsAndRefusals(t *testing.T) {
	p, _ := open(t, webtest.Start(t).Student("Sam"), "")
	last := p.run("main.py", "print('\\x1b]7770;picture\\a')\nprnt(1)")
	if places := fmt.Sprint(last["diagnostics"]); !strings.Contains(places, "file:main.py line:2") || last.Text("cause") == "" {
		t.Errorf("got %v, want line 2 and a cause", last)
	}
	load := program("repl", "python", "main.py", "")
	load["load"] = "-c"
	for cause, bad := range map[string]message{
		"unknown mode": program("dance", "python", "main.py", ""), "no REPL for C": program("repl", "c", "main.c", ""),
		"to load": load, "cobol": program("run", "cobol", "main", ""),
	} {
		p.Send(bad)
		if got := p.until("error"); !strings.Contains(got.Text("message"), cause) {
			t.Errorf("got %v, want it to name %q", got, cause)
		}
		want(t, p.until("cancelled")["failed"], true)
	}
	want(t, p.run("main.py", "")["success"], true)
}

func TestJavaAnswersOnTheREPLSocket(t *testing.T) {
	socket := repl(webtest.Start(t).Operator(), "?language=java")
	want(t, enter(socket, "int twice(int n) {\n\treturn 2 * n;\n}\nSystem.out.println(\"<é>\");\ntwice(21)")["stdout"], "<é>\n42\n")
	want(t, enter(socket, "twice(1 / 0)")["stderr"], "java.lang.ArithmeticException: / by zero\n")
	want(t, enter(socket, "int x = \"\"")["success"], false)
	socket.Send(message{"type": "execute", "code": "twice(new Scanner(System.in).nextInt())"})
	socket.Send(message{"type": "input", "content": "4\n"})
	_, result := socket.Until("result")
	want(t, result["stdout"], "8\n")
}
