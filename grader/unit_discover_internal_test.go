package grader

import (
	"testing"
	"time"

	"sparkler/exercises"
)

func TestOnlyNamesThatAreSpelledOutCountAsFixed(t *testing.T) {
	for f, sources := range map[*framework]map[string]bool{
		jest: {
			`describe("a", () => test('it\'s', f))`: true, "test(\n  'a',\n  f)": true,
			"test(`at ${Date.now()}`, f)": false, `it("at " + now, f)`: false, `test(title, f)`: false, `test.each(rows)("%d", f)`: false,
		},
		catch2: {`TEST_CASE("a", "[b]") {} SCENARIO("c") {}`: true, `TEST_CASE(name()) {}`: false, `TEST_CASE("at " __TIME__) {}`: false},
	} {
		for source, want := range sources {
			if got := f.fixedNames(source); got != want {
				t.Errorf("%s: got %v, want %v", source, got, want)
			}
		}
	}
}

func TestOnlyTheSolutionIsSparedTheRunThatItHasPassed(t *testing.T) {
	for name, change := range map[string]func(*Job, *fileRun){
		"":                func(*Job, *fileRun) {},
		"another program": func(j *Job, _ *fileRun) { j.Program.Files = []exercises.File{{Name: "Main.java"}} },
		"another limit":   func(j *Job, _ *fileRun) { j.Tests[0].TimeLimit = time.Second },
		"a failure":       func(_ *Job, r *fileRun) { r.endings["a"] = ending{verdict: WrongAnswer} },
		"a further case":  func(_ *Job, r *fileRun) { r.started = append(r.started, exercises.Case{}) },
		"computed names":  func(_ *Job, r *fileRun) { r.fixedNames = false },
	} {
		unit := exercises.Unit{File: "T.java", Case: "a"}
		e := &exercises.Exercise{Language: "java", Solution: []exercises.File{{Name: "Main.java", Content: "right"}}, Tests: []exercises.Test{{Unit: &unit}}}
		job := NewJob(e, e.Solution)
		run := &fileRun{file: unit.File, fixedNames: true, started: []exercises.Case{{Unit: unit}}, endings: map[string]ending{"a": {verdict: Passed}}}
		change(&job, run)
		if got := (Discovery{e, []*fileRun{run}}).Spare(job).ran[unit.File] != nil; got != (name == "") {
			t.Errorf("with %q: got spared = %v", name, got)
		}
	}
}
