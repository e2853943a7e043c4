package exercises

import (
	"slices"
	"strings"
)

// readOnly returns the sorted names of the starter files that students may not change.
func (f *fields) readOnly(e *Exercise) []string {
	if e.Main == "" {
		return nil // The starter is at fault, and that has been reported.
	}
	starter := make([]string, len(e.Starter))
	for i, file := range e.Starter {
		starter[i] = file.Name
	}
	var names []string
	for _, item := range f.items("read_only", MaxFiles) {
		name, ok := f.scalar(resolve(item), "a name in read_only")
		at := slices.Index(starter, name)
		switch {
		case !ok:
		case at < 0:
			f.report(f.manifest, item.Line, "read_only has %s, but the starter has no such file; did you mean %q?", quote(name), nearest(name, starter))
		case hasFile(e.Solution, name) && !slices.Contains(e.Solution, e.Starter[at]):
			f.report(f.manifest, item.Line, "%s is read-only, but the solution changes it; make the two the same, or leave it out of the solution", quote(name))
		default:
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) == len(starter) {
		f.fail("read_only", "read_only has every file of the starter; leave one for students to write in")
	}
	return names
}

func (m *manifestWriter) readOnly(names []string) {
	if len(names) > 0 {
		m.WriteString("read_only:\n")
	}
	for _, name := range names {
		m.WriteString("  - " + yamlText(name) + "\n")
	}
}

// ReadOnlyFiles returns the starter files that students may not change.
func (e *Exercise) ReadOnlyFiles() []File {
	return slices.DeleteFunc(slices.Clone(e.Starter), func(f File) bool { return !slices.Contains(e.ReadOnly, f.Name) })
}

// WithReadOnly returns files with the read-only ones as the teacher wrote them,
// and without any whose name would stand in their way.
func (e *Exercise) WithReadOnly(files []File) []File {
	if len(e.ReadOnly) == 0 {
		return files
	}
	own := slices.DeleteFunc(slices.Clone(files), func(f File) bool {
		return slices.ContainsFunc(e.ReadOnly, func(name string) bool { return NamesClash(name, f.Name) })
	})
	return append(own, e.ReadOnlyFiles()...)
}

// AnswerFile names the file that code without a name stands for: Main or, if
// that is read-only, the first starter file of its type that is not.
func (e *Exercise) AnswerFile() string {
	if slices.Contains(e.ReadOnly, e.Main) {
		for _, f := range e.Starter {
			if extension(f.Name) == extension(e.Main) && !slices.Contains(e.ReadOnly, f.Name) {
				return f.Name
			}
		}
	}
	return e.Main
}

// NamesClash says whether one program cannot have files of both names.
func NamesClash(a, b string) bool {
	a, b = strings.ToLower(a)+"/", strings.ToLower(b)+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
