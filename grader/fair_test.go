package grader_test

import (
	"fmt"
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
)

const slowedLimit = 250 * time.Millisecond

// slowed defines a function that uses so many times its limit of CPU time if it is called before
// a moment, and otherwise none. It outlasts that moment, unless it is given none.
func slowed(times float64, until time.Time) string {
	return fmt.Sprintf(`import time
def double(x):
    until, end = %d / 1000, time.process_time() + %v
    if not until or time.time() < until:
        while time.process_time() < end: pass
        time.sleep(max(0, until - time.time()))
    return 2 * x
`, max(until.UnixMilli(), 0), times*vmm.Scale(slowedLimit).Seconds())
}

func TestOnlyATimeOutThatRepeatsInCalmCounts(t *testing.T) {
	t.Parallel()
	folder := func(files sources, test string) func(*testing.T, string) grader.Job {
		return func(t *testing.T, code string) grader.Job {
			files["solution/main.py"] = code + "if __name__ == '__main__': print(double(2))"
			return solved(files.exercise(t, "language: python\ntest_cases:\n  - "+test))
		}
	}
	for kind, job := range map[string]func(*testing.T, string) grader.Job{
		"output":     folder(sources{}, `{expected_output: "4"}`),
		"function":   folder(sources{}, `{call: double(2), returns: 4}`),
		"interactor": folder(sources{"interactor/judge.py": "import sys; sys.exit(42 if input() == '4' else 43)"}, `{input: "2"}`),
		"unit": folder(sources{"tests/test_it.py": "import unittest, main\nclass T(unittest.TestCase):\n def test_it(self): self.assertEqual(main.double(2), 4)"},
			`{unit: test_it.py, case: T.test_it}`),
		"notebook": func(_ *testing.T, code string) grader.Job { return doubling(code) },
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			g := gradertest.New(t)
			limited := func(code string) grader.Job {
				j := job(t, code)
				j.Program.Limits = vmm.Limits{CPU: slowedLimit, Wall: time.Minute}
				return j
			}
			expect(t, g, limited(slowed(1.4, time.Now().Add(vmm.Scale(3*time.Second)))), passed)
			expect(t, g, limited(slowed(1.8, time.Time{})), grader.TimeLimit)
		})
	}
}

// The last test would pass if it were rechecked.
func TestAfterTwoTestsTooSlowTheOthersGetOneRun(t *testing.T) {
	t.Parallel()
	p := script("python", slowed(1.4, time.Now().Add(vmm.Scale(time.Minute)))+"n = int(input())\nwhile n < 0: pass\nprint(double(n))")
	p.Limits = vmm.Limits{CPU: slowedLimit, Wall: 2 * time.Minute}
	expect(t, gradertest.New(t), grader.Job{Program: p, Tests: tests("-1", "", "-2", "", "2", "4")}, grader.TimeLimit, grader.TimeLimit, grader.TimeLimit)
}

func TestARecheckMendsAllThatATimeOutBrought(t *testing.T) {
	t.Parallel()
	const wrong, late = grader.WrongAnswer, grader.TimeLimit
	const spin = "def spin():\n while True: pass\n"
	folder := func(t *testing.T, files sources, tests string) grader.Job {
		return solved(files.exercise(t, "language: python\n"+tests))
	}
	for name, c := range map[string]struct {
		job  func(t *testing.T, slow string) grader.Job
		want []grader.Verdict
	}{
		"in the run with typed input": {func(_ *testing.T, slow string) grader.Job {
			code := slow + "import fcntl, termios\ntime.sleep(0.05)\npiped = any(fcntl.ioctl(0, termios.FIONREAD, bytes(4)))\n" +
				"n = int(input('Number? '))\nprint(2 * n if piped else double(n))"
			return grader.Job{Program: script("python", code), Tests: tests("2", "4")}
		}, []grader.Verdict{passed}},
		"in cases that share state": {func(t *testing.T, slow string) grader.Job {
			return folder(t, sources{"solution/main.py": slow, "tests/test_it.py": `import unittest, main
seen = []
class T(unittest.TestCase):
 def test_a(self): seen.append(1)
 def test_b(self): seen.append(main.double(seen[0]))
 def test_c(self): self.assertEqual(seen, [1, 2])`},
				"test_cases: [{unit: test_it.py, case: T.test_a}, {unit: test_it.py, case: T.test_b}, {unit: test_it.py, case: T.test_c}]")
		}, []grader.Verdict{passed, passed, passed}},
		"in a cell without which an endless one fails": {func(_ *testing.T, slow string) grader.Job {
			// The first test keeps the runner's start out of the slow cell's time.
			a, b, c := "a|pass", "b|assert data == 4", "c|spin()"
			return notebookJob(ipynb(a, "", b, c), ipynb(a, slow+spin+"data = double(2)", b, c), cellTest("a"), cellTest("b"), cellTest("c"))
		}, []grader.Verdict{passed, passed, late}},
		"after endless tests that are skipped": {func(t *testing.T, slow string) grader.Job {
			return folder(t, sources{"solution/main.py": slow + spin + "def one(): return 1"}, `groups: [{name: A, stop_on_failure: true}, {name: B}]
test_cases:
  - {call: one(), returns: 2, group: A}
  - {call: spin(), returns: 1, group: A}
  - {call: spin(), returns: 2, group: A}
  - {call: double(2), returns: 4, group: B}`)
		}, []grader.Verdict{wrong, grader.Skipped, grader.Skipped, passed}},
		"but output that comes too late cannot break the checker": {func(t *testing.T, _ string) grader.Job {
			return folder(t, sources{
				"solution/main.py": slowed(1.4, time.Time{}) + "double(2)\nprint('four')",
				"checker/judge.py": "import sys; sys.exit(42 if int(input()) == 4 else 43)",
			}, `test_cases: [{input: "2"}]`)
		}, []grader.Verdict{late}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := gradertest.New(t)
			job := c.job(t, slowed(1.4, time.Now().Add(vmm.Scale(4*time.Second))))
			job.Program.Limits = vmm.Limits{CPU: slowedLimit, Wall: time.Minute}
			expect(t, g, job, c.want...)
		})
	}
}
