package exercises

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises/notebook"
)

// Cell makes a test one cell of the notebook that is the exercise's Main.
type Cell struct {
	// ID is the Key of a code cell of the starter.
	ID string `json:"id"`
	// Code runs in that cell's place. If it is empty, the starter's does.
	Code string `json:"code,omitempty"`
}

var (
	cellKeys = []string{"cell", "code"}
	// notebooks stands in for Python where the program is a notebook.
	notebooks = language{id: "python", mainFile: "main.ipynb", extensions: []string{".ipynb"}}
	// forTeachers matches what nbgrader takes out of a notebook before students get it.
	forTeachers = regexp.MustCompile(`BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)`)
)

// StarterNotebook returns the text of the notebook that students start from, or "" if the program is none.
func (e *Exercise) StarterNotebook() string {
	for _, f := range e.Starter {
		if f.Name == e.Main && notebook.Is(f.Name) {
			return f.Content
		}
	}
	return ""
}

// cell reads a test's cellKeys, and reports whether it is a notebook's test.
func (f *fields) cell(t *Test) bool {
	if !f.filled("cell") {
		f.refuse("cell", "code")
		return f.suggested["cell"] || f.has("code")
	}
	t.Cell = &Cell{ID: f.label("cell"), Code: f.fileText("code", MaxFileBytes)}
	f.refuseWith("cell", "input", "expected_output", "file", "args", "files", "expected_files", "compare", "shown", "time_limit")
	if t.Hidden && strings.TrimSpace(t.Cell.Code) == "" {
		f.fail("hidden", "a hidden test needs code of its own, since students can read the starter's cell")
	}
	t.Name = cmp.Or(t.Name, t.Cell.ID)
	return true
}

func (m *manifestWriter) cell(t Test) {
	if t.Cell == nil {
		return
	}
	m.text("    cell", t.Cell.ID)
	if t.Cell.Code != "" {
		m.text("    code", t.Cell.Code)
	}
}

// readProgramFile lets a notebook be too large by its stored outputs, which it drops then.
func (r *reader) readProgramFile(name string) string {
	if !notebook.Is(name) {
		text, _ := r.readText(name, MaxFileBytes)
		return text
	}
	text, _ := r.readText(name, notebook.MaxBytes)
	return WithoutOutputs([]File{{Name: name, Content: text}}, MaxFileBytes/kb)[0].Content
}

// WithoutOutputs drops the stored outputs of each notebook of more than limit
// KB, where zero means DefaultSourceLimit.
func WithoutOutputs(files []File, limit int) []File {
	files = slices.Clone(files)
	for i, f := range files {
		if notebook.Is(f.Name) && CheckSourceLimit(files[i:i+1], limit) != nil {
			if stripped, err := notebook.Strip(f.Content); err == nil {
				files[i].Content = stripped
			}
		}
	}
	return files
}

// programLanguage returns notebooks for a Python exercise whose program is one.
func (f *fields) programLanguage(e *Exercise, lang language) language {
	isCell := func(t Test) bool { return t.Cell != nil }
	main := f.values["main"]
	files := slices.Concat(e.Starter, e.Solution)
	alone := len(lang.sources(files)) == 0 && len(notebooks.sources(files)) > 0 && main == nil && !f.filled("solution") && !f.filled("starter_code")
	if lang.id == notebooks.id && (alone || slices.ContainsFunc(e.Tests, isCell) || main != nil && notebook.Is(main.Value)) {
		return notebooks
	}
	return lang
}

// checkNotebook holds an exercise's tests to its starter notebook, and clears its notebooks of outputs.
func (f *fields) checkNotebook(e *Exercise, parts folder) {
	if !notebook.Is(e.Main) {
		if e.Main != "" && slices.ContainsFunc(e.Tests, func(t Test) bool { return t.Cell != nil }) {
			f.fail("test_cases", "tests with cell are for a notebook in python, not for %s", e.Language)
		}
		return
	}
	e.SourceLimit = cmp.Or(e.SourceLimit, MaxFileBytes/kb)
	f.tidyNotebook(e.Solution, e.Main, parts.solution)
	starter := f.tidyNotebook(e.Starter, e.Main, parts.starter)
	if starter == nil {
		return
	}
	var keys []string
	for i, c := range starter.Cells {
		if mark := forTeachers.FindString(c.Source); mark != "" {
			f.report(path.Join(parts.starter, e.Main), 0, "cell %d has %s, which students would read; give the source notebook to sparkler import", i+1, mark)
		}
		if slices.Contains(keys, c.Key()) {
			f.report(path.Join(parts.starter, e.Main), 0, "two cells have the id %s", quote(c.Key()))
		}
		if c.Key() != "" {
			keys = append(keys, c.Key())
		}
	}
	for _, t := range e.Tests {
		if t.Call != nil || t.Script != "" || t.IsGenerated() {
			f.fail("test_cases", "test %s needs a .py file; test a notebook with cell and code", quote(t.Name))
		}
		if t.Cell == nil {
			continue
		}
		switch at := starter.Find(t.Cell.ID); {
		case len(keys) == 0:
			f.fail("test_cases", "test %s: the starter has no cell whose grade_id or id is %s", quote(t.Name), quote(t.Cell.ID))
		case at < 0:
			f.fail("test_cases", "test %s: the starter has no cell %s; did you mean %q?", quote(t.Name), quote(t.Cell.ID), nearest(t.Cell.ID, keys))
		case starter.Cells[at].Type != notebook.Code || starter.Cells[at].Grading.Solution:
			f.fail("test_cases", "test %s: the cell %s holds text or an answer, and a test takes the place of its cell", quote(t.Name), quote(t.Cell.ID))
		}
	}
}

// tidyNotebook returns nil if files have no sound notebook named main.
func (f *fields) tidyNotebook(files []File, main, dir string) *notebook.Notebook {
	at := slices.IndexFunc(files, func(file File) bool { return file.Name == main })
	if at < 0 {
		return nil
	}
	n, err := notebook.Parse(files[at].Content)
	if err != nil {
		f.report(cmp.Or(dir, f.manifest), 0, "%s %s", main, err)
		return nil
	}
	files[at].Content = n.String()
	if err := CheckFiles(files); err != nil {
		f.report(cmp.Or(dir, f.manifest), 0, "%s", err)
	}
	return n
}
