package grader_test

import (
	"io"
	"strings"
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/grader/gradertest"
)

func openREPL(t *testing.T, g *grader.Grader, language string) *grader.REPL {
	t.Helper()
	gradertest.Need(t, g, language)
	repl := must(g.StartREPL(t.Context(), "ada", t.Name(), language))(t)
	t.Cleanup(repl.Close)
	return repl
}

func enter(t *testing.T, repl *grader.REPL, code string) grader.Entry {
	t.Helper()
	return must(repl.Execute(t.Context(), code, nil, nil))(t)
}

// during enters code, and calls act once it has printed cue.
func during(t *testing.T, repl *grader.REPL, code, cue string, act func()) grader.Entry {
	t.Helper()
	var entry grader.Entry
	var err error
	out, done := &screen{}, make(chan struct{})
	go func() {
		defer close(done)
		entry, err = repl.Execute(t.Context(), code, out, nil)
	}()
	out.await(t, cue)
	act()
	<-done
	return must(entry, err)(t)
}

func printed(stdout string) grader.Entry { return grader.Entry{Stdout: stdout, Success: true} }

func TestREPLKeepsVariablesAndPrintsValues(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for language, entries := range map[string][]struct{ code, stdout, stderr string }{
		"python": {
			{"x = 20", "", ""},
			{"def f(n):\n    m = n + 1\n\n    return m\nprint('é', end='')\nf(x)", "é21\n", ""},
			{"_ * 2, __name__", "(42, '__main__')\n", ""},
			{"raise ValueError('no')", "", "Traceback (most recent call last):\n  File \"<entry 4>\", line 1, in <module>\n    raise ValueError('no')\nValueError: no\n"},
			{"1 +", "", "  File \"<entry 5>\", line 1\n    1 +\n       ^\nSyntaxError: invalid syntax\n"},
			{"", "", ""},
			{"str(x)", "'20'\n", ""},
		},
		"javascript": {
			{"let x = 1", "", ""},
			{"let x = 20\nfunction f(n) {\n  return n + 1\n}\nf(x)", "21\n", ""},
			{"const y = await new Promise(done => setTimeout(done, 5, 'é')); y", "'é'\n", ""},
			{"throw new Error('no')", "", "Uncaught Error: no\n    at entry4:1:7\n"},
			{"1 +", "", "Uncaught SyntaxError: Unexpected end of input\n"},
			{"{x, y}", "{ x: 20, y: 'é' }\n", ""},
			{"(await import('node:path')).sep + require('path').sep", "'//'\n", ""},
		},
	} {
		t.Run(language, func(t *testing.T) {
			repl := openREPL(t, g, language)
			for _, e := range entries {
				equal(t, e.code, enter(t, repl, e.code), grader.Entry{Stdout: e.stdout, Stderr: e.stderr, Success: e.stderr == ""})
			}
			repl.Reset()
			if e := enter(t, repl, "x"); e.Success || e.VariablesLost {
				t.Errorf("after Reset: got %+v, want x unknown and no surprise", e)
			}
		})
	}
}

func TestREPLTakesInputAndSurvivesAnInterrupt(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for language, c := range map[string]struct{ ask, spin, wait string }{
		"python": {"x = input('Name? ')", "print('go')\nwhile True: pass", "input('go')"},
		"javascript": {
			"x = await require('readline/promises').createInterface({input: process.stdin, output: process.stdout}).question('Name? '); undefined",
			// Node mishandles a signal in the instant in which an entry begins to await, so the cue comes after that.
			"console.log('go'); while (true);", "setTimeout(console.log, 0, 'go'); await new Promise(() => {})",
		},
	} {
		t.Run(language, func(t *testing.T) {
			repl := openREPL(t, g, language)
			e := during(t, repl, c.ask, "Name? ", func() { must(io.WriteString(repl, "Zoë\nunread\nunfinished"))(t) })
			equal(t, "entry", e, printed("Name? "))
			for _, code := range []string{c.spin, c.wait} {
				e = during(t, repl, code, "go", repl.Interrupt)
				contains(t, "stderr", e.Stderr, "Interrupt")
				equal(t, "after "+code, enter(t, repl, "x"), printed("'Zoë'\n"))
			}
		})
	}
}

func TestREPLSaysWhenVariablesAreLost(t *testing.T) {
	t.Parallel()
	config := gradertest.Config(t)
	config.Limits.Output, config.Limits.CPU = 10<<10, time.Second
	g := grader.New(config)
	for language, c := range map[string]struct{ loud, flood, spin, exit string }{
		"python":     {"print('x' * 7000)", "while True: print(1)", "while True: pass", "exit(3)"},
		"javascript": {"console.log('x'.repeat(7000))", "for (;;) console.log(1)", "for (;;);", "process.exit(3)"},
	} {
		t.Run(language, func(t *testing.T) {
			repl := openREPL(t, g, language)
			for range 3 {
				equal(t, "success under renewed limits", enter(t, repl, c.loud).Success, true)
			}
			for code, why := range map[string]string{c.flood: "output limit", c.spin: "time limit", c.exit: "code 3"} {
				e := enter(t, repl, code)
				if e.Success || !e.VariablesLost || !strings.Contains(e.Stderr, why) || !strings.Contains(e.Stderr, "variables were lost") {
					t.Errorf("%s: got %+v, want the variables lost to %q", code, e, why)
				}
				equal(t, "next entry", enter(t, repl, "1 + 1"), printed("2\n"))
			}
			config.Sessions.End(t.Name())
			if e := enter(t, repl, "1 + 1"); !e.Success || !e.VariablesLost || e.Stdout != "2\n" {
				t.Errorf("after the session ended: got %+v, want 2 and the variables lost", e)
			}
		})
	}
}

func TestREPLSharesTheSessionWithRun(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	runToEnd(t, g, sources{"main.py": "", "json.py": "raise SystemExit", "mine.py": "n = 7"}.program())
	repl := openREPL(t, g, "python")
	equal(t, "import", enter(t, repl, "from mine import n"), printed(""))
	runToEnd(t, g, script("python", ""))
	equal(t, "after another run", enter(t, repl, "n"), printed("7\n"))
}

func TestResetStopsAnEntryThatIgnoresInterrupts(t *testing.T) {
	t.Parallel()
	repl := openREPL(t, gradertest.New(t), "python")
	e := during(t, repl, "import signal; signal.signal(2, signal.SIG_IGN); input('go')", "go", func() {
		if _, err := repl.Execute(t.Context(), "1", nil, nil); err == nil {
			t.Error("a second entry ran beside the first")
		}
		repl.Interrupt()
		repl.Reset()
	})
	equal(t, "variables lost", e.VariablesLost, true)
	equal(t, "next entry", enter(t, repl, "1"), printed("1\n"))
}

func TestASessionKeepsOnlyItsNewestREPLs(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	var repls []*grader.REPL
	for range 4 {
		r := must(g.StartREPL(t.Context(), "student", "session", "python"))(t)
		defer r.Close()
		must(r.Execute(t.Context(), "x = 1", nil, nil))(t)
		repls = append(repls, r)
	}
	equal(t, "the newest", must(repls[3].Execute(t.Context(), "x", nil, nil))(t).Stdout, "1\n")
	equal(t, "the oldest lost its variables", must(repls[0].Execute(t.Context(), "x", nil, nil))(t).VariablesLost, true)
}
