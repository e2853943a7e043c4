package grader_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

// generating returns an exercise whose last test has a generator, and further keys that " | " separates.
func generating(t *testing.T, language, solution, generator, keys string, more ...sources) *exercises.Exercise {
	t.Helper()
	files := sources{"exercise.yaml": fmt.Sprintf("language: %s\nsolution: %s\ntest_cases:\n  - name: Random\n    generator: %s\n    %s\n",
		language, strconv.Quote(solution), strconv.Quote(generator), strings.ReplaceAll(keys, " | ", "\n    "))}
	for _, other := range more {
		for name, text := range other {
			files[name] += text
		}
	}
	return loadFolder(t, files)
}

func answering(e *exercises.Exercise, code string) grader.Job {
	return grader.NewJob(e, []exercises.File{{Name: e.Main, Content: code}})
}

const (
	// A count, and then that many numbers.
	countedList = "from random import *\nn = randint(1, 4)\nprint(n)\nprint(*[randint(-9, 9) for _ in range(n)])"
	largest     = "input()\nprint(max(map(int, input().split())))"
	sortedList  = "import random\nprint(f'find({random.randint(0, 9)}, {sorted(random.sample(range(10), random.randint(0, 5)))})')"
	find        = "def find(x, a): return sum(y < x for y in a)"
	oneNumber   = "import random\nprint(random.randint(0, 99))"
)

func TestGeneratedTests(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for name, test := range map[string]func(*testing.T, *grader.Grader){
		"the smallest valid input is shown":       smallestInputIsShown,
		"calls agree in what the teacher lists":   callsAgreeAsListed,
		"other languages are tested and generate": otherLanguagesGenerate,
		"a checker judges generated inputs":       checkerJudgesGeneratedInputs,
		"the teacher's failure is no verdict":     teachersFailureIsNoVerdict,
		"secrets are kept":                        generatedTestsKeepSecrets,
		"missed mutations are reported":           missedMutationsAreReported,
	} {
		t.Run(name, func(t *testing.T) { t.Parallel(); test(t, g) })
	}
}

func smallestInputIsShown(t *testing.T, g *grader.Grader) {
	e := generating(t, "python", largest, countedList, "tries: 4")
	r := expect(t, g, answering(e, "input()\nprint(sorted(map(int, input().split()))[-1])"), passed).Tests[0]
	contains(t, "summary", r.Search.Summary, "agrees with the solution on 4 generated inputs")
	expect(t, g, answering(generating(t, "python", largest, countedList, "tries: 2"), "input('How many? ')\nprint(max(map(int, input().split())))"), passed)

	result := expect(t, g, answering(e, "input()\nprint(list(map(int, input().split()))[0])"), wrong)
	r = result.Tests[0]
	equal(t, "input, answer and output", r.Input+r.ExpectedOutput+r.ActualOutput, "2\n0 1\n1\n0\n")
	contains(t, "feedback", strings.Join(result.Feedback, " "), `Random: On the input "2\n0 1": `)

	e = generating(t, "python", "def f(n): return n", "import random\nprint(f'f({random.randint(-10**9, 10**9)})')", "generates: call")
	equal(t, "an edge of a wide range", expect(t, g, answering(e, "def f(n): return n or 1"), wrong).Tests[0].Call, "f(0)")

	e = generating(t, "python", find, sortedList, "generates: call | tries: 20 | time_limit: 0.3")
	r = expect(t, g, answering(e, "def find(x, a): return sum(y <= x for y in a)"), wrong).Tests[0]
	equal(t, "call", r.Call, "find(0, [0])")
	equal(t, "steppable", r.Steppable, true)
	// Each call starts afresh, in a batch too.
	expect(t, g, answering(e, "seen = []\ndef find(x, a):\n  seen.extend(a)\n  return sum(y < x for y in seen)"), passed)
	r = expect(t, g, answering(e, "def find(x, a):\n  while (x, a) == (0, []): pass\n  return -1"), grader.TimeLimit).Tests[0]
	contains(t, "message", r.Message, "On find(0, []): The program went over the time limit of 0.3 s.")
}

