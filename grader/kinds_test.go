package grader_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

const (
	pass  = grader.Passed
	crash = grader.RuntimeError
	skip  = grader.Skipped
)

// exercise loads a folder whose manifest is given apart.
func (s sources) exercise(t *testing.T, manifest string) *exercises.Exercise {
	t.Helper()
	folder := fstest.MapFS{"exercise.yaml": {Data: []byte("id: x\n" + manifest)}}
	for name, text := range s {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return must(exercises.LoadFS(folder, "."))(t)
}

func solved(e *exercises.Exercise) grader.Job { return grader.NewJob(e, e.Solution) }

func TestEachRuleJudgesARealProgram(t *testing.T) {
	t.Parallel()
	e := sources{"solution/main.py": `print(input("Say? "))`}.exercise(t, `language: python
compare: {tolerance: 1e-6}
test_cases:
  - {input: nan, expected_output: 2.5}
  - {input: 2.5000001, expected_output: 2.5}
  - {input: 5000001 0.25, expected_output: 5000000 0.25}
  - {input: abc 12, expected_output: '\w+ \d+', compare: pattern}
  - {input: "b\nneedle", expected_output: needle, compare: contains}
`)
	r := expect(t, gradertest.New(t), solved(e), wrong, pass, wrong, pass, wrong)
	contains(t, "comparison", r.Tests[0].Comparison, "off by 0.000001")
}

func TestReadingAloneDoesNotPassForEchoing(t *testing.T) {
	t.Parallel()
	expect(t, gradertest.New(t), grader.Job{Program: script("python", "input()"), Tests: tests("7", "7")}, wrong)
}

func TestArgumentsAndFilesBelongToOneTest(t *testing.T) {
	t.Parallel()
	e := sources{"support/in/kept.txt": "kept", "solution/in/kept.txt": "the student's", "solution/main.py": `import os, sys
print(*sorted(os.listdir("in")), open("in/kept.txt").read(), os.path.exists("out.txt"), *sys.argv[1:], sep="|")
if sys.argv[1:] == ["link"]: os.symlink("/etc/passwd", "out.txt")
elif sys.argv[1:] == ["pipe"]: os.mkfifo("out.txt")
elif sys.argv[1:] == ["long"]: open("out.txt", "w").write("a" + " " * 500000 + "b")
elif sys.argv[1:]: open("out.txt", "w").write(sys.argv[1] * 40000)
`}.exercise(t, `language: python
test_cases:
  - {args: [a, "b c", $HOME], files: {in/one.txt: 1, in/kept.txt: own}, expected_output: kept.txt|one.txt|own|False|a|b c|$HOME, expected_files: {out.txt: `+strings.Repeat("a", 40000)+`}}
  - {expected_output: kept.txt|kept|False}
  - {args: [z], expected_files: {out.txt: marker-5813}, hidden: true, message: Mind the letter.}
  - {expected_files: {out.txt: ""}}
  - {args: [link], expected_files: {out.txt: root}, compare: contains}
  - {args: [pipe], expected_files: {out.txt: ""}}
  - {args: [long], expected_files: {out.txt: a}}
`)
	r := expect(t, gradertest.New(t), solved(e), pass, pass, wrong, wrong, wrong, wrong, wrong)
	equal(t, "arguments", r.Tests[0].Arguments, `a 'b c' '$HOME'`)
	equal(t, "wrong file", r.Tests[2].Message, "The file out.txt is not what was expected.")
	equal(t, "link", r.Tests[4].Message, "The program did not write the file out.txt.")
	shown := string(must(json.Marshal(r.ForStudent().Tests[2]))(t))
	contains(t, "hidden test", shown, "Mind the letter.")
	equal(t, "leak", strings.Contains(shown, "marker") || strings.Contains(shown, "zzz"), false)
}

func TestWhatARunWroteDoesNotCountAsATestsFile(t *testing.T) {
	t.Parallel()
	e := sources{"starter/main.py": "", "starter/log.txt": "a", "solution/main.py": "pass", "solution/out.txt": "b"}.exercise(t, `language: python
test_cases:
  - {args: [out.txt], expected_files: {out.txt: b}}
  - {args: [other.txt], expected_files: {out.txt: b}}
  - {args: [log.txt], expected_files: {log.txt: ab}}
  - {args: [other.txt], expected_files: {log.txt: ab}}
  - {args: [other.txt], expected_files: {main.py: import sys}, compare: contains}
`)
	draft := sources{"main.py": "import sys\nopen(sys.argv[1], 'a').write('b')", "out.txt": "b", "log.txt": "ab"}
	expect(t, gradertest.New(t), grader.NewJob(e, draft.program().Files), pass, wrong, pass, wrong, pass)
}

func TestAScriptRunsTheStudentsCodeInEveryLanguage(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for language, c := range map[string]struct{ code, script string }{
		"python":     {"def twice(n): return 2 * n", "{{student_code}}print(twice(4))"},
		"javascript": {"function twice(n) { return 2 * n }", "{{student_code}}console.log(twice(4))"},
		"c":          {"int twice(int n) { return 2 * n; }", "#include <stdio.h>\n{{student_code}}int main(void) { printf(\"%d\", twice(4)); }"},
		"java": {
			"public class Sums { static int twice(int n) { return 2 * n; } public static void main(String[] a) {} }",
			"{{student_code}}class Tester { public static void main(String[] a) { System.out.println(Sums.twice(4)); } }",
		},
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			p := sources{exercises.MainFile(language): c.code}.program()
			expect(t, g, grader.Job{Program: p, Tests: []exercises.Test{{Name: "A", Script: c.script, ExpectedOutput: "8"}}}, pass)
		})
	}
}

