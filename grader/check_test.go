package grader_test

import (
	"fmt"
	"strings"
	"testing"

	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

func TestCheckDoesNotWaitForMoreTimeOutsThanALabelNeeds(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	const slow = "n = input()\nwhile n < '3': pass\nprint(n)"
	e := sources{
		"solution/main.py": "print(input())", "starter/main.py": "", "wrong/a/a.py": slow, "wrong/b/a.py": slow, "wrong/c/a.py": slow,
	}.exercise(t, `language: python
prompts: exact
compare: icpc
time_limit: 0.15
wrong: [{name: a, expect: time_limit}, {name: b, score: 50}, {name: c, expect: wrong_answer, allow: passed}]
groups: [{name: g, stop_on_failure: true}]
test_cases:
  - {input: 1, expected_output: 1, points: 0, group: g}
  - {input: 1, expected_output: 1, points: 0, group: g}
  - {input: 2, expected_output: 2}
  - {input: 3, expected_output: 3, time_limit: 5}
`)
	for i, want := range []string{"true map[skipped:2 time_limit:2]", "true map[passed:1 skipped:1 time_limit:2]", "false map[passed:1 skipped:1 time_limit:2]"} {
		c := must(grader.CheckLabel(e, e.Wrong[i], func(job grader.Job) (grader.Result, error) {
			return g.Grade(t.Context(), t.Name(), pool.Batch, job)
		}))(t)
		equal(t, c.Name, fmt.Sprint(c.Agrees, c.Verdicts), want)
	}
}

func TestAnInteractorIsNotLeftToAnswerAFlood(t *testing.T) {
	t.Parallel()
	e := sources{
		"interactor/judge.py": "import sys, time\nfor question in sys.stdin: time.sleep(600)",
		"solution/main.py":    "while True: print('why? ' * 1000)",
	}.exercise(t, "language: python\noutput_limit: 64\ntest_cases: [{}]")
	expect(t, gradertest.New(t), solved(e), grader.OutputLimit)
}

func TestAnInteractorCanEndTheProgramsInputAndListenOn(t *testing.T) {
	t.Parallel()
	e := sources{
		"interactor/judge.py": "import os\nos.write(1, b'abc')\nos.close(1)\nos._exit(42 if input() == '3' else 43)",
		"solution/main.py":    "import sys\nprint(len(sys.stdin.read()))",
	}.exercise(t, "language: python\ntest_cases: [{}]")
	expect(t, gradertest.New(t), solved(e), pass)
}

func TestAContestsProgramMayBeInAnOlderOrANewerCpp(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "cpp")
	for source, want := range map[string]grader.Verdict{
		"int main() { int concept = 0; return concept; }":            pass,
		"int main() { return std::array<int, 1>{}[0]; }":             pass,
		"consteval int f() { return 0; } int main() { return f(); }": pass,
		"consteval int f() { return 0; } int main() { return g(); }": grader.CompileError,
	} {
		e := sources{"solution/main.cpp": source}.exercise(t, "language: cpp\noptimize: true\ntest_cases: [{compare: exit_code}]")
		if output := expect(t, g, solved(e), want).CompileOutput; strings.Contains(output, "does not name a type") {
			t.Errorf("got %s, want only the errors of the newer C++", output)
		}
	}
}
