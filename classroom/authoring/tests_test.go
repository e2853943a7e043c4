package authoring

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"sparkler/exercises"
)

// everything has each kind of test, and each key that goes with one.
func everything(t *testing.T) *exercises.Exercise {
	t.Helper()
	long := strings.Repeat("a", 300)
	e, err := exercises.LoadFS(fstest.MapFS{
		"checker/a.c": {}, "interactor/run": {}, "support/lib.py": {}, "wrong/slow/a.py": {}, "wrong/in c/a.c": {},
		"solution/main.py": {Data: []byte("pass")}, "tests/test_a.py": {}, "tests/hidden_b.py": {}, "tests/values.txt": {},
		"exercise.yaml": {Data: []byte(`id: x
language: python
stack_limit: 64
optimize: true
compare: {args: [strict, "it's", ""]}
checker: {time_limit: 3, memory_limit: 64, main: a.c}
groups: [{name: outer, points: 5}, {name: first, scoring: all, group: outer}, {name: "a, b", requires: first, stop_on_failure: true}]
wrong: [{name: slow, expect: [time_limit, memory_limit], allow: passed, score: [0, 50]}]
test_cases:
  - {input: 1, args: [a, "b\nc"], files: {in.txt: b}, expected_files: {out.txt: c}, group: first, message: Look.}
  - {script: "{{student_code}}f()", shown: f(), expected_output: a+, compare: pattern, time_limit: 1, group: "a, b"}
  - {script: ` + long + `, files: {a/b.txt: "\x7f"}, compare: {}}
  - {command: ls, expected_files: {a.bak: ` + long + `}, compare: {any_order: true, ignore_case: true, relative_tolerance: 1e-7}}
  - {call: 'f("a: b", x=1)', returns: "it's # \u0085", leaves: [[1]], tolerance: 0.5, input: a}
  - {call: f(), raises: "KeyError: a", expected_output: "", compare: exact}
  - {unit: test_a.py, case: T.a, points: 2}
  - {unit: hidden_b.py, case: T.b, hidden: false}
  - {generator: print(1), tries: 3, per_student: true, args: [a], files: {a: b}, compare: tokens}
  - {generator: f(), generator_language: c, generates: call, same: [raises, output], tolerance: 0.1, compare: exact}
`)},
	}, ".")
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func decode(t *testing.T, text []byte) (d Document) {
	t.Helper()
	if err := json.Unmarshal(text, &d); err != nil {
		t.Fatal(err)
	}
	return d
}

// sent returns an exercise's document as it comes back from the editor.
func sent(t *testing.T, e *exercises.Exercise) Document {
	t.Helper()
	text, err := json.Marshal(documentOf(e, 1, 1))
	if err != nil {
		t.Fatal(err)
	}
	return decode(t, text)
}

func TestADocumentHoldsEveryKindOfTestByItself(t *testing.T) {
	e := everything(t)
	d := sent(t, e)
	if slices.ContainsFunc(d.Tests, func(t Test) bool { return t.Rest != nil }) {
		t.Errorf("got %+v, want no test with a part that the editor cannot show", d.Tests)
	}
	if got, problems := d.exercise(&exercises.Exercise{}); got == nil || got.Digest() != e.Digest() {
		t.Fatalf("got %+v and %v, want %+v", got, problems, e)
	}
}

func TestWhatWasTypedForAnotherKindHasNoEffect(t *testing.T) {
	d := sent(t, everything(t))
	d.Tests[0].Kind, d.Tests[0].Keys["call"], d.Tests[0].Keys["returns"] = kindCall, "f()", "some words"
	d.Tests[6].Kind, d.Tests[7].Kind = "", ""
	got, problems := d.exercise(&exercises.Exercise{})
	if got == nil || got.Tests[0].Args != nil || got.Tests[0].Call.Returns != "'some words'" || got.UnitFiles != nil {
		t.Errorf("got %+v and %v, want a plain call and no unit test files", got, problems)
	}
}

func TestAnExerciseThatIsMarkedByHandHasNoTests(t *testing.T) {
	d := sent(t, everything(t))
	d.ByHand = true
	got, problems := d.exercise(&exercises.Exercise{})
	if got == nil || len(got.Tests) > 0 || !sent(t, got).ByHand {
		t.Errorf("got %+v and %v, want no tests", got, problems)
	}
}

func TestWorkKeptInTheFirstFormatLosesNothing(t *testing.T) {
	origin := everything(t)
	d := decode(t, []byte(`{"id": "x", "language": "python", "settings": {}, "tests": [
		{"name": "A", "points": "3", "expected_output": "b", "rest": {"script": "f()", "group": "first"}},
		{"name": "B", "rest": {"call": {"expression": "f()", "returns": "1"}, "group": "a, b"}}]}`))
	got, problems := d.exercise(origin)
	if got == nil || got.Tests[0].Script != "f()" || got.Tests[0].Points != 3 || got.Tests[1].Call == nil ||
		got.Checker == nil || len(got.Wrong) != 2 || got.StackLimit != 64 {
		t.Errorf("got %+v and %v, want its tests with the origin's judging", got, problems)
	}
}

func TestAProblemWithAKindOfTestNamesItsPlace(t *testing.T) {
	e := everything(t)
	for want, spoil := range map[string]func(*Document){
		"{Test 1 a quote in the arguments":        func(d *Document) { d.Tests[0].Keys["args"] = "it's" },
		"{Test 1 the file name":                   func(d *Document) { d.Tests[0].Files[0].Name = "../exercise.yaml" },
		"{Test 1 there is no kind":                func(d *Document) { d.Tests[0].Kind = "solution" },
		"not a valid pattern":                     func(d *Document) { d.Tests[1].ExpectedOutput = "a(" },
		"{Test 2 write its script":                func(d *Document) { d.Tests[1].Keys["script"] = " " },
		"{Test 5 returns cannot be read":          func(d *Document) { d.Tests[4].Keys["returns"] = "[1\nhidden: true" },
		"{Test 6 say what the call returns":       func(d *Document) { d.Tests[5].Keys = Keys{"call": "f()"} },
		"{Test 7 there is no .py file":            func(d *Document) { d.Tests[6].Keys["unit"] = "gone.py" },
		"{Group 3 no test is in it":               func(d *Document) { d.Tests[1].Keys["group"] = "" },
		"{Group 1 points must be":                 func(d *Document) { d.Groups[0].Keys["points"] = "x" },
		"{Judging the rule interactor needs":      func(d *Document) { d.Compare["rule"], d.Interactor = "interactor", nil },
		"{checker time_limit must be":             func(d *Document) { d.Checker.Keys["time_limit"] = "x" },
		"{Wrong solution 1 give it a name":        func(d *Document) { d.Wrong[0].Keys["name"] = "a/b" },
		"{Wrong solution 1 the file name":         func(d *Document) { d.Wrong[0].Keys["name"] = ".." },
		"{Wrong solution 2 another is named":      func(d *Document) { d.Wrong[0].Keys["name"] = "slow" },
		"{Wrong solution 2 score must be":         func(d *Document) { d.Wrong[1].Keys["min_score"] = "60" },
		"{tests/a.bak an exercise does not keep ": func(d *Document) { d.UnitFiles = append(d.UnitFiles, exercises.File{Name: "a.bak"}) },
	} {
		d := sent(t, e)
		spoil(&d)
		if got, problems := d.exercise(e); got != nil || !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("got %v, want %q", problems, want)
		}
	}
}

func TestArgumentsAreReadAsTheyAreShown(t *testing.T) {
	if got, err := splitArguments(` -n "two \"words" a\d+ $HOME x'y z'`); err != nil || !slices.Equal(got, []string{"-n", `two "words`, `a\d+`, "$HOME", "xy z"}) {
		t.Errorf("got %q and %v", got, err)
	}
	random, letters := rand.New(rand.NewPCG(1, 2)), []rune("a '\"\\\né$")
	for range 500 {
		args := make([]string, random.IntN(4))
		for i := range args {
			for range random.IntN(5) {
				args[i] += string(letters[random.IntN(len(letters))])
			}
		}
		line := exercises.Test{Args: args}.Arguments()
		if got, err := splitArguments(line); err != nil || !slices.Equal(got, args) {
			t.Fatalf("%s: got %q and %v, want %q", line, got, err, args)
		}
	}
}
