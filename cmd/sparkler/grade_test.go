package main

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"sparkler/grader"
)

const sumExercise = `id: sum
title: Sum
language: python
description: Add two numbers.
starter_code: "# your code here\n"
solution: "a, b = map(int, input().split())\nprint(a + b)\n"
hints: [Use split.]
test_cases:
  - {name: Basic, input: "2 3", expected_output: "5"}
  - {name: Large, input: "5813581 1", expected_output: "5813582", points: 2, hidden: true}
`

// desk is a folder of files in which the built command is run.
type desk struct {
	*testing.T
	program, dir string
}

func newDesk(t *testing.T, program string, files map[string]string) desk {
	t.Helper()
	d := desk{t, program, t.TempDir()}
	for name, content := range files {
		path := filepath.Join(d.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func (d desk) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.Context(), d.program, args...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), "SPARKLER_ISOLATION=jail")
	return cmd
}

// expect runs the command, and checks its exit code and a part of its stderr.
func (d desk) expect(code int, inStderr, stdin string, args ...string) string {
	d.Helper()
	var stdout, stderr strings.Builder
	cmd := d.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != code || !strings.Contains(stderr.String(), inStderr) {
		d.Fatalf("sparkler %v: got %v and stderr %q, want exit code %d and %q", args, err, &stderr, code, inStderr)
	}
	return stdout.String()
}

func TestRunGradeAndCheck(t *testing.T) {
	program := buildServerBinary(t).path
	for name, test := range map[string]func(*testing.T, string){
		"a file adds a language":                            addedLanguagesWork,
		"run passes on streams and the exit code":           runPassesOnStreams,
		"run streams, and ends though stdin stays open":     runStreams,
		"grade prints in order and survives bad paths":      gradePrintsInOrder,
		"grade explains a failure and keeps hidden tests":   gradeExplains,
		"similarity finds the copy and names what it skips": similarityFindsCopies,
		"check accepts a sound exercise and rejects others": checkJudgesExercises,
		"check reports mutations, and grade a shrunk input": checkMutatesAndGradeShrinks,
		"import writes exercises that pass the check":       importWritesExercisesThatPassTheCheck,
	} {
		t.Run(name, func(t *testing.T) { test(t, program) })
	}
}

func runPassesOnStreams(t *testing.T, program string) {
	d := newDesk(t, program, map[string]string{
		"app/start.py": "\ufeffimport sys, lib\r\nprint(lib.twice(input()))\r\nprint('oh', file=sys.stderr)\r\nsys.exit(3)\r\n",
		"app/lib.py":   "def twice(s): return s * 2\n",
		"notes":        "print('plain')",
		"flood.py":     "while True: print('x' * 1000)",
		"bad.c":        "int main( {",
	})
	if got := d.expect(3, "oh\n", "é\n", "run", "app/start.py", "app/lib.py"); got != "éé\n" {
		t.Errorf("got stdout %q, want éé", got)
	}
	if got := d.expect(0, "", "", "run", "--language=python", "notes"); got != "plain\n" {
		t.Errorf("got stdout %q, want plain", got)
	}
	d.expect(137, "output limit", "", "run", "flood.py")
	d.expect(1, "bad.c:1", "", "run", "bad.c")
	d.expect(1, "--language", "", "run", "notes")
	d.expect(1, `unknown language "cobol"`, "", "run", "--language=cobol", "notes")
	d.expect(1, "missing.py", "", "run", "missing.py")
}

func runStreams(t *testing.T, program string) {
	cmd := newDesk(t, program, map[string]string{"a.py": "print('ready')\nprint(input())"}).command("run", "a.py")
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	lines := bufio.NewReader(stdout)
	if line, err := lines.ReadString('\n'); line != "ready\n" {
		t.Fatalf("before any input: got %q, %v, want ready", line, err)
	}
	_, _ = io.WriteString(stdin, "hi\n")
	rest, _ := io.ReadAll(lines)
	if err := cmd.Wait(); err != nil || string(rest) != "hi\n" {
		t.Errorf("got %q, %v, want hi", rest, err)
	}
}

