package exercises

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// The marks in a test's Script.
const (
	// StudentCode is replaced by the student's entry file.
	StudentCode = "{{student_code}}"
	// StudentCodeEscaped is replaced by the same, escaped to stand inside a string literal.
	StudentCodeEscaped = "{{student_code_escaped}}"
)

// Beside tests/NAME.in, these hold what the keys script, files and expected_files would.
const (
	scriptSuffix   = ".script"
	filesSuffix    = ".files"
	expectedSuffix = ".expected"
)

var (
	// kindKeys are the keys of which a test has at most one.
	kindKeys    = []string{"script", "command", "generator", "call", "unit", "cell"}
	furtherKeys = []string{"args", "files", "expected_files", "compare", "group", "message", "time_limit", "script", "command", "shown"}
	partName    = regexp.MustCompile(`^(.+?)(?:\.files/|\.expected/|\.script$)`)
	// anyMark also finds the marks that are misspelt.
	anyMark = regexp.MustCompile(`(?i)\{\{\s*student_\w*\s*\}\}`)
)

// addJudging gives e all that its tests may refer to.
func (f *fields) addJudging(e *Exercise, parts folder) {
	e.Checker = f.checker(checkerDir, parts.checker)
	e.Interactor = f.checker(interactorDir, parts.interactor)
	e.StackLimit, e.Optimize = int(f.number("stack_limit", memoryRange, 0)), f.boolean("optimize")
	e.Compare, e.Groups = f.compare(e), f.groups()
	if e.Support = f.readProgram(parts.support); len(e.Support) > 0 {
		f.checkProgram(parts.support, e.Support)
	}
	e.Wrong = f.wrong(parts.wrong, e.Language)
}

// further reads the furtherKeys of a test.
func (f *fields) further(e *Exercise, t *Test) {
	t.Args, t.Files, t.ExpectedFiles = f.args(), f.namedFiles("files"), f.namedFiles("expected_files")
	t.Compare, t.Group, t.TimeLimit = f.compare(e), f.label("group"), f.duration("time_limit", timeRange)
	if t.Message = strings.TrimSpace(f.text("message")); len(t.Message) > maxHintBytes {
		f.fail("message", "message is too long: the limit is %s", formatSize(maxHintBytes))
	}
	t.Script, t.Command, t.Shown = f.fileText("script", MaxFileBytes), f.fileText("command", maxArgBytes), f.fileText("shown", maxArgBytes)
	if kinds := slices.DeleteFunc(slices.Clone(kindKeys), func(key string) bool { return !f.filled(key) }); len(kinds) > 1 {
		f.fail(kinds[1], "a test has both %s and %s; keep one", kinds[0], kinds[1])
	}
	if t.Group != "" && !hasGroup(e.Groups, t.Group) {
		f.fail("group", "there is no group named %s; list it under groups", quote(t.Group))
	}
}

// withoutOutput settles a test that gives no expected output, and reports whether it may.
func (e *Exercise) withoutOutput(t *Test) bool {
	if !e.CompareOf(*t).Rule.NeedsExpected() || len(t.ExpectedFiles) > 0 {
		return true
	}
	if t.Compare == nil && t.Script+t.Command != "" {
		t.Compare = &Compare{Rule: RuleExitCode}
		return true
	}
	return false
}

// testFault says what is wrong with a whole test, wherever its parts were given.
func (e *Exercise) testFault(t Test) string {
	c := e.CompareOf(t)
	for _, expected := range append([]File{{Name: "expected_output", Content: t.ExpectedOutput}}, t.ExpectedFiles...) {
		if _, err := c.Pattern(expected.Content); err != nil {
			return expected.Name + " is not a valid pattern: " + err.Error()
		}
	}
	for _, mark := range anyMark.FindAllString(t.Script, -1) {
		if mark != StudentCode && mark != StudentCodeEscaped {
			return "the script has the mark " + quote(mark) + "; write " + StudentCode + " or " + StudentCodeEscaped
		}
	}
	if t.Script != "" && t.Command != "" {
		return "it has both a script and a command; keep one"
	}
	return ""
}