func TestScriptsCommandsAndTheProgramMix(t *testing.T) {
	t.Parallel()
	e := sources{"solution/main.py": "def half(n):\n    return 8 // n\nprint(\"it's\\\\\")\n", "support/try.sh": "#!/bin/sh\npython main.py | tr a-z A-Z; echo $1"}.exercise(t, `language: python
test_cases:
  - {script: "import os\n\n{{student_code}}half(0)", shown: half(0)}
  - {script: "import main\nprint(main.half(2))", expected_output: "it's\\\n4"}
  - {script: "exec('{{student_code_escaped}}')\nassert half(8) == 1"}
  - {command: ./try.sh "$1", args: [x], expected_output: "IT'S\\\nx"}
  - {command: "test -e test_script.py"}
  - {command: "while :; do :; done", time_limit: 50 ms}
  - {expected_output: it's\}
`)
	r := expect(t, gradertest.New(t), solved(e), crash, pass, pass, pass, crash, grader.TimeLimit, pass)
	contains(t, "the student's own line", r.Tests[0].Stderr, `main.py", line 2, in half`)
	equal(t, "code", r.Tests[0].Code, "half(0)")
}

func TestAHiddenScriptThatDoesNotCompileStaysHidden(t *testing.T) {
	t.Parallel()
	e := sources{"solution/main.c": "int one(void) { return 1; }"}.exercise(t, `language: c
test_cases:
  - {script: "{{student_code}}int main(void) { return marker_5813; }", hidden: true}
  - {command: "gcc -c main.c"}
`)
	r := expect(t, gradertest.New(t), solved(e), grader.CompileError, pass)
	contains(t, "for staff", r.Tests[0].Stderr, "marker_5813")
	equal(t, "leak", strings.Contains(string(must(json.Marshal(r.ForStudent()))(t)), "marker"), false)
	equal(t, "feedback", r.Feedback[0], "1 of 2 tests passed.")
}

func TestGroupsScoreTogetherAndStopEarly(t *testing.T) {
	t.Parallel()
	var cases strings.Builder
	for _, c := range strings.Fields("all:0 all:1 all:0 sum:0 sum:1 min:0 min:1 max:1 max:0 avg:0 avg:1 needy:0 inner:1 inner:0 outer:0 free:0") {
		group, code, _ := strings.Cut(c, ":")
		fmt.Fprintf(&cases, "  - {command: exit %s, group: %s, points: 2}\n", code, group)
	}
	e := sources{"solution/main.py": ""}.exercise(t, `language: python
groups:
  - {name: all, scoring: all, stop_on_failure: true}
  - {name: sum, points: 10}
  - {name: min, scoring: min}
  - {name: max, scoring: max}
  - {name: avg, scoring: average}
  - {name: needy, requires: [max, all]}
  - {name: outer, stop_on_failure: true}
  - {name: inner, group: outer}
  - {name: free, requires: max}
test_cases:
`+cases.String()+"  - {command: exit 1, group: free, hidden: true, points: 0}")
	r := expect(t, gradertest.New(t), solved(e), pass, crash, skip, pass, crash, pass, crash, crash, pass, pass, crash, skip, crash, pass, skip, pass, crash)
	var scores []string
	for _, g := range r.Groups {
		scores = append(scores, fmt.Sprintf("%s %g/%g", g.Name, g.EarnedPoints, g.Points))
	}
	equal(t, "groups", strings.Join(scores, ", "), "all 0/6, sum 5/10, min 0/2, max 2/2, avg 1/2, needy 0/2, outer 2/6, inner 2/4, free 2/2")
	equal(t, "score", r.Score, 37.5)
	equal(t, "a test's own points, which tell nothing of the others", r.Tests[0].EarnedPoints, 2)
}

