package authoring

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"sparkler/exercises"
)

const (
	manifestName = "exercise.yaml"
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
	// owners has the place of each test and solution that lies in files, by their path up to its name.
	owners   map[string]string
	problems []Problem
}

// exercise reads the document, taking its stored attachments from origin.
func (d Document) exercise(origin *exercises.Exercise) (*exercises.Exercise, []Problem) {
	if d = d.upgraded(origin); d.ByHand {
		d.Tests, d.Groups, d.Wrong = nil, nil, nil
	}
	if len(d.Tests)+len(d.Hints)+len(d.Data)+len(d.Images)+len(d.Groups)+len(d.Wrong) > maxFolderFiles {
		return nil, []Problem{{Message: fmt.Sprintf("there are more than %d tests, hints and files", maxFolderFiles)}}
	}
	if problems := d.testProblems(); len(problems) > 0 {
		return nil, problems
	}
	f := &folder{files: fstest.MapFS{"README.md": {Data: []byte(d.Description)}}, owners: map[string]string{}}
	f.manifest(d)
	f.program("starter", d.Starter)
	if slices.ContainsFunc(d.Solution, func(file exercises.File) bool { return strings.TrimSpace(file.Content) != "" }) {
		f.program("solution", d.Solution)
	}
	f.attach("data", d.Data, origin.Data)
	f.attach("images", d.Images, origin.Images)
	if len(f.problems) > 0 {
		return nil, f.problems
	}

	e, err := exercises.LoadFS(f.files, ".")
	if problems, ok := errors.AsType[exercises.Problems](err); ok {
		for _, p := range problems {
			f.report(f.placeOf(p), p.Message)
		}
		return nil, f.problems
	}
	kept := e.Files()
	for name := range f.files {
		// A test's texts may be kept under other names.
		if dir, _, inFolder := strings.Cut(name, "/"); inFolder && (dir != "tests" || f.ownerOf(name) == "") {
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
	if len(d.Tests) == 0 && !d.ByHand {
		return []Problem{{Message: "there are no tests; add at least one, or choose to mark by hand"}}
	}
	seen := map[string]bool{}
	for i, t := range d.Tests {
		name, fault := t.name(i+1), t.fault()
		if seen[name] {
			fault = fmt.Sprintf("another test is named %.60q too", name)
		}
		if seen[name] = true; fault != "" {
			problems = append(problems, Problem{Place: fmt.Sprintf("Test %d", i+1), Message: fault})
		}
	}
	return append(problems, d.emptyGroups()...)
}

func (f *folder) report(place, message string) {
	f.problems = append(f.problems, Problem{Place: place, Message: message})
}

func (f *folder) placeOf(p exercises.Problem) string {
	switch {
	case p.File != manifestName:
		return cmp.Or(f.ownerOf(p.File), p.File)
	case p.Line >= 1 && p.Line <= len(f.places):
		return f.places[p.Line-1]
	}
	return ""
}

// ownerOf returns the place of the test or solution that a path belongs to, or "".
func (f *folder) ownerOf(path string) string {
	dir, rest, _ := strings.Cut(path, "/")
	name, _, _ := strings.Cut(rest, "/")
	if dir == "tests" {
		name, _, _ = strings.Cut(name, ".")
	}
	return f.owners[dir+"/"+name]
}

// add writes a line of the manifest. No line is about two places, so that a problem's line names its own.
func (f *folder) add(place, line string) {
	f.lines, f.places = append(f.lines, line), append(f.places, place)
}

func (f *folder) keys(place, indent string, keys mapping) {
	for _, key := range slices.Sorted(maps.Keys(keys)) {
		f.add(place, indent+key+": "+flow(keys[key]))
	}
}

func (f *folder) manifest(d Document) {
	f.keys("", "", mapping{"id": d.ID, "title": d.Title, "language": d.Language})
	f.keys("Settings", "", d.Settings.pick(settingKeys...))
	f.keys("starter", "", mapping{"read_only": d.ReadOnly})
	f.keys("House rules", "", mapping{"rules": d.rules()})
	f.judging(d)
	f.add("", "hints:")
	for i, hint := range d.Hints {
		f.add(fmt.Sprintf("Hint %d", i+1), "  - "+flow(hint))
	}
	if d.ByHand {
		f.add("", "test_cases: none")
	} else {
		f.add("", "test_cases:")
	}
	for i, t := range d.Tests {
		f.test(i+1, t)
	}
	f.put(manifestName, strings.Join(f.lines, "\n"))
}

func (f *folder) put(name, text string) { f.files[name] = &fstest.MapFile{Data: []byte(text)} }

// checkFiles reports whether files may be written out.
func (f *folder) checkFiles(place string, files []exercises.File) bool {
	if err := exercises.CheckFiles(files); err != nil && len(files) > 0 {
		f.report(place, err.Error())
		return false
	}
	return true
}

func (f *folder) program(dir string, files []exercises.File) {
	if f.checkFiles(cmp.Or(f.ownerOf(dir), dir), files) {
		for _, file := range files {
			f.put(dir+"/"+file.Name, file.Content)
		}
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
