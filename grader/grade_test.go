package grader_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

const (
	passed = grader.Passed
	wrong  = grader.WrongAnswer
)

func TestOnlyWhiteSpaceAtTheEndsIsForgiven(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	expect(t, g, grader.Job{Program: script("python", `print(6 * 7, end="")`), Tests: tests("", "42\n", "", "\n 42", "", "4 2")}, passed, passed, wrong)
	expect(t, g, grader.Job{Program: script("python", `for n in (2, 4, 6): print(n, end=" ")`), Tests: tests("", "2 4 6\n", "", "2  4 6")}, passed, wrong)
	expect(t, g, grader.Job{Program: script("python", `for n in (2, 4, 6): print(n)`), Tests: tests("", "2 4 6\n", "", "2 \r\n4\t\r\n6")}, wrong, passed)
}

func TestTextArrivesAsTyped(t *testing.T) {
	inEach(t, map[string]string{
		"python":     `s = input(); print("Grüße, " + s, len(s.encode()))`,
		"javascript": `const s = require("fs").readFileSync("/dev/stdin", "utf8").split("\n")[0]; console.log("Grüße, " + s, Buffer.byteLength(s))`,
		"java":       `String s = new Scanner(System.in).nextLine(); System.out.println("Grüße, " + s + " " + s.getBytes().length);`,
		"cpp":        `std::string s; std::getline(std::cin, s); std::cout << "Grüße, " << s << " " << s.size();`,
		"c":          `char s[99]; fgets(s, 99, stdin); s[strlen(s) - 1] = 0; printf("Grüße, %s %zu", s, strlen(s));`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		expect(t, g, grader.Job{Program: p, Tests: tests("pear\r\n", "Grüße, pear 4\r\n", "Zoë", "Grüße, Zoë 4")}, passed, passed)
	})
}

func TestOddBytesInOutputAreMadeVisible(t *testing.T) {
	inEach(t, map[string]string{
		"python": `import sys; sys.stdout.buffer.write(b"a\0b\xff\x1b")`,
		"cpp":    `std::cout << 'a' << '\0' << "b\xff\x1b";`,
	}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		r := expect(t, g, grader.Job{Program: p, Tests: tests("", "ab")}, wrong)
		equal(t, "output", r.Tests[0].ActualOutput, `a\x00b\xff\x1b`)
	})
}

func TestAProgramMustAlsoExitWithZero(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	r := expect(t, g, grader.Job{Program: script("python", "print(1); exit(3)"), Tests: tests("", "1")}, grader.RuntimeError)
	equal(t, "exit code", r.Tests[0].ExitCode, 3)
	contains(t, "message", r.Tests[0].Message, "The output is right")
	r = expect(t, g, grader.Job{Program: script("c", `puts("1"); *(volatile int *)0 = 1;`), Tests: tests("", "1")}, grader.RuntimeError)
	equal(t, "output before a crash", r.Tests[0].ActualOutput, "1\n")
	contains(t, "message", r.Tests[0].Message, "segmentation fault")
}

func TestACompileErrorFailsEveryTest(t *testing.T) {
	inEach(t, map[string]string{"java": "int x = ;", "c": "int x = ;"}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		r := expect(t, g, grader.Job{Program: p, Tests: tests("", "", "", "")}, grader.CompileError, grader.CompileError)
		contains(t, "compiler output", r.CompileOutput, "int x = ;")
		contains(t, "feedback", strings.Join(r.Feedback, "\n"), p.Files[0].Name+":")
	})
}

func TestHiddenTestsDoNotLeak(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	const marker = "marker-5813"
	list := tests(marker, marker+"!", "plain", "x")
	list[0].Hidden = true
	for code, want := range map[string]grader.Verdict{
		"raise ValueError(input())": grader.RuntimeError,
		`text = input()
print(text)
for folder in ".", "/tmp", "/dev/shm", "/build", "/data":
    try:
        with open(folder + "/saved", "a+") as f:
            f.write(text); f.seek(0); print(f.read())
    except OSError: pass`: wrong,
	} {
		job := grader.Job{Program: script("python", code), Tests: list}
		r := expect(t, g, job, want, want)
		contains(t, "what staff see", r.Tests[0].Stderr+r.Tests[0].Transcript, marker)
		equal(t, "output for staff", r.Tests[0].ActualOutput, "[hidden]")
		equal(t, "hidden test", fmt.Sprint(r.ForStudent().Tests[0]), fmt.Sprint(grader.TestResult{Name: "Test A", Verdict: want, Hidden: true, Points: 1, ActualOutput: "[hidden]"}))
		if shown := string(must(json.Marshal(r.ForStudent()))(t)); strings.Contains(shown, marker) {
			t.Errorf("a student gets %s", shown)
		}
		expect(t, g, job.VisibleOnly(), want)
	}
}