func TestAGroupStopsAmongTestsThatRunTogether(t *testing.T) {
	t.Parallel()
	e := sources{"solution/main.py": "f = abs"}.exercise(t, `language: python
groups: [{name: g, stop_on_failure: true}]
test_cases:
  - {call: f(1), returns: 1, group: g}
  - {call: f(-1), returns: -1, group: g}
  - {call: f(2), returns: 2, group: g}
  - {call: f(3), returns: 3}
`)
	equal(t, "score", expect(t, gradertest.New(t), solved(e), pass, wrong, skip, pass).Score, 50)
}

// obedientChecker does as the program's output says.
const obedientChecker = `import os, sys
given, answer, folder, *flags = sys.argv[1:]
assert folder.endswith("/") and flags == ["strict"] and open(answer).read() == "secret" and not os.path.exists("main.py")
order, _, value = sys.stdin.read().strip().partition(" ")
if order.endswith(".txt"): open(folder + order, "w").write(value)
if order == "again": open(folder + "nextpass.in", "w").write("remember\n"); open(folder + "notes", "w")
if order == "remember": sys.exit(42 if os.listdir(folder) == ["notes"] and open(given).read() == "remember\n" else 43)
sys.exit(int(value) if order == "exit" else 43 if "message" in order else 42)
`

func TestACheckerSpeaksTheICPCProtocol(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	load := func(orders ...string) *exercises.Exercise {
		manifest := "language: python\nprompts: exact\ncompare: {args: [strict]}\ntest_cases:\n"
		for _, order := range orders {
			manifest += fmt.Sprintf("  - {input: %s, expected_output: secret, points: 4}\n", order)
		}
		return sources{"checker/check.py": obedientChecker, "solution/main.py": "print(input())"}.exercise(t, manifest)
	}
	r := expect(t, g, solved(load("score.txt 1", "score_multiplier.txt 0.5", "score.txt 9", "teammessage.txt Too short.", "judgemessage.txt marker", "again")),
		pass, pass, pass, wrong, wrong, pass)
	equal(t, "points", r.EarnedPoints, 1+2+4+4)
	equal(t, "message", r.Tests[3].Message, "Too short.")
	equal(t, "for staff", r.Tests[4].StaffMessage, "marker")
	equal(t, "for a student", r.ForStudent().Tests[4].StaffMessage, "")

	for order, want := range map[string]string{"exit 0": "exit code 0 instead of 42 or 43", "exit x": "ValueError", "score.txt nan": "no score"} {
		e := load(order)
		_, err := g.Grade(t.Context(), t.Name(), pool.Batch, solved(e))
		if _, ok := errors.AsType[grader.CheckerError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a CheckerError with %q", order, err, want)
		}
	}
}

// With room for one sandbox, each submission holds that and needs another.
func TestACheckerIsBuiltOnceAndManySubmissionsDoNotDeadlock(t *testing.T) {
	t.Parallel()
	config := gradertest.Config(t)
	config.Pool = pool.New(sandboxtest.Backend(t, config.Toolchains.Paths()...), pool.Config{Budget: 1, PerOwner: 1, Cores: 1, MaxWait: 3 * time.Minute})
	t.Cleanup(config.Pool.Close)
	g := grader.New(config)
	e := sources{
		"checker/build":    "#!/bin/sh\ngcc -DSTAMP=\\\"$(date +%N)\\\" -o run check.c",
		"checker/check.c":  "#include <stdio.h>\n#include <unistd.h>\nint main(int n, char **a) { chdir(a[3]); fputs(STAMP, fopen(\"teammessage.txt\", \"w\")); return 42; }",
		"solution/main.py": "",
	}.exercise(t, "language: python\ntest_cases: [{command: 'true'}]")
	stamps := make([]string, 6)
	var all sync.WaitGroup
	for i := range stamps {
		all.Go(func() {
			r, err := g.Grade(t.Context(), fmt.Sprint(i%3), pool.Batch, solved(e))
			if err != nil || r.Score != 100 {
				t.Errorf("got %v and %v, want 100", r.Score, err)
				return
			}
			stamps[i] = r.Tests[0].Message
		})
	}
	all.Wait()
	equal(t, "builds", strings.Join(stamps, ""), strings.Repeat(stamps[0], len(stamps)))
	equal(t, "a stamp's length", len(stamps[0]), 9)
}

