package sandbox_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
)

func TestJobsEndAsTheirProgramsDo(t *testing.T) {
	b := newBox(t)
	must(t, b.WriteFile(t.Context(), "sub/near.py", []byte("word = 'near'")))
	must(t, b.WriteFile(t.Context(), "sub/near.js", []byte("exports.word = 'near'")))
	for _, c := range []struct {
		job            sandbox.Job
		code           int
		stdout, stderr string
	}{
		{python("x = 41\nprint('a', end='')"), 0, "a", ""},
		{python("import os, subprocess\nprint(x + 1, os.getcwd())\nsubprocess.run('echo child >&2', shell=True);"), 0, "42 /workspace\n", "child\n"},
		{python("def f(): 1 / 0\nf()"), 1, "", "line 1, in f"},
		{python("if"), 1, "", "SyntaxError"},
		{python("import sys; sys.exit(3)"), 3, "", ""},
		{python("input()"), 1, "", "EOFError"},
		{python("import asyncio; await asyncio.sleep(0); print(x)"), 0, "41\n", ""},
		{python("if os.fork() == 0: print('child')\nelse: os.wait(); print('parent')"), 0, "child\nparent\n", ""},
		{python("import sys; sys.stdout.buffer.write(b'\\xc3'); sys.stdout.buffer.write(b'\\xa9');"), 0, "é", ""},
		{sandbox.Job{Code: "import near; print(near.word, os.environ['ONCE'])", Dir: "sub", Env: map[string]string{"ONCE": "a b"}}, 0, "near a b\n", ""},
		{python("!echo {x} >&2"), 0, "41\n", ""},
		{python("%%capture got\n!echo kept"), 0, "", ""},
		{python("%%bash\necho out; echo err >&2; exit 3"), 1, "out\n", "err\nTraceback"},
		{python("print(os.getenv('ONCE'))"), 0, "None\n", ""},
		{sandbox.Job{Code: "1", Dir: "/nowhere"}, 1, "", "/nowhere"},
		{sandbox.Job{Code: "import near; print(near.word); x", Dir: "sub", Fresh: true}, 1, "near\n", "line 1, in <module>"},
		{sandbox.Job{Code: "print(input()[::-1])", Stdin: "abc"}, 0, "cba\n", ""},
		{sandbox.Job{Code: "console.log(require('./near').word)", Language: "node", Dir: "sub"}, 0, "near\n", ""},
		{sandbox.Job{Code: "import {word} from './near.js'; console.log(word)", Language: "js", Dir: "sub"}, 0, "near\n", ""},
		{sandbox.Job{Code: "#" + strings.Repeat("x", 200_000) + "\necho long", Language: "sh"}, 0, "long\n", ""},
		{sandbox.Job{Code: "int puts(const char *); int main() { puts(\"c\"); return 4; }", Language: "C"}, 4, "c\n", ""},
		{sandbox.Job{Code: "int main( {", Language: "c"}, 1, "", "error"},
		{shell("pwd; python -c 'print(1)'; ls; echo $SANDBOX_ID >&2; exit 7"), 7, "/workspace\n1\nsub\n", b.ID},
		{sandbox.Job{Args: []string{"echo", "$HOME; *"}}, 0, "$HOME; *\n", ""},
		{sandbox.Job{Args: []string{"no-such-program"}}, 127, "", "not found"},
	} {
		got := b.run(c.job)
		if got.ExitCode != c.code || got.Stdout != c.stdout || !strings.Contains(got.Stderr, c.stderr) || c.stderr == "" && got.Stderr != "" ||
			(got.Status == sandbox.Completed) != (c.code == 0) || got.Lingers {
			t.Errorf("%.80s%q: got %+v, want the status %d, %q and %q", c.job.Code, c.job.Args, got, c.code, c.stdout, c.stderr)
		}
	}
	must(t, b.WriteFile(t.Context(), "sub/near.py", []byte("word = 'edited'")))
	b.prints(sandbox.Job{Code: "import near; print(near.word)", Dir: "sub"}, "edited\n")

	for name, job := range map[string]sandbox.Job{
		"language": {Language: "cobol"}, "time": {Timeout: -1}, "variable": {Env: map[string]string{"A=B": ""}}, "zero": shell("\x00"),
	} {
		_, err := b.Start(job)
		wantCode(t, "a bad "+name, err, classroom.Invalid)
	}
}

