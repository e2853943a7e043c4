package authoring

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"sparkler/exercises"
)

func TestEditingKeepsWhatTheEditorCannotShow(t *testing.T) {
	e, err := exercises.LoadFS(fstest.MapFS{
		"checker/a.c": {}, "support/lib.py": {}, "wrong/slow/a.py": {},
		"exercise.yaml": {Data: []byte(`id: x
language: python
stack_limit: 64
compare: {args: [strict]}
groups: [{name: first, scoring: all}, {name: second, requires: first}]
wrong: [{name: slow, expect: time_limit}]
test_cases:
  - {input: 1, args: [a], files: {in.txt: b}, expected_files: {out.txt: c}, group: first, message: Look.}
  - {script: "{{student_code}}f()", shown: f(), expected_output: a+, compare: pattern, time_limit: 1, group: second}
`)},
	}, ".")
	if err != nil {
		t.Fatal(err)
	}
	var d Document
	if err := json.Unmarshal([]byte(quote(documentOf(e, 1, 1))), &d); err != nil {
		t.Fatal(err)
	}
	if got, problems := d.exercise(e); got == nil || got.Digest() != e.Digest() {
		t.Fatalf("got %+v and %v, want %+v", got, problems, e)
	}

	d.Tests, d.Title = d.Tests[1:], "New"
	d.Tests[0].Name = "Renamed"
	got, problems := d.exercise(e)
	if got == nil || got.Title != "New" || got.Tests[0].Name != "Renamed" || got.Tests[0].Shown != "f()" || len(got.Groups) != 1 || got.Checker == nil {
		t.Errorf("got %+v and %v, want the edits, with the script and the checker", got, problems)
	}
	d.Tests[0].ExpectedOutput = "a("
	if _, problems := d.exercise(e); !strings.Contains(fmt.Sprint(problems), "not a valid pattern") {
		t.Errorf("got %v, want a problem with the pattern", problems)
	}
}
