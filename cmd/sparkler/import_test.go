package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sparkler/exercises"
)

const scoringValidator = `import sys
given, answer = int(sys.stdin.read() or 99), int(open(sys.argv[2]).read())
if given > answer: sys.exit(43)
open(sys.argv[3] + "score.txt", "w").write(str(given))
sys.exit(42)
`

func importWritesExercisesThatPassTheCheck(t *testing.T, program string) {
	d := newDesk(t, program, map[string]string{
		"in/most/problem.yaml":                     "type: scoring\nvalidation: custom score\nlimits: {time_resolution: 7}\n",
		"in/most/output_validators/judge.py":       scoringValidator,
		"in/most/data/secret/1.in":                 "20\n",
		"in/most/data/secret/1.ans":                "40\n",
		"in/most/submissions/accepted/a.py":        "print(input())\n",
		"in/most/submissions/accepted/b.py":        "print(2 * int(input()))\n",
		"in/most/submissions/accepted/c.hs":        "main = return ()\n",
		"in/most/submissions/wrong_answer/over.py": "print(41)\n",
		"in/most/data/secret/testdata.yaml":        "on_reject: continue\ngrader_flags: accept_if_any_accepted\n",
		"in/most/data/secret/2.in":                 "1\n",
		"in/most/data/secret/2.ans":                "2\n",
		"in/most/submissions/accepted/some.py":     "print(40)\n",
		"in/hello/autograding.json":                `{"tests": [{"setup": "echo Hi > word", "run": "python3 hello.py", "input": "Ada", "output": "Hi Ada"}]}`,
		"in/hello/solution/hello.py":               "print(open('word').read().strip(), input(), '!')\n",
		"in/quiz.xml": `<quiz><question type="essay"><name><text>Discuss</text></name></question>
			<question type="coderunner"><name><text>Ask</text></name><coderunnertype>python3_w_input</coderunnertype><answer>def ask(): return input("Name? ")</answer>
			<testcases><testcase><testcode><text>print(len(ask()))</text></testcode><stdin><text>Ada</text></stdin><expected><text>Name? Ada&#10;3</text></expected></testcase></testcases></question>
			<question type="coderunner"><name><text>Own</text></name><coderunnertype>python3</coderunnertype><grader>TemplateGrader</grader><answer>"right"</answer>
			<template>print('{"fraction": %d}' % ("right" in """{{ STUDENT_ANSWER | e('py') }}"""))</template></question>
			<question type="coderunner"><name><text>Via</text></name><coderunnertype>python3</coderunnertype><acelang>nodejs</acelang><answer>console.log("a\\b".length + require("fs").readFileSync(0, "utf8"))</answer>
			<template>import os; os.execvp("node", ["node", "-e", """{{ STUDENT_ANSWER | e('py') }}"""])</template>
			<testcases><testcase><stdin><text>x</text></stdin><expected><text>3x</text></expected></testcase></testcases></question></quiz>`,
		"taken/most/precious.txt": "mine",
	})
	report := d.expect(0, "Imported 5 of 6.", "", "import", "in", "--out", "out")
	for _, want := range []string{"quiz.xml: Discuss: not imported", "Not carried over: submissions/accepted/c.hs", "accepted-b-py does better", "wrong/accepted-some-py fails a test"} {
		if !strings.Contains(report, want) {
			t.Errorf("got %s, want %q in it", report, want)
		}
	}
	if e, err := exercises.Load(filepath.Join(d.dir, "out/most")); err != nil || e.TimeLimit != 7*time.Second || e.Tests[0].Points != 40 || e.Wrong[1].Score.Min < 0.1 {
		t.Errorf("got %+v, %v, want one step of the time resolution, the best solution's 40 points, and a partial one that must earn some", e, err)
	}
	if got := d.expect(0, "", "", "check", "--strict", "out"); strings.Count(got, ": ok") != 5 {
		t.Errorf("got %s, want five that pass", got)
	}

	if got := d.expect(1, "Imported 0 of 1.", "", "import", "in/most", "--out", "out"); !strings.Contains(got, "--overwrite") {
		t.Errorf("got %s, want the way to replace it", got)
	}
	if got := d.expect(0, "", "", "import", "in/most", "--out", "out", "--overwrite", "--no-run"); !strings.Contains(got, "replaced") || !strings.Contains(got, "Not carried over: the time limit") {
		t.Errorf("got %s, want it replaced, without a time limit", got)
	}
	d.expect(1, "", "", "import", "in/most", "--out", "taken", "--overwrite")
	if kept, err := os.ReadFile(filepath.Join(d.dir, "taken/most/precious.txt")); string(kept) != "mine" {
		t.Errorf("got %q, %v, want a folder that is no exercise left alone", kept, err)
	}
	d.expect(1, "nothing that can be imported", "", "import", "taken", "--out", "out")
}