func TestAKernelKeepsItsVariablesUnlessItHasToDie(t *testing.T) {
	t.Parallel()
	b := create(t, start(t, sandbox.Config{}), sandbox.Options{Memory: 64 * vmm.MB})
	b.run(python("import os, signal, time; kept = 1"))
	got := b.run(sandbox.Job{Code: "print('so far'); time.sleep(60)", Timeout: 500 * time.Millisecond})
	if got.Status != sandbox.TimedOut || got.Stdout != "so far\n" || got.ExitCode != 124 {
		t.Errorf("got %+v, want a time-out with the output so far", got)
	}
	busy := b.begin(python("!echo on; sleep 60"), "on")
	if got := b.run(sandbox.Job{Code: "kept = 2", Timeout: time.Millisecond}); got.Status != sandbox.TimedOut || !strings.Contains(got.Message, "never began") {
		t.Errorf("got %+v, want a time-out in the line for the kernel", got)
	}
	if busy.Kill(); b.wait(busy).Status != sandbox.Killed {
		t.Errorf("got %+v, want it killed", busy.Result())
	}
	// This one is stopped while the kernel is still reading it.
	b.run(sandbox.Job{Code: "time.sleep(60)\n#" + strings.Repeat("é", 1<<18), Timeout: time.Millisecond})
	b.prints(python("print(kept)"), "1\n")

	deaf := b.begin(python("signal.signal(signal.SIGINT, signal.SIG_IGN); print('on'); time.sleep(60)"), "on")
	deaf.Kill()
	for want, got := range map[string]sandbox.Result{
		"was killed": b.wait(deaf), "memory limit of 64 MB": b.run(python("kept = bytearray(200 << 20)")), "": b.run(python("import os; os._exit(5)")),
	} {
		if !strings.Contains(got.Message, want) || !strings.Contains(got.Message, "variables are gone") || got.ExitCode == 0 {
			t.Errorf("got %+v, want %q and word of the lost variables", got, want)
		}
	}
	b.prints(python("print('kept' in dir())"), "False\n")
}

func TestValuesAreShownInEveryFormThatTheyHave(t *testing.T) {
	b := newBox(t)
	got := b.run(python("from IPython.display import HTML, SVG\ndisplay(HTML('<b>é</b>' * 2000), SVG('<svg/>'))\n{'a': [1, None]}"))
	if o := got.Outputs; len(o) != 3 || o[0].HTML != strings.Repeat("<b>é</b>", 2000) || o[1].SVG != "<svg/>" || o[1].IsResult ||
		!o[2].IsResult || o[2].Text != "{'a': [1, None]}" || string(o[2].JSON) != `{"a": [1, null]}` || got.Stdout != "" {
		t.Errorf("got %.300v, want HTML, SVG and a result", got)
	}
	if o := b.run(python("from IPython.display import Image; Image(b'.PNG')")).Outputs; len(o) != 1 || o[0].PNG == "" || o[0].Text != "<Image>" {
		t.Errorf("got %v, want a picture", o)
	}
	got = b.run(python("import pandas, matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show()\npandas.DataFrame({'n': range(2000)})"))
	if got.Raised == "ModuleNotFoundError" {
		t.Skip("SKIPPED: pandas or matplotlib is not installed")
	}
	var frame struct {
		Columns []string
		Data    [][]int
		Rows    int
	}
	if o := got.Outputs; len(o) != 2 || !strings.HasPrefix(o[0].PNG, "iVBORw0KGgo") || !strings.Contains(o[1].HTML, "<table") ||
		json.Unmarshal(o[1].Frame, &frame) != nil || frame.Columns[0] != "n" || len(frame.Data) != 1000 || frame.Rows != 2000 {
		t.Errorf("got %.300v, want a PNG and a data frame", got)
	}
}

