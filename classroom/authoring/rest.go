package authoring

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"testing/fstest"

	"sparkler/exercises"
)

// editedFields are those of an Exercise that a Document holds. The others come
// from its origin, so that the editor loses nothing that it cannot show.
var editedFields = []string{
	"ID", "Title", "Language", "Description", "Main", "Starter", "ReadOnly", "Solution", "Data", "Images", "PassingScore",
	"TimeLimit", "RunTimeLimit", "MemoryLimit", "DiskLimit", "OutputLimit", "SourceLimit", "ProcessLimit",
	"Prompts", "Hints", "Rules", "Tests", "StackLimit", "Optimize", "Template",
	"Compare", "Checker", "Interactor", "Groups", "Support", "Wrong", "UnitFiles",
}

// editedTestFields are likewise those that a Test holds.
var editedTestFields = []string{
	"Name", "Input", "ExpectedOutput", "Points", "Hidden", "Args", "Files", "ExpectedFiles", "Compare",
	"Group", "Message", "TimeLimit", "Shown", "Script", "Command", "Call", "Unit", "Generator", "Cell",
}

// withFields returns base with the named fields of other.
func withFields[T any](base, other T, names []string) T {
	for _, name := range names {
		reflect.ValueOf(&base).Elem().FieldByName(name).Set(reflect.ValueOf(other).FieldByName(name))
	}
	return base
}

// restOf returns what a test has beyond the editor's fields, or nil.
func restOf(t exercises.Test) *exercises.Test {
	if t = withFields(t, exercises.Test{}, editedTestFields); reflect.ValueOf(t).IsZero() {
		return nil
	}
	return &t
}

// withRest completes an exercise that was read from the document's own fields.
func (d Document) withRest(edited, origin *exercises.Exercise) (*exercises.Exercise, []Problem) {
	whole := withFields(*origin, *edited, editedFields)
	whole.Tests = slices.Clone(edited.Tests)
	for i, t := range d.Tests {
		if t.Rest != nil {
			whole.Tests[i] = withFields(*t.Rest, edited.Tests[i], editedTestFields)
		}
	}
	if reflect.DeepEqual(&whole, edited) {
		return edited, nil
	}
	return reread(&whole)
}

// upgraded returns the document in today's format. One of format 0 left all
// judging to its origin, and had all but five of a test's fields in Rest.
func (d Document) upgraded(origin *exercises.Exercise) Document {
	if d.Format >= documentFormat {
		return d
	}
	settings := Keys{}
	maps.Copy(settings, d.Settings)
	d.Format, d.Settings, d.Tests = documentFormat, settings, slices.Clone(d.Tests)
	d.setJudging(origin)
	for i, old := range d.Tests {
		if old.Rest != nil {
			t := *old.Rest
			t.Name, t.Input, t.ExpectedOutput, t.Hidden = old.Name, old.Input, old.ExpectedOutput, old.Hidden
			d.Tests[i] = testOf(t)
			d.Tests[i].Points = old.Points
		}
	}
	return d
}

// reread has the loader judge an exercise that was put together here.
func reread(e *exercises.Exercise) (*exercises.Exercise, []Problem) {
	files := fstest.MapFS{}
	for name, data := range e.Files() {
		files[name] = &fstest.MapFile{Data: data}
	}
	read, err := exercises.LoadFS(files, ".")
	faults, _ := errors.AsType[exercises.Problems](err)
	var problems []Problem
	for _, fault := range faults {
		problems = append(problems, Problem{Message: fault.Message})
	}
	return read, problems
}
