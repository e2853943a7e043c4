package grader_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

func warmProgram(t *testing.T, name string) string {
	return string(must(os.ReadFile("testdata/warm/" + name + ".py"))(t))
}

func TestAWarmPythonCannotBeToldFromAColdOne(t *testing.T) {
	t.Parallel()
	const run, test, terminal = gradertest.Run, gradertest.Test, gradertest.Terminal
	const unclosed = "import os\nf = open(os.dup(1), 'w', 4096)\nf.write('never closed')\ndef cycle(): pass\n"
	gradertest.Differential(t, "python", []gradertest.Case{
		{Name: "interpreter", Code: warmProgram(t, "interpreter"), Args: []string{"a b", "", "é", "-u"}, Want: "depth"},
		{Name: "process", Code: warmProgram(t, "process"), Want: "Seccomp"},
		{Name: "threads and children", Code: warmProgram(t, "children"), Want: "late thread", Ways: test},
		{Name: "exit handlers", Code: warmProgram(t, "ending"), Want: "in a cycle", Ways: run | test},
		{Name: "unclosed file", Code: unclosed, Want: "exit 0", Ways: test},
		{Name: "file kept by a loaded module", Code: unclosed + "os.path.kept = cycle", Want: "exit 0", Ways: test},
		{Name: "unclosed file at sys.exit", Code: unclosed + "exit(4)", Want: "exit 4", Ways: test},
		{Name: "replaced output", Code: "import sys\nsys.stdout = open(1, 'w', 4096, closefd=False)\nprint('kept')", Want: "kept", Ways: test},
		{Name: "closed output", Code: "import os\nprint('a', end='')\nos.close(1)", Want: "exit 120", Ways: run},
		{Name: "a library's exit handler", Code: "import logging.handlers as h, logging as l\nl.root.addHandler(h.MemoryHandler(9, target=l.StreamHandler()))\nl.warning('held')", Want: "held", Ways: test},
		{Name: "forgotten coroutine", Code: "async def f(): pass\nx = f()", Want: "never awaited", Ways: test},
		{Name: "forgotten names", Code: "import sys\ne = sys.exit\ndel __file__\ne(5)", Want: "exit 5", Ways: test},
		{Name: "collector", Code: "gc = __import__('gc')\nx = []\nprint(gc.get_freeze_count(), globals() in gc.get_referrers(x))", Want: "True", Ways: test},
		{Name: "counted garbage", Code: "import sys, gc\nx = []\nx.append(x)\ndel x\nprint('collected', gc.collect())", Want: "collected", Ways: test, Declined: test},
		{Name: "stepping past the end", Code: "breakpoint()\nx = 1", Input: "n\nn\nn\nc\n", Want: "--Return--", Ways: test},
		{Name: "metaclass", Code: "class M(type):\n def __getattr__(c, name): print('no', name)\nclass A(metaclass=M): pass\na = A()\nA.x", Want: "no x", Ways: test},
		{Name: "replaced built-in", Code: "import builtins\nbuiltins.hasattr = print", Want: "exit 0", Ways: test},
		{Name: "suspended generator", Code: "def g():\n try: yield\n finally: print('closed')\nx = g()\nnext(x)", Want: "closed", Ways: test},
		{Name: "weak reference", Code: "import weakref, sys\nclass A: pass\na = A()\na.a = a\nsys.r = weakref.ref(a, lambda _, p=print: p('gone'))", Want: "exit 0", Ways: test},
		{Name: "traceback", Code: "import helper\ntry: helper.f()\nexcept Exception as e: raise KeyError(1) from e", Files: map[string]string{"helper.py": "def f(): 1 / 0"}, Want: `"helper.py", line 1`},
		{Name: "syntax error", Code: "print('a'\nx = = 1", Want: "SyntaxError", Ways: run | test},
		{Name: "warning and encoding", Code: "# coding: latin-1\nprint(ascii('é'), 1 is 1)", Want: "SyntaxWarning", Ways: test},
		{Name: "endless recursion", Code: "def f(): f()\nf()", Want: "Previous line repeated", Ways: test},
		{Name: "exit with a number", Code: "print('a', end='')\nraise SystemExit(259)", Want: "exit 3", Ways: run | test},
		{Name: "exit with a text", Code: "exit('why')", Want: "why", Ways: test},
		{Name: "buffering", Code: "import os, sys\nprint('a')\nprint('b', end='')\nos.write(1, b'c')\nprint('d', end='', file=sys.stderr)\nos._exit(0)", Want: "a"},
		{Name: "prompts", Code: "print('Hello,', input('Name? '))", Input: "Zoë\n", Prompt: "Name? ", Want: "Hello, Zoë"},
		{Name: "end of input", Code: "input('? ')", Want: "EOFError", Ways: run | test},
		{Name: "Ctrl-C", Code: "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, [2])\nprint('go')\nsignal.raise_signal(signal.sigwait([2]))\nsignal.pthread_sigmask(signal.SIG_SETMASK, [])", Input: "\x03", Prompt: "go\r\n", Want: "KeyboardInterrupt", Ways: terminal},
		{Name: "interrupted", Code: "import signal\nsignal.raise_signal(signal.SIGINT)", Want: "exit 130", Ways: test},
		{Name: "crash", Code: "import ctypes\nctypes.string_at(0)", Want: "segmentation fault", Ways: test},
		{Name: "memory limit", Code: "x = b'x' * (50 << 20)", Limits: vmm.Limits{Memory: 32 * vmm.MB}, Want: "memory_limit", Ways: run | test},
		{Name: "time limit", Code: "while True: pass", Limits: vmm.Limits{CPU: 50 * time.Millisecond}, Want: "time_limit", Ways: run | test},
		{Name: "larger stack", Code: "import resource\nprint(resource.getrlimit(resource.RLIMIT_STACK))", Limits: vmm.Limits{Stack: 64 * vmm.MB}, Want: "67108864", Ways: test},
		{
			Name: "files named like modules", Code: "import random, _ctypes, os\n__import__('gc')\ntry: import usercustomize\nexcept ImportError: print('none')\nprint(random.mine, _ctypes.mine, os.sep)",
			Files: map[string]string{"random.py": "mine = 1", "_ctypes.py": "mine = 2", "os.py": "1 / 0", "gc.py": "1 / 0"}, Want: "1 2 /", Ways: run | test,
		},
		{Name: "numpy", Code: "import numpy as np\n" + warmProgram(t, "library"), Want: "[0 1 2]", Ways: run},
		{Name: "numpy after other code", Code: "import sys\nprint('numpy' in sys.modules)\nexit()\nimport numpy", Want: "False", Ways: test},
		{Name: "a file that numpy would load", Code: "import numpy", Files: map[string]string{"numbers.py": "print('mine')\nexit()"}, Want: "mine", Ways: test, Declined: test},
		{Name: "own numpy", Code: "import numpy", Files: map[string]string{"numpy.py": "print('mine')"}, Want: "mine", Ways: test},
		{Name: "plot", Code: "import pandas as pd\nimport matplotlib.pyplot as plt\nimport numpy as np\n" + warmProgram(t, "library") + warmProgram(t, "plot"), Want: `"kind":"image"`, Ways: terminal},
	})
}