func TestWhatACommandLeavesRunningServesLaterOnes(t *testing.T) {
	b := newBox(t)
	const server = `import socket; s = socket.create_server(("127.0.0.1", 8000)); open("ready", "w").close()
while True: c = s.accept()[0]; c.send(b"hi\n"); c.close()`
	left, err := b.Start(sandbox.Job{Args: sandbox.Shell(`mkfifo ready; python3 -c "$S" & cat ready; echo begun; exit 3`), Env: map[string]string{"S": server}})
	must(t, err)
	if got := b.wait(left); got.Stdout != "begun\n" || got.ExitCode != 3 || !got.Lingers {
		t.Fatalf("got %+v, want the command's own end", got)
	}
	b.prints(shell("cat </dev/tcp/127.0.0.1/8000"), "hi\n")
	left.Kill()
	b.prints(shell("while cat </dev/tcp/127.0.0.1/8000; do sleep 0.02; done &>/dev/null; echo closed"), "closed\n")
}

func TestASandboxRunsOnlySoMuchAtOnceAndForgetsOldWork(t *testing.T) {
	b := newBox(t)
	first := b.begin(python("import time; print('on'); time.sleep(60)"), "on")
	var waiting []*sandbox.Execution
	for range 31 {
		e, err := b.Start(python("pass"))
		must(t, err)
		waiting = append(waiting, e)
	}
	_, err := b.Start(python("pass"))
	wantCode(t, "the 33rd execution", err, sandbox.OverQuota)
	first.Kill()
	for _, e := range waiting {
		if got := b.wait(e); got.Status != sandbox.Completed {
			t.Fatalf("got %+v, want each to have its turn", got)
		}
	}
	for range 80 {
		b.run(python("pass"))
	}
	_, err = b.Execution(first.ID)
	if wantCode(t, "the oldest execution", err, sandbox.UnknownExecution); len(b.Executions()) != 100 {
		t.Errorf("got %d executions, want the latest 100", len(b.Executions()))
	}
}

func TestANotebookRunsWithItsParametersInAKernelOfItsOwn(t *testing.T) {
	b := newBox(t)
	b.run(python("outer = 1"))
	text := `{"nbformat": 4, "cells": [
		{"cell_type": "markdown", "source": "# Title"},
		{"cell_type": "code", "metadata": {"tags": ["parameters"]}, "source": "n, words = 1, None"},
		{"cell_type": "code", "source": ["print(words)\n", "n * 2"]},
		{"cell_type": "code", "source": "outer"},
		{"cell_type": "code", "source": "print('after')"}]}`
	parameters := map[string]json.RawMessage{"n": []byte("12345678901234567890"), "words": []byte(`[true, null, {"k": "a\"\n😀"}]`)}
	for _, keepGoing := range []bool{false, true} {
		got, err := b.RunNotebook(t.Context(), sandbox.Notebook{Text: text, Parameters: parameters, KeepGoing: keepGoing})
		must(t, err)
		var file struct {
			Cells []struct {
				Outputs []struct {
					Text  []string
					Data  map[string]string
					Ename string
				}
			}
		}
		must(t, json.Unmarshal(got.File, &file))
		if cells := file.Cells; got.FailedCell != 5 || !strings.Contains(got.Message, "'outer' is not defined") || len(cells) != 6 ||
			strings.Join(cells[3].Outputs[0].Text, "") != `[True, None, {'k': 'a"\n😀'}]`+"\n" || cells[3].Outputs[1].Data["text/plain"] != "24691357802469135780" ||
			cells[4].Outputs[1].Ename != "NameError" || (len(cells[5].Outputs) > 0) != keepGoing {
			t.Errorf("going on %v: got cell %d, %q and %s", keepGoing, got.FailedCell, got.Message, got.File)
		}
	}
	for name, n := range map[string]sandbox.Notebook{"no JSON": {Text: "{"}, "code as a name": {Text: text, Parameters: map[string]json.RawMessage{"a;b": []byte("1")}}} {
		_, err := b.RunNotebook(t.Context(), n)
		wantCode(t, name, err, classroom.Invalid)
	}
}
