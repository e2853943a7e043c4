package exercises

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
)

// Case is one that a run of the solution found.
type Case struct {
	Unit
	// Title is the framework's name for people.
	Title string
}

// WithCases returns a copy of the exercise in which every case has a test. New
// ones take the place and the settings of the test that stood for their file,
// or else go last.
func (e *Exercise) WithCases(cases []Case) (*Exercise, error) {
	names, listed := map[string]bool{}, map[Unit]bool{}
	for _, t := range e.Tests {
		names[t.Name] = !t.IsWholeFile()
		if t.Unit != nil {
			listed[*t.Unit] = true
		}
	}
	added := map[string][]Test{}
	for _, c := range cases {
		if c.Case == "" || len(c.Case) > maxCaseBytes {
			return nil, fmt.Errorf("a case of %s has no name, or one of more than %d bytes", c.File, maxCaseBytes)
		}
		if listed[c.Unit] {
			continue
		}
		first, _ := TestOfFile(e.Tests, c.File)
		t := Test{Points: defaultPoints, Hidden: first.Hidden}
		if i := slices.IndexFunc(e.Tests, func(t Test) bool { return t.IsWholeFile() && t.Unit.File == c.File }); i >= 0 {
			t = e.Tests[i]
		}
		t.Name, t.Unit = freeName(names, c, t.Hidden), &c.Unit
		names[t.Name], listed[c.Unit] = true, true
		added[c.File] = append(added[c.File], t)
	}
	whole := *e
	whole.Tests = nil
	for _, t := range e.Tests {
		if !t.IsWholeFile() {
			whole.Tests = append(whole.Tests, t)
			continue
		}
		whole.Tests = append(whole.Tests, added[t.Unit.File]...)
		delete(added, t.Unit.File)
	}
	for _, f := range e.UnitFiles {
		whole.Tests = append(whole.Tests, added[f.Name]...)
	}
	if len(whole.Tests) > maxTests {
		return nil, fmt.Errorf("with its unit test cases the exercise has %d tests; the limit is %d", len(whole.Tests), maxTests)
	}
	return &whole, nil
}

// freeName numbers a hidden case, whose own name may hold its values.
func freeName(taken map[string]bool, c Case, hidden bool) string {
	name := asLabel(c.Title)
	if name == "" || taken[name] {
		name = asLabel(c.Case)
	}
	if !hidden && name != "" && !taken[name] {
		return name
	}
	for n := 1; ; n++ {
		numbered := fmt.Sprintf("%s (%d)", name, n+1)
		if hidden || name == "" {
			numbered = fmt.Sprintf("Case %d", n)
		}
		if !taken[numbered] {
			return numbered
		}
	}
}

// WriteCases lists the unit tests of whole, which WithCases made of the exercise
// at path, in that exercise's YAML file. It leaves the rest of the file as it is.
func WriteCases(path string, whole *Exercise) error {
	root, name, err := openRoot(path)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	r := &reader{fsys: root.FS(), base: root.Name()}
	old, err := r.load(name)
	if err != nil {
		return err
	}
	text, _ := r.readText(r.manifest, maxManifestBytes)
	text = listCases(text, (&reader{fsys: root.FS()}).parseManifest(r.manifest), old, whole)

	// The edit is one of text, so it counts only if it reads back as it was meant.
	f := (&reader{fsys: fstest.MapFS{manifestFile: {Data: []byte(text)}}}).parseManifest(manifestFile)
	if extension(r.manifest) == ".json" || f == nil || countUnits(f) != len(unitTests(whole.Tests)) {
		return errors.New("the cases cannot be added to " + filepath.Base(r.manifest) + `: write it in YAML, with each of test_cases starting a line with "- "`)
	}
	return replaceFile(root, r.manifest, text)
}

func unitTests(tests []Test) []Test {
	return slices.DeleteFunc(slices.Clone(tests), func(t Test) bool { return t.Unit == nil })
}

// countUnits returns how many entries of test_cases name a case, or -1 if there is a problem.
func countUnits(f *fields) (count int) {
	for _, item := range f.items("test_cases", maxTests) {
		if entry := f.fields(item, "a test", testKeys); entry != nil && entry.filled("case") {
			count++
		}
	}
	if len(f.problems) > 0 {
		return -1
	}
	return count
}

// listCases replaces each entry for a whole file by those of its cases, and
// adds the other new ones at the end of test_cases.
func listCases(text string, f *fields, old, whole *Exercise) string {
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n")+"\n", "\n")
	fresh := slices.DeleteFunc(unitTests(whole.Tests), func(t Test) bool {
		return slices.ContainsFunc(old.Tests, func(o Test) bool { return o.Unit != nil && *o.Unit == *t.Unit })
	})
	start, listed := f.lines["test_cases"]
	if !listed {
		return strings.Join(lines, "") + "test_cases:\n" + entries(fresh, "  ")
	}
	end := len(lines)
	for _, line := range f.lines {
		if line > start {
			end = min(end, line)
		}
	}
	indent := "  "
	items := f.items("test_cases", maxTests)
	for i, item := range items {
		indent, _, _ = strings.Cut(lines[item.Line-1], "-")
		if t := old.Tests[i]; t.IsWholeFile() {
			inFile := func(c Test) bool { return c.Unit.File == t.Unit.File }
			cases := slices.DeleteFunc(slices.Clone(fresh), func(c Test) bool { return !inFile(c) })
			fresh = slices.DeleteFunc(fresh, inFile)
			next := end
			if i+1 < len(items) {
				next = items[i+1].Line
			}
			clear(lines[item.Line-1 : max(item.Line, lastLine(lines, next))])
			lines[item.Line-1] = entries(cases, indent)
		}
	}
	lines[lastLine(lines, end)-1] += entries(fresh, indent)
	return strings.Join(lines, "")
}

// lastLine returns the number of the last line before next that is neither blank nor a comment.
func lastLine(lines []string, next int) int {
	for next--; next > 1; next-- {
		if line := strings.TrimSpace(lines[next-1]); line != "" && line[0] != '#' {
			break
		}
	}
	return next
}

func entries(tests []Test, indent string) string {
	var m manifestWriter
	for _, t := range tests {
		m.text("  - name", t.Name)
		m.unit(t)
		m.number("    points", t.Points, defaultPoints)
		if t.Hidden {
			m.WriteString("    hidden: true\n")
		}
		m.further(t, "")
	}
	var out strings.Builder
	for line := range strings.Lines(m.String()) {
		out.WriteString(indent + line[2:])
	}
	return out.String()
}

// replaceFile leaves the old text or the new, whenever it is interrupted.
func replaceFile(root *os.Root, name, text string) error {
	info, err := root.Stat(name)
	if err != nil {
		return err
	}
	if err := root.WriteFile(name+"~", []byte(text), info.Mode()); err != nil {
		return err
	}
	return root.Rename(name+"~", name)
}

// Places returns, by id, the path of each exercise that LoadAll finds under dir.
func Places(dir string) map[string]string {
	places := map[string]string{}
	root, name, err := openRoot(dir)
	if err != nil {
		return places
	}
	defer func() { _ = root.Close() }()
	for _, found := range search(root.FS(), root.Name(), name) {
		if found.Exercise != nil {
			places[found.Exercise.ID] = found.Path
		}
	}
	return places
}