func TestForkedTestsShareNoStateAndNoRandomNumbers(t *testing.T) {
	t.Parallel()
	program := script("python", `import numpy, os, random, builtins
print(hasattr(builtins, "mark"), hasattr(numpy, "mark"), os.environ.get("MARK"), os.listdir("/tmp"), os.listdir())
builtins.mark = numpy.mark = os.environ["MARK"] = "set"
open("/tmp/mark", "w"), open("mark", "w")
print(random.random(), numpy.random.random())`)
	job := grader.Job{Program: program, Tests: tests("", "", "", "", "", "")}
	for i := range job.Tests {
		job.Tests[i].Compare = &exercises.Compare{Rule: exercises.RuleExitCode}
	}
	numbers := map[string]bool{}
	for _, test := range expect(t, gradertest.New(t), job, grader.Passed, grader.Passed, grader.Passed).Tests {
		state, drawn, _ := strings.Cut(test.ActualOutput, "\n")
		equal(t, "state", state, "False False None [] ['main.py']")
		equal(t, "warm", test.Warm, true)
		for number := range strings.FieldsSeq(drawn) {
			numbers[number] = true
		}
	}
	equal(t, "different numbers", len(numbers), 6)
}

func TestAScriptOfTheUsersOwnSiteMakesASessionStartCold(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	run := func(code string) (string, bool) {
		var out strings.Builder
		outcome := must(must(g.StartConsole(t.Context(), "a", "a", script("python", code), &out))(t).Wait())(t)
		return out.String(), outcome.Warm
	}
	run("import os, site\nos.makedirs(site.USER_SITE)\nopen(site.USER_SITE + '/mine.pth', 'w').write('import os; os.mark = 1')")
	for _, code := range []string{"import os\nprint(os.mark)", "import numpy, os\nprint(os.mark)"} {
		out, warm := run(code)
		equal(t, "output", out, "1\n")
		equal(t, "warm", warm, false)
	}
}

// BenchmarkPythonSubmissions grades submissions of ten tests, one for each core at a time.
func BenchmarkPythonSubmissions(b *testing.B) {
	g := gradertest.New(b)
	job := grader.Job{Program: script("python", "a, b = map(int, input().split())\nprint(a + b)")}
	for range 10 {
		job.Tests = append(job.Tests, tests("1 2", "3")...)
	}
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			if result, err := g.Grade(b.Context(), "student", pool.Batch, job); err != nil || result.PassedTests != 10 {
				b.Errorf("got %+v, %v", result, err)
			}
		}
	})
}
