package grader_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

// story tells a trace in a line a step: the event, the frames with their variables, and the output.
func story(trace grader.Trace) string {
	nodes := map[int]grader.Node{}
	var show func(slot grader.Slot, depth int) string
	contents := func(id, depth int) string {
		var parts []string
		for _, slot := range nodes[id].Slots {
			parts = append(parts, strings.TrimPrefix(slot.Name+"="+show(slot, depth), "="))
		}
		if more := nodes[id].More; more > 0 {
			parts = []string{fmt.Sprintf("%d+%d", len(parts), more)}
		}
		return nodes[id].Name + "(" + strings.Join(parts, " ") + ")"
	}
	show = func(slot grader.Slot, depth int) string {
		if slot.Ref == 0 || depth == 3 {
			return slot.Text
		}
		return contents(slot.Ref, depth+1)
	}
	var text strings.Builder
	for _, step := range trace.Steps {
		for _, node := range step.Changed {
			nodes[node.ID] = node
		}
		fmt.Fprintf(&text, "%s %s:%d", step.Event, step.File, step.Line)
		for _, id := range step.Stack {
			text.WriteString(" " + contents(id, 0))
		}
		if step.Value != nil {
			text.WriteString(" -> " + show(*step.Value, 0))
		}
		for _, printed := range step.Output {
			fmt.Fprintf(&text, " %s%q", printed.Stream, printed.Text)
		}
		text.WriteString(strings.TrimRight(" "+step.Error, " ") + "\n")
	}
	return text.String() + trace.Ending + " " + trace.Message + trace.Cause + trace.Stray
}

func TestAStepShowsOnlySoMuch(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "python")
	program := script("python", "text, lists = 'x' * 121, eval('[[' + '[], ' * 35 + '], [' + '[], ' * 35 + ']]')\ndef f(n): n and f(n - 1)\nf(21)")
	var frames, objects, longest int
	kinds := map[int]string{}
	for _, step := range must(g.Trace(t.Context(), t.Name(), program, grader.Stepping{}))(t).Steps {
		frames = max(frames, len(step.Stack))
		for _, node := range step.Changed {
			if kinds[node.ID] == "" && node.Kind == "list" {
				objects++
			}
			kinds[node.ID] = node.Kind
			for _, slot := range node.Slots {
				longest = max(longest, len([]rune(slot.Text)))
			}
		}
	}
	equal(t, "frames, objects and characters", fmt.Sprint(frames, objects, longest), "20 60 120")
}

