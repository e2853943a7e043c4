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
