package grader_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// lower checks that a limit is as stated, and sets it for one test, which must not be parallel.
func lower[T comparable](t *testing.T, limit *T, stated, to T) {
	t.Helper()
	if *limit != stated {
		t.Fatalf("got a limit of %v, want %v", *limit, stated)
	}
	*limit = to
	t.Cleanup(func() { *limit = stated })
}

func TestARecordingEndsAtItsCPUTime(t *testing.T) {
	g := gradertest.New(t)
	gradertest.Need(t, g, "python")
	lower(t, grader.TraceTime, 10*time.Second, 100*time.Millisecond)
	trace := must(g.Trace(t.Context(), t.Name(), script("python", "sum(range(10**15))"), grader.Stepping{}))(t)
	contains(t, "message", trace.Message, "0.1 s")
}

func TestAGeneratorEndsAtItsCPUTime(t *testing.T) {
	g := gradertest.New(t)
	lower(t, grader.CheckerCPU, 20*time.Second, 50*time.Millisecond)
	e := generating(t, "python", "print(1)", "while True: pass", "tries: 1")
	_, err := g.Grade(t.Context(), t.Name(), pool.Batch, answering(e, "print(1)"))
	fault, _ := errors.AsType[grader.CheckerError](err)
	contains(t, fmt.Sprint(err), string(fault), "time limit of 0.05 s")
}

func TestAnEntryOfTheREPLEndsAtItsTime(t *testing.T) {
	repl := openREPL(t, gradertest.New(t), "python")
	enter(t, repl, "1")
	lower(t, grader.InteractiveTime, 30*time.Minute, 600*time.Millisecond)
	entry := enter(t, repl, "input()")
	contains(t, "errors", entry.Stderr, "stopped after 0.01 minutes")
	equal(t, "variables lost", entry.VariablesLost, true)
}

func TestShrinkingEndsAtItsStepsAndInputs(t *testing.T) {
	g := gradertest.New(t)
	e := generating(t, "python", "print(1)", "import random\nprint(random.randint(0, 10**30))", "tries: 1")
	steps := func(t *testing.T) int {
		// Far more than two steps lead down to this number.
		r := must(g.Grade(t.Context(), t.Name(), pool.Batch, answering(e, "print(int(int(input()) < 123456789123456789))")))(t)
		equal(t, "verdict", r.Tests[0].Verdict, wrong)
		return r.Tests[0].Search.Shrinks
	}
	equal(t, "inputs for calls in Python", grader.ShrinkRunsFor("python", true), 400)
	equal(t, "inputs in Java", grader.ShrinkRunsFor("java", true), 60)
	t.Run("steps", func(t *testing.T) {
		lower(t, grader.ShrinkSteps, 40, 2)
		equal(t, "steps", steps(t), 2)
	})
	t.Run("inputs", func(t *testing.T) {
		lower(t, grader.ShrinkRuns, 150, 1)
		if got := steps(t); got > 1 {
			t.Errorf("got %d steps from one input", got)
		}
	})
}

func TestACompiledCheckerPastItsSizeIsRefused(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "c")
	e := sources{"checker/main.c": "char large[32 << 20] = {42};\nint main(int n, char **v) { return large[n]; }", "solution/main.py": "print(input())"}.
		exercise(t, "language: python\nprompts: exact\ntest_cases: [{input: 1}]\n")
	_, err := g.Grade(t.Context(), t.Name(), pool.Batch, solved(e))
	fault, _ := errors.AsType[grader.CheckerError](err)
	contains(t, fmt.Sprint(err), string(fault), "larger than 32 MB")
}

func TestACompilerEndsAtItsLimitsWhateverIsAsked(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	equal(t, "CPU time", grader.CompileLimits(vmm.Limits{}).CPU, 30*time.Second)
	for _, c := range []struct {
		asked        vmm.Limits
		script, says string
	}{
		{vmm.Limits{CPU: 20 * time.Millisecond}, "while :; do :; done", "0.02 s"},
		{vmm.Limits{Memory: math.MaxInt64}, "dd if=/dev/zero bs=641M count=1 | sleep 60", "640 MB"},
	} {
		if testing.Short() && c.asked.Memory > 0 {
			t.Log("-short leaves out the compiler's memory")
			continue
		}
		s := must(g.Stage(t.Context(), t.Name(), grader.Staged{Compile: []string{"sh", "-c", c.script}, Run: []string{"true"}, CompileLimits: c.asked}))(t)
		end, err := s.Compile(t.Context(), io.Discard, io.Discard)
		s.Close()
		contains(t, c.script, must(end, err)(t).Message, c.says)
	}
}
