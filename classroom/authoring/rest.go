package authoring

import (
	"cmp"
	"errors"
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
	"Prompts", "Hints", "Rules", "Tests",
}

// restOf returns what a test has beyond the editor's fields, or nil.
func restOf(t exercises.Test) *exercises.Test {
	t.Name, t.Input, t.ExpectedOutput, t.Points, t.Hidden = "", "", "", 0, false
	if reflect.ValueOf(t).IsZero() {
		return nil
	}
	return &t
}

// withRest completes an exercise that was read from the document's own fields.
func (d Document) withRest(edited, origin *exercises.Exercise) (*exercises.Exercise, []Problem) {
	whole := *origin
	for _, name := range editedFields {
		reflect.ValueOf(&whole).Elem().FieldByName(name).Set(reflect.ValueOf(edited).Elem().FieldByName(name))
	}
	whole.Tests = slices.Clone(edited.Tests)
	for i, t := range edited.Tests {
		rest := d.Tests[i].Rest
		if rest == nil {
			continue
		}
		for _, files := range [][]exercises.File{rest.Files, rest.ExpectedFiles} {
			if err := exercises.CheckFiles(files); err != nil && len(files) > 0 {
				return nil, []Problem{{Place: t.Name, Message: err.Error()}}
			}
		}
		test := *rest
		test.Name, test.Input, test.ExpectedOutput, test.Points, test.Hidden = t.Name, t.Input, t.ExpectedOutput, t.Points, t.Hidden
		whole.Tests[i] = test
	}
	if reflect.DeepEqual(&whole, edited) {
		return edited, nil
	}
	whole.Groups, whole.Wrong = groupsInUse(&whole), slices.Clone(whole.Wrong)
	for i, l := range whole.Wrong {
		whole.Wrong[i].Language = cmp.Or(l.Language, origin.Language)
	}
	return reread(&whole)
}

// groupsInUse leaves out the groups whose tests have all been removed.
func groupsInUse(e *exercises.Exercise) (groups []exercises.Group) {
	used := map[string]bool{}
	for _, t := range e.Tests {
		for _, name := range exercises.Lineage(e.Groups, t.Group) {
			used[name] = true
		}
	}
	for _, g := range e.Groups {
		if used[g.Name] {
			g.Requires = slices.DeleteFunc(slices.Clone(g.Requires), func(name string) bool { return !used[name] })
			groups = append(groups, g)
		}
	}
	return groups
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
