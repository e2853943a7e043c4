package authoring

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing/fstest"

	"sparkler/exercises"
)

const (
	manifestName = "exercise.json"
	// maxInlineTest keeps the manifest of the most tests under its own limit.
	maxInlineTest = 200
	// maxFolderFiles is past what the format takes, and bounds the work of finding that out.
	maxFolderFiles = 5000
)

// Problem is something in a Document that keeps it from being an exercise.
type Problem struct {
	// Place is a key, a file or a test, or empty for the whole.
	Place   string `json:"place"`
	Message string `json:"message"`
}

// folder is a Document written out in the format, so that the format's own
// loader judges it and the editor can hold nothing that a file could not.
type folder struct {
	files fstest.MapFS
	// lines are the manifest's, and places says what each is about.
	lines, places []string
	problems      []Problem
}

// exercise reads the document, taking its stored attachments from origin.
func (d Document) exercise(origin *exercises.Exercise) (*exercises.Exercise, []Problem) {
	if len(d.Tests)+len(d.Hints)+len(d.Data)+len(d.Images) > maxFolderFiles {
		return nil, []Problem{{Message: fmt.Sprintf("there are more than %d tests, hints and files", maxFolderFiles)}}
	}
	if problems := d.testProblems(); len(problems) > 0 {
		return nil, problems
	}
	f := &folder{files: fstest.MapFS{"README.md": {Data: []byte(d.Description)}}}
	f.manifest(d)
	f.program("starter", d.Starter)
	if slices.ContainsFunc(d.Solution, func(file exercises.File) bool { return strings.TrimSpace(file.Content) != "" }) {
		f.program("solution", d.Solution)
	}
	f.attach("data", d.Data, origin.Data)
	f.attach("images", d.Images, origin.Images)

	e, err := exercises.LoadFS(f.files, ".")
	if problems, ok := errors.AsType[exercises.Problems](err); ok {
		for _, p := range problems {
			f.report(f.placeOf(p), p.Message)
		}
		return nil, f.problems
	}
	kept := e.Files()
	for name := range f.files {
		if dir, _, inFolder := strings.Cut(name, "/"); inFolder && dir != "tests" {
			if _, ok := kept[name]; !ok {
				f.report(name, "an exercise does not keep a file of this name or kind; rename or remove it")
			}
		}
	}
	if len(f.problems) > 0 {
		return nil, f.problems
	}
	return d.withRest(e, origin)
}

// testProblems finds those that the loader would put in terms of lines and files, which the editor does not show.
func (d Document) testProblems() (problems []Problem) {
	if len(d.Tests) == 0 {
		return []Problem{{Message: "there are no tests; add at least one"}}
	}
	seen := map[string]bool{}
	for i, t := range d.Tests {
		name := t.name(i + 1)
		if seen[name] {
			problems = append(problems, Problem{Place: fmt.Sprintf("Test %d", i+1), Message: fmt.Sprintf("another test is named %.60q too", name)})
		}
		seen[name] = true
	}
	return problems
}

func (t Test) name(number int) string {
	return cmp.Or(strings.TrimSpace(t.Name), fmt.Sprintf("Test %d", number))
}

func (f *folder) report(place, message string) {
	f.problems = append(f.problems, Problem{Place: place, Message: message})
}

func (f *folder) placeOf(p exercises.Problem) string {
	switch {
	case p.File != manifestName:
		return p.File
	case p.Line >= 1 && p.Line <= len(f.places):
		return f.places[p.Line-1]
	}
	return ""
}

// manifest gives each hint and test a line of its own, so that a problem's line names it.
func (f *folder) manifest(d Document) {
	add := func(place, text string) { f.lines, f.places = append(f.lines, text), append(f.places, place) }
	list := func(key, noun string, items []string, end string) {
		add("", quote(key)+": [")
		for i, item := range items {
			if i < len(items)-1 {
				item += ","
			}
			add(fmt.Sprintf("%s %d", noun, i+1), item)
		}
		add("", "]"+end)
	}
	add("", fmt.Sprintf(`{"id": %s, "title": %s, "language": %s,`, quote(d.ID), quote(d.Title), quote(d.Language)))
	for _, key := range settingKeys {
		if value := strings.TrimSpace(d.Settings[key]); value != "" {
			add("Settings", quote(key)+": "+quote(value)+",")
		}
	}
	if len(d.ReadOnly) > 0 {
		add("starter", `"read_only": `+quote(d.ReadOnly)+",")
	}
	add("House rules", `"rules": `+quote(d.rules())+",")
	var hints, tests []string
	for _, hint := range d.Hints {
		hints = append(hints, quote(hint))
	}
	for i, t := range d.Tests {
		tests = append(tests, f.test(i+1, t))
	}
	list("hints", "Hint", hints, ",")
	list("test_cases", "Test", tests, "}")
	f.files[manifestName] = &fstest.MapFile{Data: []byte(strings.Join(f.lines, "\n"))}
}

func (f *folder) test(number int, t Test) string {
	keys := map[string]any{"name": t.name(number), "hidden": t.Hidden}
	if strings.TrimSpace(t.Points) != "" {
		keys["points"] = t.Points
	}
	// A file would lose a carriage return or a byte-order mark, and cannot hold a zero byte.
	if both := t.Input + t.ExpectedOutput; len(both) <= maxInlineTest || strings.ContainsAny(both, "\r\x00\ufeff") {
		keys["input"], keys["expected_output"] = t.Input, t.ExpectedOutput
		return quote(keys)
	}
	name := fmt.Sprint(number)
	keys["file"] = name
	f.files["tests/"+name+".in"] = &fstest.MapFile{Data: []byte(t.Input)}
	f.files["tests/"+name+".out"] = &fstest.MapFile{Data: []byte(t.ExpectedOutput)}
	return quote(keys)
}

func (f *folder) program(dir string, files []exercises.File) {
	if err := exercises.CheckFiles(files); err != nil && len(files) > 0 {
		f.report(dir, err.Error())
		return
	}
	for _, file := range files {
		f.files[dir+"/"+file.Name] = &fstest.MapFile{Data: []byte(file.Content)}
	}
}

func (f *folder) attach(dir string, list []Attachment, origin []exercises.DataFile) {
	for _, a := range list {
		name := dir + "/" + a.Name
		at := slices.IndexFunc(origin, func(file exercises.DataFile) bool { return file.Name == a.Name })
		switch err := exercises.CheckFiles([]exercises.File{{Name: a.Name}}); {
		case err != nil:
			f.report(dir, err.Error())
		case f.files[name] != nil:
			f.report(name, "two files have this name")
		case !a.Stored:
			f.files[name] = &fstest.MapFile{Data: a.Content}
		case at < 0:
			f.report(name, "the server does not have this file; add it again")
		default:
			f.files[name] = &fstest.MapFile{Data: origin[at].Content}
		}
	}
}

func quote(value any) string {
	text, _ := json.Marshal(value) // Text and truth values always encode.
	return string(text)
}
