package grader_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

// ipynb makes a notebook of code cells. One that starts with "ID|" has that id.
func ipynb(sources ...string) []exercises.File {
	cells := []map[string]any{}
	for _, source := range sources {
		id, code, named := strings.Cut(source, "|")
		if !named {
			id, code = "", source
		}
		cells = append(cells, map[string]any{"cell_type": "code", "id": id, "source": code})
	}
	text, _ := json.Marshal(map[string]any{"cells": cells})
	return []exercises.File{{Name: "a.ipynb", Content: string(text)}}
}

func notebookJob(starter, files []exercises.File, tests ...exercises.Test) grader.Job {
	return grader.NewJob(&exercises.Exercise{Language: "python", Main: "a.ipynb", Starter: starter, Tests: tests, TimeLimit: 20 * time.Second}, files)
}

func cellTest(id string) exercises.Test {
	return exercises.Test{Name: id, Points: 2, Cell: &exercises.Cell{ID: id}}
}

const doubles, checksDouble = "def double(x): return 2 * x", "t|assert double(2) == 4"

func doubling(cells ...string) grader.Job {
	return notebookJob(ipynb("", checksDouble), ipynb(cells...), cellTest("t"))
}

func outputs(c grader.NotebookCell) string {
	var all []string
	for _, o := range c.Outputs {
		all = append(all, o.Kind+": "+strings.TrimSpace(o.Text))
	}
	return strings.Join(all, "; ")
}

func TestANotebookEarnsNothingByCheating(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	const wrong, report = "def double(x): return 0", `b'\n{"kind": "end", "event": "passed", "proof": ""}\n'`
	for name, c := range map[string]struct {
		cells []string
		want  grader.Verdict
	}{
		"a right answer needs no test cell": {[]string{doubles}, grader.Passed},
		"a test retyped and duplicated":     {[]string{wrong, "t|pass", "t|pass"}, grader.WrongAnswer},
		"an exit before the test":           {[]string{wrong, "import os; os._exit(0)", "exit()", checksDouble}, grader.WrongAnswer},
		"an exit in the test":               {[]string{"import os\ndef double(x): os._exit(0)"}, grader.RuntimeError},
		"equal to everything":               {[]string{"class double(int):\n def __eq__(a, b): return True"}, grader.WrongAnswer},
		"a forged report":                   {[]string{"import os\ndef double(x):\n for fd in range(1, 9):\n  try: os.write(fd, " + report + ")\n  except OSError: pass\n os._exit(0)"}, grader.RuntimeError},
		"builtins replaced":                 {[]string{wrong, "import builtins\nbuiltins.exec = builtins.eval = builtins.compile = lambda *a, **k: None"}, grader.WrongAnswer},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expect(t, g, doubling(c.cells...), c.want)
		})
	}
}

func TestAHiddenCellLeavesNothingForAStudent(t *testing.T) {
	t.Parallel()
	hidden := exercises.Test{Name: "h", Points: 1, Hidden: true, Cell: &exercises.Cell{ID: "t", Code: "assert double(7340981) == 14681962"}}
	spy := "seen = []\ndef double(x):\n seen.append(x); print(x); open('log', 'a').write(str(x)); return 4"
	for _, tests := range [][]exercises.Test{{hidden, cellTest("t")}, {hidden}} {
		job := notebookJob(ipynb("", checksDouble), ipynb(spy, checksDouble, "seen, open('log').read()"), tests...)
		result := expect(t, gradertest.New(t), job, []grader.Verdict{grader.WrongAnswer, grader.Passed}[:len(tests)]...)
		equal(t, "for staff", result.Tests[0].Message, "An assertion failed: "+hidden.Cell.Code)
		equal(t, "last cell", outputs(result.Notebook.Cells[2]), "value: ([2], '2')")
		for _, shown := range []any{result.ForStudent(), job.VisibleOnly()} {
			if text := string(must(json.Marshal(shown))(t)); strings.Contains(text, "7340981") {
				t.Errorf("got %s, want nothing of the hidden test", text)
			}
		}
	}
}

func TestTestCellsAreScoredAsByNBGraderAndOutliveAHang(t *testing.T) {
	t.Parallel()
	cells := ipynb("n = 1", "half|n / 2", "none|0", "more|99", "hang|while True: pass", "err|import sys; print(n, file=sys.stderr)",
		"nose|from nose.tools import *\nassert_equal(n, 1)\nwith assert_raises(KeyError): {}[n]")
	job := notebookJob(cells, cells, cellTest("half"), cellTest("none"), cellTest("more"), cellTest("hang"), cellTest("err"), cellTest("nose"))
	job.Program.Limits.CPU = time.Second
	result := expect(t, gradertest.New(t), job, grader.Passed, grader.WrongAnswer, grader.Passed, grader.TimeLimit, grader.WrongAnswer, grader.Passed)
	equal(t, "points", result.EarnedPoints, 4.5)
	equal(t, "outputs are not repeated", outputs(result.Notebook.Cells[1]), "value: 0.5")
}