func callsAgreeAsListed(t *testing.T, g *grader.Grader) {
	const (
		lists    = "import random\nprint(f'f({[random.randint(0, 3) for _ in range(random.randint(0, 2))]})')"
		solution = "def f(a):\n  print(len(a))\n  return a.pop() / 3"
	)
	e := generating(t, "python", solution, lists, "generates: call | tries: 12 | same: [returns, raises, leaves, output] | tolerance: 0.01")
	expect(t, g, answering(e, "def f(a):\n  print(len(a))\n  return round(a.pop() / 3, 3)"), passed)
	for code, says := range map[string]string{
		"def f(a):\n  print(len(a))\n  return a.pop() / 3 if a else 0": "f([]) returned 0, but the test expects that it raises IndexError",
		"def f(a):\n  print(len(a))\n  return a[-1] / 3":               "f([0]) does not leave its arguments as expected",
		"def f(a): return a.pop() / 3":                                 "On f([]): ",
	} {
		contains(t, code, expect(t, g, answering(e, code), wrong).Tests[0].Message, says)
	}
}

func otherLanguagesGenerate(t *testing.T, g *grader.Grader) {
	gradertest.Need(t, g, "c")
	e := generating(t, "c", "void twice(int *a, int n) { while (n--) a[n] *= 2; }",
		"import random\nn = random.randint(1, 5)\nprint(f'twice({random.choices(range(9), k=n)}, {n})')", "generates: call | tries: 5 | same: [returns, leaves]")
	equal(t, "call", expect(t, g, answering(e, "void twice(int *a, int n) { while (--n) a[n] *= 2; }"), wrong).Tests[0].Call, "twice({1}, 1)")

	// It prints as many letters as its size, so only that can shrink.
	e = generating(t, "c", script("c", `char s[200]; printf("%d\n", (int)strlen(fgets(s, 200, stdin)));`).Files[0].Content,
		"#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **a) { srand(atoi(a[1])); for (n = atoi(a[2]); n--;) putchar('a' + rand() % 26); }",
		"generator_language: c | tries: 2")
	inPython := exercises.Labelled{Language: "python", Files: []exercises.File{{Name: "main.py", Content: "print(min(len(input()) + 1, 3))"}}}
	equal(t, "length", len(expect(t, g, grader.NewLabelledJob(e, inPython), wrong).Tests[0].Input), len("abc\n"))
}

func checkerJudgesGeneratedInputs(t *testing.T, g *grader.Grader) {
	e := generating(t, "python", "print(input())", "import random\nprint(random.randint(1, 3))", "tries: 4 | compare: checker",
		sources{"checker/run": `read got; read want < "$2"; [ "$got" -ge "$want" ] && exit 42; exit 43`})
	expect(t, g, answering(e, "print(3)"), passed)
	equal(t, "input", expect(t, g, answering(e, "print(0)"), wrong).Tests[0].Input, "1\n")
}

func teachersFailureIsNoVerdict(t *testing.T, g *grader.Grader) {
	for _, row := range []struct{ solution, generator, keys, says string }{
		{"print(1)", "x = 1\nprint(1 / 0)", "", `line 2, in <module>`},
		{"print(1)", "import os\nprint(os.urandom(9))", "", "two inputs for one seed"},
		{"print(1)", "print('f(1')", "generates: call", "which is not a call"},
		{"print(1)", "print('x' * (1 << 20))", "tries: 1", "more than 1 MB"},
		{"print(1)", "print('x' * (256 << 10))", "generates: call | tries: 1", "more than 256 KB"},
		{"exit(3)", "print(7)", "", `the solution for test "Random" failed on the input "7\n"`},
		{"def f(): return 1 / 0", "print('f()')", "generates: call", "list raises under same"},
		{"def f(): return object()", "print('f()')", "generates: call", "not plain data"},
	} {
		_, err := g.Grade(t.Context(), t.Name(), pool.Batch, answering(generating(t, "python", row.solution, row.generator, row.keys), "print(1)"))
		fault, _ := errors.AsType[grader.CheckerError](err)
		contains(t, fmt.Sprint(err), string(fault), row.says)
	}
}

