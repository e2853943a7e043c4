package exercises

import (
	"cmp"
	"slices"
	"strings"
)

// addPrograms gives e its starter, its solution and their entry file.
func (f *fields) addPrograms(e *Exercise, lang language, parts folder) {
	e.Starter = f.programFolder("starter_code", starterDir, parts.starter, parts)
	e.Solution = f.programFolder("solution", solutionDir, parts.solution, parts)
	starterCode := f.fileText("starter_code", MaxFileBytes)
	solutionCode := f.fileText("solution", MaxFileBytes)
	if lang.id == "" {
		return
	}
	lang = f.programLanguage(e, lang)
	if !f.inLanguage(lang, parts.starter, e.Starter, false) || !f.inLanguage(lang, parts.solution, e.Solution, true) {
		return
	}
	if e.Main = f.main(lang, e.Starter, e.Solution); e.Main == "" {
		return
	}
	if !hasFile(e.Starter, e.Main) {
		e.Starter = append(e.Starter, File{Name: e.Main, Content: starterCode})
		slices.SortFunc(e.Starter, func(a, b File) int { return cmp.Compare(a.Name, b.Name) })
	}
	if len(e.Solution) == 0 && solutionCode != "" {
		e.Solution = []File{{Name: e.Main, Content: solutionCode}}
	}
	if len(lang.sources(e.Solution)) > 1 && !hasFile(e.Solution, e.Main) {
		f.report(parts.solution, 0, "has several source files, but not %s, where the program starts", quote(e.Main))
	}
	if err := CheckFiles(e.Starter); err != nil {
		f.report(cmp.Or(parts.starter, f.manifest), 0, "%s", err)
	}
	if err := CheckFiles(e.Solution); err != nil && len(e.Solution) > 0 {
		f.report(cmp.Or(parts.solution, f.manifest), 0, "%s", err)
	}
}

// programFolder reads dir, which holds the part that key would give inline.
func (f *fields) programFolder(key, part, dir string, parts folder) []File {
	files := f.readProgram(dir)
	switch {
	case len(files) > 0 && f.filled(key):
		f.fail(key, "the %s is given twice, here and in %s/; keep one", part, part)
	case dir == "" && !f.has(key):
		f.reportMisspelt(parts, part)
	}
	return files
}

// inLanguage refuses a folder in the wrong language. One that need not run, as a
// starter need not, may also hold nothing but headers or notes.
func (f *fields) inLanguage(lang language, dir string, files []File, mustRun bool) bool {
	if len(files) == 0 || len(lang.sources(files)) > 0 {
		return true
	}
	if !mustRun && !slices.ContainsFunc(languages, func(other language) bool { return len(other.sources(files)) > 0 }) {
		return true
	}
	f.report(dir, 0, "has no %s file, though the language is %s", lang.extensions[0], lang.id)
	return false
}

// main returns the entry file's name, or reports why there is none.
func (f *fields) main(lang language, starter, solution []File) string {
	sources := lang.sources(slices.Concat(starter, solution))
	name, given := f.word("main")
	if !given {
		name = lang.entry(starter)
		// A solution that has all of the starter's files may add the entry file.
		extends := !slices.ContainsFunc(lang.sources(starter), func(s File) bool { return !hasFile(solution, s.Name) })
		if extends {
			name = cmp.Or(lang.entry(solution), name)
		}
		if name == "" && len(sources) > 0 {
			f.fail("main", "the program has several source files and no %s; add main: with the name of the one to start", lang.mainFile)
			return ""
		}
		return cmp.Or(name, lang.mainFile)
	}
	switch err := checkName(name); {
	case err != nil:
		f.fail("main", "main: %s", err)
	case len(sources) > 0 && !hasFile(sources, name):
		names := make([]string, len(sources))
		for i, s := range sources {
			names[i] = s.Name
		}
		f.fail("main", "main is %s, but neither the starter nor the solution has that source file; did you mean %q?", quote(name), nearest(name, names))
	case !lang.isSource(name):
		f.fail("main", "main must name a %s file, not %s", lang.extensions[0], quote(name))
	case slices.ContainsFunc(strings.Split(name, "/"), isClutter):
		f.fail("main", "main is %s, which is in a folder that exercises ignore", quote(name))
	default:
		return name
	}
	return ""
}