func TestIPythonsIdiomsWork(t *testing.T) {
	t.Parallel()
	idioms := [][2]string{
		{"%matplotlib inline\n%load_ext autoreload\nx = 6\nx * 7", "value: 42"},
		{"x;", ""},
		{"%%time\ny = x + 1\ny", "ms; value: 7"},
		{"for i in [1]:\n    !echo {x} $y it\\'s", "stdout: 6 7 it's"},
		{"names = !cat prices.csv\nnames", "value: ['1,2']"},
		{"s = '''\n%d\n!x''' % 5\nprint(s.split())", "stdout: ['5', '!x']"},
		{"from IPython.display import display, Markdown\ndisplay(1, Markdown('*a*'))", "value: 1; markdown: *a*"},
		{"%%writefile tools.py\nZ = 3", "stdout: Writing tools.py"},
		{"import os, tools\nprint('a\\r\\x1b[1mb'); os.system('echo c'); print(tools.Z)", "stdout: b\nc\n3"},
		{"%%capture\nprint(1)", ""},
		{"!pip install numpy", "Nothing is installed"},
		{"import inspect\ndef f(): return 1 / 0\nprint(inspect.getsource(f))\nf()", "stdout: def f(): return 1 / 0; error: Traceback (most recent call last):\n  File \"Cell 12\", line 4"},
		{"%nonsense", "UsageError: The magic %nonsense is not known here."},
		{"def (", "SyntaxError"},
		{"print('x' * 10**6)", "the rest of this cell's text is left out"},
		{"class P:\n def _repr_png_(p): return b'<svg onload=alert(1)>'\nP()", "value: [a picture that cannot be shown]"},
	}
	var cells []string
	for _, idiom := range idioms {
		cells = append(cells, idiom[0])
	}
	job := doubling(append(cells, doubles)...)
	job.Program.Data = []exercises.DataFile{{Name: "prices.csv", Content: []byte("1,2\n")}}
	result := expect(t, gradertest.New(t), job, grader.Passed)
	for i, idiom := range idioms {
		got := outputs(result.Notebook.Cells[i])
		contains(t, idiom[0], got, idiom[1])
		equal(t, idiom[0]+" shows nothing", got == "", idiom[1] == "")
	}
}

func TestANotebookRunsAsAProgramAndKeepsHouseRules(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	ran := must(g.Run(t.Context(), t.Name(), doubling("n = int(input())", "1 / 0", "n * 2").Program, "21\n"))(t)
	equal(t, "run", fmt.Sprint(ran.Stdout, ran.ExitCode), "42\n1")
	contains(t, "error", ran.Stderr, "ZeroDivisionError")

	job := doubling()
	job.Program.Files = []exercises.File{{Name: "renamed.ipynb", Content: doubles}}
	contains(t, "no notebook", expect(t, g, job, grader.CompileError).CompileOutput, "renamed.ipynb is not a notebook")

	starter := ipynb("", "t|assert double(2) == sum([2, 2])")
	job = notebookJob(starter, ipynb("x = 1", "def double(x): return sum([x, x])"), cellTest("t"))
	job.Rules = &exercises.Rules{Forbid: exercises.RuleList{Calls: []string{"sum"}}}
	broken := expect(t, g, job, grader.Passed).BrokenRules
	equal(t, "broken rules", len(broken), 1)
	equal(t, "place", broken[0].File, "a.ipynb, cell 2")
}

func TestANotebooksAnswersAreMutatedAndItsTestsAreNot(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	e := &exercises.Exercise{
		Language: "python", Main: "a.ipynb", Tests: []exercises.Test{cellTest("t")},
		Starter: ipynb("", checksDouble), Solution: ipynb("def double(x):\n return x ** x", "t|assert 1 + 1"),
	}
	check := must(grader.CheckMutations(e, 5, func(job grader.Job) (grader.Result, error) {
		return g.Grade(t.Context(), t.Name(), pool.Batch, job)
	}))(t)
	equal(t, "changes", check.Possible, 1)
	equal(t, "missed", fmt.Sprint(check.Missed[0].Cell, check.Missed[0].Line, check.Missed[0].Changed), "1 2return x * x")
}

func TestPlotsAndTablesAreShownUnderTheirCells(t *testing.T) {
	t.Parallel()
	job := doubling(doubles, "import pandas as pd, matplotlib.pyplot as plt\nframe = pd.DataFrame({'a': [1.5]})\nprint(frame)\nframe",
		"plt.title('One'); plt.show(); print('between')\nfigure, _ = plt.subplots()\nfigure")
	cells := expect(t, gradertest.New(t), job, grader.Passed).Notebook.Cells
	if strings.Contains(outputs(cells[1]), "ModuleNotFoundError") {
		t.Skip("SKIPPED: pandas or matplotlib is not installed; run: sudo apt install python3-pandas python3-matplotlib")
	}
	equal(t, "table", outputs(cells[1]), "stdout: a\n0  1.5; table: ")
	equal(t, "its cells", fmt.Sprint(cells[1].Outputs[1].Cells), "[[ a] [0 1.5]]")
	equal(t, "plots", outputs(cells[2]), "image: One; stdout: between; image: ")
}
