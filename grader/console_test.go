package grader_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
)

// screen is output that a test can wait for.
type screen struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (s *screen) await(t *testing.T, text string) {
	t.Helper()
	for deadline := time.Now().Add(vmm.Scale(2 * time.Minute)); !strings.Contains(s.String(), text); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("got %q, want %q in it", s, text)
		}
	}
}

func start(t *testing.T, g *grader.Grader, p grader.Program) (*grader.Console, *screen) {
	t.Helper()
	out := &screen{}
	return must(g.StartConsole(t.Context(), "ada", t.Name(), p, out))(t), out
}

func runToEnd(t *testing.T, g *grader.Grader, p grader.Program) (grader.Outcome, string) {
	t.Helper()
	console, out := start(t, g, p)
	return must(console.Wait())(t), out.String()
}

func TestConsoleShowsAPromptAndTakesTypedInput(t *testing.T) {
	inEach(t, map[string]string{
		"python": `print(int(input("Side? ")) ** 2)`,
		"java":   `System.out.print("Side? "); int n = new Scanner(System.in).nextInt(); System.out.println(n * n);`,
		"c":      `int n; printf("Side? "); scanf("%d", &n); printf("%d\n", n * n);`,
		"javascript": `const rl = require("readline").createInterface({input: process.stdin, output: process.stdout});
			rl.question("Side? ", n => { console.log(n * n); rl.close(); });`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		console, out := start(t, g, p)
		out.await(t, "Side? ")
		must(io.WriteString(console, "9\n"))(t)
		equal(t, "success", must(console.Wait())(t).Success, true)
		equal(t, "screen", strings.ReplaceAll(out.String(), "\r", ""), "Side? 9\n81\n")
	})
}

func TestConsoleKeepsInputTypedAheadAndEndsIt(t *testing.T) {
	inEach(t, map[string]string{"c": `int n = 0; while (getchar() != EOF) n++; printf("=%d", n);`}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		console, out := start(t, g, p)
		must(io.WriteString(console, "ab\ncd"))(t)
		console.CloseInput()
		must(console.Wait())(t)
		contains(t, "screen", out.String(), "=5")
	})
}

func TestConsoleCanBeInterruptedOrCancelled(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	loop := script("python", "print('go')\nwhile True: pass")
	console, out := start(t, g, loop)
	out.await(t, "go")
	console.Interrupt()
	equal(t, "exit code", must(console.Wait())(t).ExitCode, 130)
	contains(t, "screen", out.String(), "KeyboardInterrupt")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	out = &screen{}
	console = must(g.StartConsole(ctx, "ada", t.Name(), loop, out))(t)
	out.await(t, "go")
	must(console.Write(make([]byte, vmm.MB)))(t)
	cancel()
	if _, err := console.Wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}

func TestConsoleForgetsEarlierSourcesAndKeepsWrittenFiles(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	runToEnd(t, g, sources{"main.py": "import random; open('log', 'w').write('kept')", "random.py": "", "old.txt": ""}.program())
	p := script("python", "import os, random; print(random.randint(1, 1), open('log').read(), sorted(os.listdir()), open('/data/d').read())")
	p.Data = []exercises.DataFile{{Name: "d", Content: []byte("data")}}
	_, text := runToEnd(t, g, p)
	equal(t, "screen", text, "1 kept ['log', 'main.py'] data\n")
	_, text = runToEnd(t, g, script("python", "import os; print(os.listdir('/data'))"))
	equal(t, "another exercise's data", text, "[]\n")

	gradertest.Need(t, g, "c")
	runToEnd(t, g, script("c", `puts("stale");`))
	outcome, text := runToEnd(t, g, script("c", "oops"))
	equal(t, "verdict", outcome.Verdict, grader.CompileError)
	contains(t, "screen", text, "main.c:6")
}

func TestConsoleRecoversFromAnObstacleLeftByARun(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	runToEnd(t, g, script("python", "import os; os.mkdir('word.txt')"))
	_, text := runToEnd(t, g, sources{"main.py": "print(open('word.txt').read())", "word.txt": "hi"}.program())
	equal(t, "screen", text, "hi\n")
}

func TestTwoConsolesOfOneSessionKeepTheirOwnFiles(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	first, out := start(t, g, sources{"main.py": "input('?'); import late", "late.py": "print('first')"}.program())
	out.await(t, "?")
	_, text := runToEnd(t, g, sources{"main.py": "import late", "late.py": "print('second')"}.program())
	equal(t, "second screen", text, "second\n")
	must(io.WriteString(first, "\n"))(t)
	must(first.Wait())(t)
	equal(t, "first screen", out.String(), "?\nfirst\n")
}

func TestConsoleRecoversFromADiskThatARunFilled(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	runToEnd(t, g, script("python", "log = open('log', 'wb')\nwhile True: log.write(bytes(65536))"))
	_, text := runToEnd(t, g, script("python", "print(open('new', 'wb', 0).write(bytes(9000000)))"))
	equal(t, "screen", text, "9000000\n")
}