func generatedTestsKeepSecrets(t *testing.T, g *grader.Grader) {
	const spy = `import os
found = [open(f"{d}/{n}", "rb").read() for top in (".", "/build", "/tmp", "/dev/shm") for d, _, names in os.walk(top) for n in names]
print(any(b"marker" + b"-5813" in text for text in found), len(found) > 1)`
	e := generating(t, "python", "print(input()) # marker-5813", oneNumber+" # marker-5813", "tries: 3", sources{"exercise.yaml": `  - {input: " 0", expected_output: 0, hidden: true}
  - {name: Secret, generator: print(7654321), tries: 1, hidden: true}`})
	result := expect(t, g, answering(e, spy), wrong, wrong, wrong)
	equal(t, "the smallest input that is no hidden test's", result.Tests[0].Input, "1\n")
	equal(t, "what the program found", result.Tests[0].ActualOutput, "False True\n")
	equal(t, "what staff see", result.Tests[2].Input, "7654321\n")
	shown := string(must(json.Marshal(result.ForStudent()))(t))
	if strings.Contains(shown, "7654321") || strings.Count(shown, `"search"`) != 1 {
		t.Errorf("a student sees a hidden test: %s", shown)
	}
}

func missedMutationsAreReported(t *testing.T, g *grader.Grader) {
	e := loadFolder(t, sources{
		"exercise.yaml":   "language: python\nread_only: [given.py]\ntest_cases: [{input: 30, expected_output: adult}, {input: 5, expected_output: child}]",
		"starter/main.py": "", "starter/given.py": "unused = 1",
		"solution/main.py": "age = int(input())\nprint('adult' if age >= 18 else 'child')", "solution/given.py": "unused = 1",
	})
	check := must(grader.CheckMutations(e, 10, func(job grader.Job) (grader.Result, error) { return g.Grade(t.Context(), t.Name(), pool.Batch, job) }))(t)
	got := fmt.Sprint(check.Caught, " of ", check.Possible)
	for _, m := range check.Missed {
		got += fmt.Sprintf("; %s:%d:%d %s %s", m.File, m.Line, m.Column, m.From, m.To)
	}
	equal(t, "report", got, "1 of 4; main.py:2:22 >= >; main.py:2:25 18 19; main.py:2:25 18 17")
}

func TestTheGeneratorAndTheSolutionAreBounded(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	rows := []struct{ solution, generator, keys, says string }{
		{"print('x' * (1 << 20))", "print(1)", "tries: 1", "printed more than 1 MB"},
		{"while True: pass", "print(1)", "tries: 1 | time_limit: 0.05", "time limit of 0.1 s"},
		{"print(1)", "print('x' * ((1 << 20) - 1))", "tries: 17", "16 MB"},
		{"print(1)", "import time\nheld = b'x' * (640 << 20)\ntime.sleep(20)", "tries: 1", "640 MB"},
	}
	if testing.Short() {
		rows = rows[:2]
	}
	for _, row := range rows {
		e := generating(t, "python", row.solution, row.generator, row.keys, sources{"exercise.yaml": "output_limit: 2 MB\n"})
		_, err := g.Grade(t.Context(), t.Name(), pool.Batch, answering(e, "print(1)"))
		fault, _ := errors.AsType[grader.CheckerError](err)
		contains(t, fmt.Sprint(err), string(fault), row.says)
	}
}

func TestShrinkingEndsAtTheThirdLimitMet(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	e := generating(t, "python", "print(1)", "import random\nprint(random.randint(0, 10**30))", "tries: 1", sources{"exercise.yaml": "output_limit: 1 KB\n"})
	// Far more than two steps lead down to this number.
	r := must(g.Grade(t.Context(), t.Name(), pool.Batch, answering(e, "print('1' * (1 if int(input()) < 123456789123456789 else 99999))")))(t)
	equal(t, "verdict", r.Tests[0].Verdict, grader.OutputLimit)
	equal(t, "steps", r.Tests[0].Search.Shrinks, 2)
}