func TestATraceTellsWhatAProgramDid(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "python")
	const forge = "import os\nfor fd in range(3, 9):\n try: os.write(fd, b'%s\\n')\n except OSError: pass"
	for name, c := range map[string]struct {
		files sources
		how   grader.Stepping
		want  []string
	}{
		"a call into another file, named as a module that the recorder uses": {
			files: sources{"main.py": "import random\nprint(random.twice(2))", "random.py": "def twice(n):\n    return n * 2"},
			want: []string{
				"call random.py:1 main.py() random.py(twice=function twice) twice(n=2)\n",
				"twice(n=2) -> 4\nend :0 main.py() stdout\"4\\n\"\nfinished",
			},
		},
		"values, with none of the program's code run to show them": {
			files: sources{"main.py": `from collections import namedtuple
class Loud:
    __slots__ = ("me", "unset")
    def __repr__(self): raise SystemExit
    def __getattribute__(self, name): raise SystemExit
a = Loud(); a.me = a
d = {(1, "k"): {2}, 3: namedtuple("P", "x")(1.5)}
big, long = 10 ** 5000, list(range(1000))`},
			want: []string{"a=Loud(me=Loud(me=Loud(me=))) d=dict((1, 'k')=set(2) 3=P(x=1.5)) big=a number of 16610 bits long=list(50+950))\nfinished"},
		},
		"a generator, and an exception that leaves a function": {
			files: sources{"main.py": "def g():\n    yield 0\ndef f(n):\n    return 1 / n\nfor n in g():\n    pass\nf(n)"},
			want: []string{
				"g() -> 0\nline main.py:6", "f(n=0) ZeroDivisionError: division by zero\nexception main.py:7",
				`stderr"Traceback (most recent call last):\n  File \"main.py\", line 7`, "error Something was divided by zero",
			},
		},
		"a list that changes beside one that does not": {
			files: sources{"main.py": "g = [[0], [0]]\ng[0][0] = False\ng[0].append(g[1])"},
			want:  []string{"g=list(list(False) list(0)))\nend :0 main.py(g=list(list(False list(0)) list(0)))"},
		},
		"an endless recursion": {
			files: sources{"main.py": "import sys\nsys.setrecursionlimit(60)\ndef f(): f()\nf()"},
			want:  []string{"RecursionError: maximum recursion depth exceeded", "error A function keeps calling itself"},
		},
		"an hour's sleep, which takes no time": {
			files: sources{"main.py": "from time import sleep, time\nt = time()\nsleep(3600)\nt = (time() - t) // 60"},
			want:  []string{"end :0 main.py(t=60.0)\nfinished"},
		},
		"a syntax error": {files: sources{"main.py": "if 1\n  pass"}, want: []string{"end :0 main.py() stderr", "must end with a colon"}},
		"input that runs out": {
			files: sources{"main.py": "a = input('A? ')\nb = input('B? ')"},
			how:   grader.Stepping{Ask: true, Test: exercises.Test{Input: "x\n"}},
			want:  []string{`stdout"A? " stdin"x\n"` + "\nstop main.py:2 main.py(a='x') stdout\"B? \"\ninput"},
		},
		"a test's arguments and files, and the end of its input": {
			files: sources{"main.py": "import sys\ntext = open(sys.argv[1]).read() + sys.stdin.read()"},
			how:   grader.Stepping{Test: exercises.Test{Input: "2", Args: []string{"in.txt"}, Files: []exercises.File{{Name: "in.txt", Content: "1"}}}},
			want:  []string{"main.py(text='12')", "finished"},
		},
		"a test's call": {
			files: sources{"main.py": "def f(xs):\n    return xs\nif __name__ == '__main__':\n    input()"},
			how:   grader.Stepping{Test: exercises.Test{Call: &exercises.Call{Expression: "f([1, null])"}}},
			want:  []string{"f(xs=list(1 None))\n", "end :0 main.py(f=function f) -> list(1 None)\nfinished"},
		},
		"a test's call of a method": {
			files: sources{"main.py": "class A:\n    def f(self, x):\n        return x"},
			how:   grader.Stepping{Test: exercises.Test{Call: &exercises.Call{Expression: "A.f(x=true)"}}},
			want:  []string{"f(self=A() x=True) -> True"},
		},
		"an endless loop":                {files: sources{"main.py": "n = 0\nwhile True:\n    n += 1"}, want: []string{"main.py(n=2499)\nstep_limit Stopped at the limit of 5000 steps."}},
		"an endless loop that catches":   {files: sources{"main.py": "while True:\n    try:\n        while True: pass\n    except BaseException: pass"}, want: []string{"step_limit"}},
		"a flood":                        {files: sources{"main.py": "print('x' * 10**7)"}, want: []string{"xxx\"\nsize_limit Stopped"}},
		"a crash keeps the steps so far": {files: sources{"main.py": "import os\nos.write(1, b'raw')\nos.abort()"}, want: []string{"line main.py:3 main.py()\nstopped The program aborted. No more steps could be recorded.raw"}},
		"a forged step in a file that is not the program's": {
			files: sources{"main.py": fmt.Sprintf(forge, `{"event":"line","stack":[],"file":"/etc/passwd"}`)},
			want:  []string{"line main.py:3 main.py(fd=3)\nstopped No more steps"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := story(must(g.Trace(t.Context(), t.Name(), c.files.program(), c.how))(t))
			for _, want := range c.want {
				contains(t, "the trace's end", got[max(len(got)-2000, 0):], want)
			}
		})
	}
}

func TestATraceWithTheSameSeedGoesTheSameWay(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "python")
	trace := func(seed uint32) string {
		program := script("python", "import random\nx = random.random(), set('abcdefgh')")
		return story(must(g.Trace(t.Context(), t.Name(), program, grader.Stepping{Seed: seed}))(t))
	}
	first := trace(7)
	equal(t, "the same seed", trace(7), first)
	equal(t, "another seed gives the same trace", trace(8) == first, false)

	_, err := g.Trace(t.Context(), t.Name(), script("c", ""), grader.Stepping{})
	_, refused := errors.AsType[grader.InputError](err)
	equal(t, "a C program is refused", refused, true)
}

func TestStepsAreOfferedForFailedVisibleTests(t *testing.T) {
	t.Parallel()
	job := grader.Job{Program: script("python", "def f(): return 1"), Tests: []exercises.Test{
		{Name: "call", Call: &exercises.Call{Expression: "f()", Returns: "2"}},
		{Name: "arguments", Args: []string{"a"}, ExpectedOutput: "a"},
		{Name: "passes"},
		{Name: "command", Command: "false"},
		{Name: "hidden", ExpectedOutput: "a", Hidden: true},
	}}
	var offered []string
	for _, test := range must(gradertest.New(t).Grade(t.Context(), t.Name(), pool.Batch, job))(t).Tests {
		if test.Steppable {
			offered = append(offered, test.Name)
		}
	}
	equal(t, "offered", fmt.Sprint(offered), "[call arguments]")
}

func TestCrowdedStepsShowFewerItemsAndEndTheRecording(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "python")
	program := script("python", "n = 0\nwhile True: n += 1; rows = list(map(list, [[str(n % 10) * 100] * 50] * 40))")
	trace := must(g.Trace(t.Context(), t.Name(), program, grader.Stepping{}))(t)
	most := 0
	for _, step := range trace.Steps {
		values := 0
		for _, node := range step.Changed {
			values += len(node.Slots)
		}
		most = max(most, values)
	}
	// Each list that comes after the 1,500 keeps three items.
	if most < 1500 || most > 1500+3*40 {
		t.Errorf("got %d values in a step, want 1,500 and a few", most)
	}
	equal(t, "ending", trace.Ending, "size_limit")
	equal(t, "MB", (len(must(json.Marshal(trace.Steps))(t))+1<<19)>>20, 4)
}
