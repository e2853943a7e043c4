package exercises

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Unit makes a test one case of a test framework's file.
type Unit struct {
	// File is one of the exercise's UnitFiles.
	File string `json:"file"`
	// Case is the framework's name for the case. Where it is empty, the test
	// stands for each case of the file that no other test names, until a run of
	// the solution has found them.
	Case string `json:"case,omitempty"`
}

const maxCaseBytes = 2000

var unitKeys = []string{"unit", "case"}

// declaresCases matches, for each language that has unit tests, a file with cases.
var declaresCases = map[string]*regexp.Regexp{
	"python":     regexp.MustCompile(`(?m)^\s*(async +)?def test`),
	"javascript": regexp.MustCompile(`(?m)^\s*(await +)?(test|it|describe)(\.\w+)*\s*\(`),
	"java":       regexp.MustCompile(`@([\w.]+\.)?(Test|ParameterizedTest|RepeatedTest|TestFactory)\b`),
	"cpp":        regexp.MustCompile(`(?m)^\s*(\w*TEST_CASE\w*|SCENARIO)\s*\(`),
}

// HasUnlistedCases reports whether some unit tests have yet to be found, which
// must happen before anything is graded.
func (e *Exercise) HasUnlistedCases() bool { return slices.ContainsFunc(e.Tests, Test.IsWholeFile) }

// IsWholeFile reports whether the test stands for cases that have yet to be found.
func (t Test) IsWholeFile() bool { return t.Unit != nil && t.Unit.Case == "" }

// TestOfFile returns the first of tests that is in a unit test file. A file that has none is a helper.
func TestOfFile(tests []Test, file string) (Test, bool) {
	i := slices.IndexFunc(tests, func(t Test) bool { return t.Unit != nil && t.Unit.File == file })
	if i < 0 {
		return Test{}, false
	}
	return tests[i], true
}

// VisibleUnitFiles returns the files that may be in a sandbox whose output a
// student sees. tests must include the hidden ones.
func VisibleUnitFiles(files []File, tests []Test) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		t, isTest := TestOfFile(tests, f.Name)
		return t.Hidden || !isTest && soundsHidden(f.Name)
	})
}

func soundsHidden(name string) bool { return strings.Contains(strings.ToLower(name), "hidden") }

// unit reads a test's unitKeys, and reports whether it is a unit test.
func (f *fields) unit(t *Test, number int) bool {
	if !f.filled("unit") {
		f.refuse("unit", "case")
		return f.suggested["unit"] || f.has("case")
	}
	t.Unit = &Unit{File: strings.TrimPrefix(f.label("unit"), testsDir+"/"), Case: strings.Join(strings.Fields(f.text("case")), " ")}
	if len(t.Unit.Case) > maxCaseBytes {
		f.fail("case", "case is too long: the limit is %d bytes", maxCaseBytes)
	}
	f.refuseWith("unit", "input", "expected_output", "file", "args", "files", "expected_files", "compare", "shown")
	if !f.has("hidden") {
		t.Hidden = soundsHidden(t.Unit.File)
	}
	switch {
	case t.Unit.Case == "":
		t.Name = cmp.Or(t.Name, t.Unit.File)
	case !t.Hidden:
		t.Name = cmp.Or(t.Name, asLabel(t.Unit.Case))
	}
	t.Name = cmp.Or(t.Name, fmt.Sprintf("Test %d", number))
	return true
}

// refuse reports each of keys that is given, as they mean nothing without needed.
func (f *fields) refuse(needed string, keys ...string) {
	for _, key := range keys {
		if f.has(key) && !f.suggested[needed] {
			f.fail(key, "%s belongs to a test that has %s", key, needed)
		}
	}
}

// refuseWith reports each of keys that is given, as they mean nothing beside kind.
func (f *fields) refuseWith(kind string, keys ...string) {
	for _, key := range keys {
		if f.has(key) {
			f.fail(key, "a test with %s cannot have %s", kind, key)
		}
	}
}

// asLabel makes a test's name of any text, with room for a number after it.
func asLabel(text string) string {
	runes := []rune(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if most := maxLabelLength - 10; len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(runes)
}

// addUnitFiles reads the files of dir that belong to no pair, and adds a test
// for each that has cases and is not listed. lines has each listed test's line.
func (f *fields) addUnitFiles(e *Exercise, dir string, tests []Test, lines map[string]int) []Test {
	lang, _ := findLanguage(e.Language)
	pattern := declaresCases[e.Language]
	texts := map[string]string{}
	for _, name := range f.unitFiles {
		if pattern == nil || !lang.isSource(name) {
			continue
		}
		texts[name], _ = f.readText(path.Join(dir, name), MaxFileBytes)
		if _, listed := TestOfFile(tests, name); !listed && pattern.MatchString(texts[name]) && path.Base(name) != "conftest.py" {
			tests = append(tests, Test{Name: name, Points: defaultPoints, Hidden: soundsHidden(name), Unit: &Unit{File: name}})
		}
	}
	hasUnitTests := slices.ContainsFunc(tests, func(t Test) bool { return t.Unit != nil })
	for _, name := range f.unitFiles {
		text, isSource := texts[name]
		switch {
		case !hasUnitTests:
			// So that no test is dropped in silence.
			f.report(path.Join(dir, name), 0, "is not a test: %s/ holds pairs of files named NAME.in and NAME.out, and unit test files that declare cases", testsDir)
			continue
		case !isSource:
			text, _ = f.readText(path.Join(dir, name), MaxFileBytes)
		}
		e.UnitFiles = append(e.UnitFiles, File{Name: name, Content: text})
	}
	if len(e.UnitFiles) > 0 {
		f.checkProgram(dir, e.UnitFiles)
	}
	seen := map[Unit]bool{}
	for _, t := range tests {
		if t.Unit == nil || e.Language == "" {
			continue
		}
		first, _ := TestOfFile(tests, t.Unit.File)
		switch _, isSource := texts[t.Unit.File]; {
		case pattern == nil:
			f.report(f.manifest, lines[t.Name], "there are no unit tests in %s; use call instead", e.Language)
		case !isSource:
			f.report(f.manifest, lines[t.Name], "there is no %s file %s in %s/", lang.extensions[0], quote(t.Unit.File), testsDir)
		case seen[*t.Unit]:
			f.report(f.manifest, lines[t.Name], "an earlier test has the same unit and case; keep one")
		case first.Hidden != t.Hidden:
			f.report(f.manifest, lines[t.Name], "%s has visible and hidden cases, and a student's code can read the file that it is tested by; move the hidden ones to a file of their own", quote(t.Unit.File))
		}
		seen[*t.Unit] = true
	}
	return tests
}

func (m *manifestWriter) unit(t Test) {
	if t.Unit == nil {
		return
	}
	m.text("    unit", t.Unit.File)
	if t.Unit.Case != "" {
		m.text("    case", t.Unit.Case)
	}
	if !t.Hidden && soundsHidden(t.Unit.File) {
		m.WriteString("    hidden: false\n")
	}
}
