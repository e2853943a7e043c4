package importer_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sparkler/exercises"
)

const (
	autograding = ".github/classroom/autograding.json"
	workflow    = ".github/workflows/classroom.yml"
)

var repository = tree{
	autograding: `{"tests": [
		{"name": "Greets", "setup": "sudo -H pip3 install pytest", "run": "python3 hello.py", "input": "Ada", "output": "Hi Ada", "comparison": "exact", "timeout": 2, "points": 3},
		{"name": "Greets", "setup": "apt-get update && make data", "run": "pytest", "input": "", "output": "", "comparison": "included", "timeout": 10, "points": null}]}`,
	"README.md": "# Say hello\n\nGreet.\n", "hello.py": "# here\n", "hello_test.py": "def test(): pass\n", "solution/hello.py": "print('Hi', input())\n",
}

const steps = `
jobs:
  grade:
    steps:
      - uses: actions/checkout@v4
      - {name: Prepare, run: ./prepare}
      - uses: classroom-resources/autograding-io-grader@v1
        with: {test-name: Sum, command: node sum.js, input: 1 2, expected-output: 3, comparison-method: contains, timeout: 1, max-score: 5}
`

func TestAClassroomRepositoryIsCarriedOver(t *testing.T) {
	im := repository.read(t)
	e := im.Exercise
	equal(t, "heading", []string{e.Title, e.Description, e.Language, e.Main}, []string{"Say hello", "Greet.\n", "python", "hello.py"})
	equal(t, "tests", e.Tests, []exercises.Test{
		{Name: "Greets", Command: "python3 hello.py", Shown: "python3 hello.py", Input: "Ada", ExpectedOutput: "Hi Ada", Points: 3, TimeLimit: 2 * time.Minute, Compare: &exercises.Compare{Rule: exercises.RuleClassroomExact}},
		{Name: "Greets (2)", Command: "( true && make data\n) >&2 </dev/null || exit\npytest", Shown: "pytest", TimeLimit: 5 * time.Minute, Compare: &exercises.Compare{Rule: exercises.RuleExitCode}},
	})
	equal(t, "starter", asTree(e.Starter), tree{"hello.py": "# here\n", "hello_test.py": "def test(): pass\n"})
	equal(t, "support", asTree(e.Support), tree{"hello_test.py": "def test(): pass\n"})
	equal(t, "solution", asTree(e.Solution)["hello.py"], repository["solution/hello.py"])
	wantOmitted(t, im, "the command sudo -H pip3 install pytest", "the command apt-get update", "the timeout of 10 minutes")
	repository.with(autograding, `{"tests": [{"run": "x", "comparison": "fuzzy"}]}`).wantRefusal(t, `"fuzzy"`)
	repository.with(autograding, `{"tests": [{"run": "x", "points": "many"}]}`).wantRefusal(t, `"many" is not a number`)
}

func TestWhatAClassroomRepositoryLosesIsNamed(t *testing.T) {
	im := tree{
		autograding: `{"tests": [{"run": "sh .github/tests/run.sh"}]}`, workflow: "", ".github/tests/run.sh": "", ".github/.keep": "",
		"README.md": "![](img/shown.png)", "img/shown.png": smallPNG, "img/input.png": smallPNG,
		"LICENSE": "", "LICENSE_plate.py": "", ".flake8": "", "tests/.more/a.py": "", ".gitignore": "", ".git/config": "",
	}.read(t)
	wantOmitted(t, im, ".github/tests/run.sh", "img/input.png", "LICENSE", ".flake8", "tests/.more")
	equal(t, "starter", asTree(im.Exercise.Starter), tree{"LICENSE_plate.py": ""})
}

func TestAWorkflowsStepsAreTests(t *testing.T) {
	im := tree{workflow: steps}.read(t)
	test := im.Exercise.Tests[0]
	equal(t, "the test", fmt.Sprintln(im.Exercise.Main, test.Command, test.ExpectedOutput, test.Compare.Rule, test.Points), "sum.js node sum.js 3 contains 5\n")
	wantOmitted(t, im, "the step Prepare")
}

func TestEveryClassroomTestKeepsItsCommandTextsAndPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tests []map[string]any
		for range rapid.IntRange(1, 5).Draw(t, "tests") {
			tests = append(tests, map[string]any{
				"name": rapid.String().Draw(t, "name"), "run": rapid.StringMatching(`python3 a\.py( [a-z;&|'"]{1,6}){0,3}`).Draw(t, "run"), "points": rapid.IntRange(1, 50).Draw(t, "points"),
				"input": rapid.StringMatching(`[ -~\né]{0,40}`).Draw(t, "input"), "output": rapid.StringMatching(`[ -~\né]{1,40}`).Draw(t, "output"),
			})
		}
		data, _ := json.Marshal(map[string]any{"tests": tests})
		got := tree{"autograding.json": string(data)}.read(t).Exercise.Tests
		for i, want := range tests {
			equal(t, "a test", []any{got[i].Command, got[i].Input, got[i].ExpectedOutput, int(got[i].Points)}, []any{want["run"], want["input"], want["output"], want["points"]})
		}
	})
}

func FuzzAutograding(f *testing.F) { fuzz(f, repository, autograding, "README.md") }

func FuzzWorkflow(f *testing.F) { fuzz(f, tree{workflow: steps}, workflow) }