// claim takes a file of the tests folder if it is one of a pair's further parts.
func claim(pairs map[string]*pair, dir, file string) bool {
	match := partName.FindStringSubmatch(file)
	if match == nil {
		return false
	}
	p := cmp.Or(pairs[match[1]], &pair{})
	pairs[match[1]], p.parts, p.stem = p, append(p.parts, path.Join(dir, file)), path.Join(dir, match[1])
	return true
}

// readParts gives a test the further parts of its pair.
func (r *reader) readParts(p *pair, t *Test) {
	inline := *t
	for _, part := range p.parts {
		text, _ := r.readText(part, MaxFileBytes)
		suffix, name, _ := strings.Cut(strings.TrimPrefix(part, p.stem), "/")
		switch {
		case suffix == filesSuffix && inline.Files == nil:
			t.Files = append(t.Files, File{Name: name, Content: text})
		case suffix == expectedSuffix && inline.ExpectedFiles == nil:
			t.ExpectedFiles = append(t.ExpectedFiles, File{Name: name, Content: text})
		case suffix == scriptSuffix && inline.Script == "":
			t.Script = text
		default:
			r.report(part, 0, "does the same job as a key of test %s; keep one", quote(t.Name))
		}
	}
	for suffix, files := range map[string][]File{filesSuffix: t.Files, expectedSuffix: t.ExpectedFiles} {
		if len(files) > 0 && len(p.parts) > 0 {
			r.checkProgram(p.stem+suffix, files)
		}
	}
}

func (m *manifestWriter) judging(e *Exercise) {
	m.number("stack_limit", float64(e.StackLimit), 0)
	if e.Optimize {
		m.WriteString("optimize: true\n")
	}
	m.compare("compare", e.Compare)
	m.checker(checkerDir, e.Checker)
	m.checker(interactorDir, e.Interactor)
	m.groups(e.Groups)
	m.wrong(e)
	m.folder(supportDir, e.Support)
}

// further writes a test's furtherKeys. Given the stem of its pair of files, it puts what it can beside those.
func (m *manifestWriter) further(t Test, stem string) {
	if len(t.Args) > 0 {
		m.WriteString("    args: " + yamlList(t.Args) + "\n")
	}
	m.testFiles("files", t.Files, stem, filesSuffix)
	m.testFiles("expected_files", t.ExpectedFiles, stem, expectedSuffix)
	m.compare("    compare", t.Compare)
	m.number("    time_limit", seconds(t.TimeLimit), 0)
	if stem != "" && t.Script != "" {
		m.files[stem+scriptSuffix], t.Script = []byte(t.Script), ""
	}
	for _, key := range []File{{"group", t.Group}, {"message", t.Message}, {"script", t.Script}, {"command", t.Command}, {"shown", t.Shown}} {
		if key.Content != "" {
			m.text("    "+key.Name, key.Content)
		}
	}
}

// pairName names the files of the number'th test. Tests that repeat an input in several groups share theirs.
func (m *manifestWriter) pairName(t Test, number int) string {
	name, texts := fmt.Sprintf("%03d", number), [2]string{t.Input, t.ExpectedOutput}
	if t.Group == "" || t.Script != "" || len(t.Files)+len(t.ExpectedFiles) > 0 {
		return name
	}
	m.pairs[texts] = cmp.Or(m.pairs[texts], name)
	return m.pairs[texts]
}

func (m *manifestWriter) testFiles(key string, files []File, stem, suffix string) {
	fragile := slices.ContainsFunc(files, func(f File) bool {
		return !survivesAsFile(f.Content) || slices.ContainsFunc(strings.Split(f.Name, "/"), isClutter)
	})
	if stem != "" && !fragile {
		m.folder(stem+suffix, files)
		return
	}
	if len(files) > 0 {
		m.WriteString("    " + key + ":\n")
	}
	for _, f := range files {
		m.text("      "+yamlText(f.Name), f.Content)
	}
}

// size is how much text a test would add to the manifest.
func (t Test) size() int {
	size := len(t.Input) + len(t.ExpectedOutput) + len(t.Script)
	for _, f := range slices.Concat(t.Files, t.ExpectedFiles) {
		size += len(f.Content)
	}
	return size
}

func (m *manifestWriter) folder(dir string, files []File) {
	for _, f := range files {
		m.files[dir+"/"+f.Name] = []byte(f.Content)
	}
}