func TestHiddenTestsRunLast(t *testing.T) {
	t.Parallel()
	list := tests("", "x", "", "x")
	list[0].Hidden = true
	r := expect(t, gradertest.New(t), grader.Job{Program: script("python", "import time; print(time.time_ns())"), Tests: list}, wrong, wrong)
	if hidden, visible := r.Tests[0].Transcript, r.Tests[1].ActualOutput; hidden <= visible {
		t.Errorf("the hidden test ran at %s, want it after the visible one at %s", hidden, visible)
	}
}

func TestFeedbackSaysThatOnlyAHiddenTestFailed(t *testing.T) {
	t.Parallel()
	exercise := &exercises.Exercise{Language: "python", PassingScore: 70, Hints: []string{"first", "second"}, Tests: tests("2", "4", "3", "9")}
	exercise.Tests[1].Hidden, exercise.Tests[1].Points = true, 3
	var job grader.Job
	if err := json.Unmarshal(must(json.Marshal(grader.NewJob(exercise, script("python", "print(4)").Files)))(t), &job); err != nil {
		t.Fatal(err)
	}
	r := expect(t, gradertest.New(t), job, passed, wrong)
	contains(t, "feedback", strings.Join(r.Feedback, "\n"), "The visible tests passed, but a hidden test failed.")
	equal(t, "summary", fmt.Sprint(r.Score, r.Passed, r.EarnedPoints, r.TotalPoints, r.PassedTests, r.TotalTests, r.Hints), "25 false 1 4 1 2 [first]")
	if first := r.Tests[0]; first.CPUTime <= 0 || first.MemoryUsed <= 0 {
		t.Errorf("got %+v, want CPU time and memory", first)
	}
}

func TestADeadSandboxIsAnErrorAndNoVerdict(t *testing.T) {
	t.Parallel()
	config := gradertest.Config(t)
	job := grader.Job{Program: script("python", "import time; time.sleep(600); print(1)"), Tests: tests("", "1")}
	job.Program.Limits.CPU = time.Hour
	var killing sync.WaitGroup
	killing.Go(func() {
		for config.Pool.Stats().BusyCores == 0 && t.Context().Err() == nil {
			time.Sleep(50 * time.Millisecond)
		}
		config.Pool.Close()
	})
	t.Cleanup(killing.Wait)
	r, err := grader.New(config).Grade(t.Context(), "ada", pool.Batch, job)
	if !errors.Is(err, vmm.ErrGone) || r.Tests != nil {
		t.Errorf("got %+v and %v, want no result and %v", r, err, vmm.ErrGone)
	}
}

func TestBuiltinCourse(t *testing.T) {
	t.Parallel()
	g, seen := gradertest.New(t), map[string]bool{}
	for _, e := range must(exercises.Builtin())(t) {
		// A short run keeps all of Python's, which are cheap, and the first of each other language.
		if testing.Short() && seen[e.Language] {
			continue
		}
		seen[e.Language] = e.Language != "python"
		t.Run(e.ID, func(t *testing.T) {
			t.Parallel()
			gradertest.Need(t, g, e.Language)
			check := must(grader.CheckExercise(e, func(job grader.Job) (grader.Result, error) {
				return g.Grade(t.Context(), e.ID, pool.Batch, job)
			}))(t)
			if !check.Passed() || slices.ContainsFunc(check.Wrong, func(l grader.LabelCheck) bool { return !l.Agrees }) {
				t.Errorf("got %+v with the solution's result %+v, want it to pass", check, check.Solution)
			}
		})
	}
}