func gradePrintsInOrder(t *testing.T, program string) {
	const right = "print(sum(map(int, input().split())))\r\n"
	d := newDesk(t, program, map[string]string{
		"sum.yaml":            sumExercise,
		"slow answer.txt":     "\ufeffimport time\r\ntime.sleep(0.3)\r\n" + right,
		"five.py":             "print(5)",
		"huge.py":             strings.Repeat("#", 2<<20),
		"ada/hw/main.py":      "import work",
		"ada/hw/work.py":      right,
		"ada/hw/report.pdf":   "%PDF\x00\x01",
		"ada/.git/config":     "",
		"linked/notes.txt":    "",
		"secret/solution.txt": right,
	})
	if err := os.Symlink("../secret/solution.txt", filepath.Join(d.dir, "linked/main.py")); err != nil {
		t.Fatal(err)
	}
	want := []struct {
		path  string
		score float64
		error string
	}{
		{"slow answer.txt", 100, ""}, {"five.py", 33.33, ""}, {"huge.py", 0, "larger than"},
		{"missing.py", 0, "no such file"}, {"linked", 0, "link"}, {"ada", 100, ""},
	}
	args := []string{"grade", "--json", "sum.yaml"}
	for _, w := range want {
		args = append(args, w.path)
	}
	lines := strings.Split(strings.TrimSpace(d.expect(1, "1 of 6", "", args...)), "\n")
	if len(lines) != len(want) {
		t.Fatalf("got %d lines, want %d: %q", len(lines), len(want), lines)
	}
	for i, w := range want {
		var got struct {
			grader.Result
			Error string
		}
		err := json.Unmarshal([]byte(lines[i]), &got)
		if err != nil || got.Path != w.path || got.Score != w.score || !strings.Contains(got.Error+strings.Join(got.Feedback, ""), w.error) {
			t.Errorf("line %d: got %s, want %+v", i+1, lines[i], w)
		}
	}
}

func gradeExplains(t *testing.T, program string) {
	d := newDesk(t, program, map[string]string{"sum.yaml": sumExercise, "leak.py": "raise ValueError(input())"})
	text := d.expect(0, "", "", "grade", "sum.yaml", "leak.py")
	for _, want := range []string{"leak.py: 0/100", "ValueError: 2 3", "Large (hidden)", "Hint: Use split."} {
		if !strings.Contains(text, want) {
			t.Errorf("got\n%s\nwant %q in it", text, want)
		}
	}
	if text += d.expect(0, "", "", "grade", "--json", "sum.yaml", "leak.py"); strings.Contains(text, "581358") {
		t.Errorf("the hidden test leaked:\n%s", text)
	}
	text = d.expect(0, "", "", "grade", "--json", "--show-hidden", "sum.yaml", "leak.py")
	if !strings.Contains(text, "ValueError: 5813581") || !strings.Contains(text, `"actual_output":"[hidden]"`) {
		t.Errorf("with --show-hidden: got %s, want the hidden test's stderr beside [hidden]", text)
	}
	d = newDesk(t, program, map[string]string{
		"one.yaml": "language: python\ntest_cases: [{input: 7, expected_output: 8}]", "quiet.py": "input(); print(9)", "asks.py": "input('n? '); print(9)",
		"x/exercise.yaml": "language: python\ntest_cases: [{input: 1}]", "x/checker/c.py": "1 / 0",
	})
	const compared = "    output:\n      | 9\n"
	text = d.expect(0, "", "", "grade", "one.yaml", "quiet.py", "asks.py")
	if !strings.Contains(text, compared+"\n") || !strings.Contains(text, compared+"    terminal:\n      | n? 7\n      | 9\n") {
		t.Errorf("got\n%s\nwant each output as it was compared, and a terminal only where there are prompts", text)
	}
	d.expect(1, "\n  ZeroDivisionError", "", "grade", "x", "quiet.py")
}

func checkJudgesExercises(t *testing.T, program string) {
	d := newDesk(t, program, map[string]string{
		"good.yaml":   sumExercise,
		"wrong.yaml":  strings.Replace(sumExercise, "a + b", "a * b", 1),
		"solved.yaml": strings.Replace(sumExercise, "# your code here", "print(sum(map(int, input().split())))", 1),
		"typo.yaml":   strings.Replace(sumExercise, "hints:", "hnts:", 1),

		"labelled/exercise.yaml":   sumExercise + "wrong: [{name: five, expect: runtime_error}]",
		"labelled/wrong/five/a.py": "print(5)",
		"five.c":                   "#include <stdio.h>\nint main(void) { puts(\"5\"); }",
	})
	d.expect(0, "sum: warning: wrong/five: expected runtime_error, but it scores 33.33", "", "check", "labelled")
	if got := d.expect(1, "", "", "check", "--json", "--strict", "labelled"); !strings.Contains(got, `"agrees":false,"score":33.33,"verdicts":{"passed":1,"wrong_answer":1}`) {
		t.Errorf("as JSON: got %s, want the labelled solution's verdicts", got)
	}
	if got := d.expect(0, "", "", "grade", "labelled", "five.c"); !strings.Contains(got, "1 of 2 tests") {
		t.Errorf("in another language: got %s, want one test passed", got)
	}
	d.expect(0, "", "", "check", "good.yaml")
	d.expect(1, "the solution scores 0", "", "check", "wrong.yaml")
	d.expect(1, "the starter already scores 100", "", "check", "solved.yaml")
	if got := d.expect(1, "typo.yaml:7", "", "check", "typo.yaml", "good.yaml"); got != "sum: ok\n" {
		t.Errorf("beside a broken exercise: got %q, want the sound one checked", got)
	}
}
