package authoring

import (
	"fmt"
	"strings"
	"testing"

	"sparkler/exercises"
)

func TestOpeningAndSavingChangesNoExercise(t *testing.T) {
	all, err := exercises.Builtin()
	if err != nil {
		t.Fatal(err)
	}
	odd := *all[0]
	odd.Solution, odd.Images = nil, []exercises.DataFile{{Name: "a.png", Content: []byte{0, 255}}}
	odd.Tests = []exercises.Test{
		{Name: "2", Input: strings.Repeat("a\r\n", 100), ExpectedOutput: "<\u2028\"007\">", Points: 0.25},
		{Name: "1", Input: strings.Repeat("b\n", 1<<20), Hidden: true},
	}
	for _, e := range append(all, &odd) {
		got, problems := documentOf(e, 1, 1).exercise(e)
		if got == nil || got.Digest() != e.Digest() {
			t.Errorf("%s came back changed, with the problems %v", e.ID, problems)
		}
	}
}

func TestAProblemNamesItsPlaceInTheEditor(t *testing.T) {
	for want, spoil := range map[string]func(*Document){
		"{Test 2 points must be":            func(d *Document) { d.Tests[1].Points = "many" },
		"{Test 2 another test is named":     func(d *Document) { d.Tests[0].Name, d.Tests[1].Name = "Same", "Same " },
		"there are no tests":                func(d *Document) { d.Tests = nil },
		"{Hint 1 a hint is empty":           func(d *Document) { d.Hints = []string{" "} },
		"{Settings time_limit must be":      func(d *Document) { d.Settings = map[string]string{"time_limit": "1,5"} },
		"{starter the file name":            func(d *Document) { d.Starter = []exercises.File{{Name: "../main.py"}} },
		"{data/a.bak an exercise does not":  func(d *Document) { d.Data = []Attachment{{Name: "a.bak"}} },
		"{images/a.pdf an exercise does no": func(d *Document) { d.Images = []Attachment{{Name: "a.pdf"}} },
		"{data/a the server does not have":  func(d *Document) { d.Data = []Attachment{{Name: "a", Stored: true}} },
	} {
		d := Document{Format: documentFormat, ID: "a", Language: "python", Tests: []Test{{}, {}}}
		spoil(&d)
		if e, problems := d.exercise(&exercises.Exercise{}); e != nil || !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("got %v, want %q", problems, want)
		}
	}
}