func TestAnInteractorTalksWithTheProgram(t *testing.T) {
	t.Parallel()
	e := sources{"interactor/judge.c": `#include <stdio.h>
int main(int n, char **a) {
	int secret, guess;
	fscanf(fopen(a[1], "r"), "%d", &secret);
	for (int turn = 0; turn < 3000 && scanf("%d", &guess) == 1 && guess > 0; turn++) {
		puts(guess == secret ? "yes" : "no");
		fflush(stdout);
		if (guess == secret) return 42;
	}
	return 43;
}`, "solution/main.py": `import sys
how = sys.argv[1]
if how == "crash": sys.exit(3)
if how == "mute": input()
if how == "absurd": print(-1, flush=True)
while how == "absurd": pass
guess = 1
while print(guess, flush=True) or input() != "yes": guess += 1
sys.exit(how == "sour")
`}.exercise(t, `language: python
test_cases:
  - {input: 2, args: [count]}
  - {input: 2000, args: [count]}
  - {input: 2, args: [absurd]}
  - {input: 2, args: [crash]}
  - {input: 2, args: [sour]}
  - {input: 2, args: [mute], time_limit: 0.3}
`)
	r := expect(t, gradertest.New(t), solved(e), pass, pass, wrong, crash, crash, grader.TimeLimit)
	equal(t, "conversation", r.Tests[0].ActualOutput, "program: 1\njudge:   no\nprogram: 2\njudge:   yes\n")
	contains(t, "advice", r.Tests[5].Message, "flush")
}

func TestCheckHoldsSolutionsToTheirLabels(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	e := sources{
		"solution/main.py": "print(input())", "starter/main.py": "",
		"wrong/half/a.py": "print(1)", "wrong/late/a.py": "assert input() == '1'", "wrong/other/a.js": "process.stdin.pipe(process.stdout)",
		"wrong/mislabelled/a.py": "print(1)", "wrong/uncaught/a.py": "print(int(input()))",
	}.exercise(t, `language: python
prompts: exact
compare: icpc
groups: [{name: g, stop_on_failure: true}]
wrong:
  - {name: half, score: 50, expect: wrong_answer, allow: passed}
  - {name: late, expect: runtime_error}
  - {name: mislabelled, expect: accepted}
  - {name: other, expect: accepted}
test_cases: [{input: 1, expected_output: 1, group: g}, {input: 2, expected_output: 2, group: g}]
`)
	gradertest.Need(t, g, "javascript")
	grade := func(job grader.Job) (grader.Result, error) { return g.Grade(t.Context(), t.Name(), pool.Batch, job) }
	check := must(grader.CheckExercise(e, grade))(t)
	var got []string
	for _, l := range check.Wrong {
		got = append(got, fmt.Sprint(l.Name, " ", l.Agrees))
	}
	equal(t, "agreement", strings.Join(got, ", "), "half true, late true, mislabelled false, other true, uncaught false")
	equal(t, "problem", check.Problem, "wrong/uncaught: expected a failed test, but it scores 100 (2 passed)")

	broken := sources{"solution/main.py": "", "checker/a.c": "int main() { return oops; }"}.exercise(t, "language: python\ntest_cases: [{}]")
	contains(t, "problem", must(grader.CheckExercise(broken, grade))(t).Problem, "the checker does not compile:\na.c")
}

func TestTheStackLimitAllowsDeepRecursion(t *testing.T) {
	t.Parallel()
	e := sources{"solution/main.c": "int f(int n) { volatile char pad[1000] = {0}; return n ? f(n - 1) + pad[n % 9] : 0; }\nint main(void) { return f(30000); }"}.
		exercise(t, "language: c\nstack_limit: 64\noptimize: true\ntest_cases: [{compare: exit_code}]")
	expect(t, gradertest.New(t), solved(e), pass)
}

func TestCheckersAndWrittenFilesAreBounded(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for _, c := range []struct{ script, keys, says string }{
		{`echo 1 >"$3nextpass.in"; exit 42`, "", "more than 10 passes"},
		{"while :; do :; done", ", time_limit: 0.02", "time limit"},
		{"dd if=/dev/zero bs=33M count=1 | sleep 60", ", memory_limit: 32", "32 MB"},
	} {
		e := sources{"checker/run": "#!/bin/sh\n" + c.script, "solution/main.py": "print(input())"}.
			exercise(t, "language: python\nprompts: exact\nchecker: {language: shell"+c.keys+"}\ntest_cases: [{input: 1}]\n")
		_, err := g.Grade(t.Context(), t.Name(), pool.Batch, solved(e))
		fault, _ := errors.AsType[grader.CheckerError](err)
		contains(t, fmt.Sprint(err), string(fault), c.says)
	}
	// Trailing spaces are no difference, so the size alone fails the second.
	const test = "  - {input: %d, expected_files: {out.txt: x}}\n"
	e := sources{"solution/main.py": "open('out.txt', 'w').write('x'.ljust(int(input())))"}.
		exercise(t, fmt.Sprintf("language: python\ntest_cases:\n"+test+test, 256<<10, 256<<10+1))
	expect(t, g, solved(e), pass, wrong)
}
