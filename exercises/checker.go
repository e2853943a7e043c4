package exercises

import (
	"slices"
	"time"
)

// LanguageShell is the language of a Checker that brings a script named run,
// or one named build that makes it.
const LanguageShell = "shell"

// Checker is a teacher's program that judges output, or talks to the student's
// program, by the protocol of ICPC problem packages.
type Checker struct {
	Language string `json:"language"`
	// Files is sorted by name.
	Files []File `json:"files"`
	// Main names the file where it starts, if that is not evident.
	Main string `json:"main,omitempty"`
	// TimeLimit is its CPU time for each test, and MemoryLimit is in MB. Zero takes the default.
	TimeLimit   time.Duration `json:"time_limit,omitempty"`
	MemoryLimit int           `json:"memory_limit,omitempty"`
}

var checkerKeys = []string{"language", "main", "time_limit", "memory_limit"}

// checker reads the program in dir, with the settings under key.
func (f *fields) checker(key, dir string) *Checker {
	c := &Checker{Files: f.readProgram(dir)}
	if len(c.Files) == 0 {
		if f.filled(key) {
			f.fail(key, "%s has settings, but there is no program in %[1]s/", key)
		}
		return nil
	}
	keys := f.nested(key, checkerKeys)
	c.TimeLimit, c.MemoryLimit = keys.duration("time_limit", timeRange), int(keys.number("memory_limit", memoryRange, 0))
	named, _ := keys.word("language")
	if scripted := hasFile(c.Files, "run") || hasFile(c.Files, "build"); named == LanguageShell || named == "" && scripted {
		if c.Language = LanguageShell; !scripted {
			keys.fail("language", "a %s in the language %s needs a script named run or build", key, LanguageShell)
		}
		f.checkProgram(dir, c.Files)
		return c
	}
	c.Language, c.Main = keys.program(dir, c.Files, "")
	return c
}

// program returns the language of a teacher's files, which is usual if they
// allow it, and their entry file if the keys name one.
func (f *fields) program(dir string, files []File, usual string) (id, main string) {
	f.checkProgram(dir, files)
	lang, _ := findLanguage(usual)
	if f.filled("language") {
		lang = f.language()
	} else if id = languageOf(files, usual); id != "" {
		lang, _ = findLanguage(id)
	} else {
		f.report(dir, 0, "has no source file in a language that is known here")
		return "", ""
	}
	main, given := f.word("main")
	switch {
	case lang.id == "":
	case given && !hasFile(lang.sources(files), main):
		f.fail("main", "main is %s, but %s/ has no such source file", quote(main), dir)
	case usual == "" && f.inLanguage(lang, dir, files, true) && !given && lang.entry(files) == "":
		f.report(dir, 0, "has several source files and no %s; say with main: which one starts", lang.mainFile)
	}
	return lang.id, main
}

func (r *reader) checkProgram(dir string, files []File) {
	if err := CheckFiles(files); err != nil {
		r.report(dir, 0, "%s", err)
	}
}

// languageOf returns the first language that has a source among files, trying
// usual before the others. Files in none, such as headers, are taken for usual.
func languageOf(files []File, usual string) string {
	first, _ := findLanguage(usual)
	candidates := append([]language{first}, languages...)
	if at := slices.IndexFunc(candidates, func(l language) bool { return len(l.sources(files)) > 0 }); at >= 0 {
		return candidates[at].id
	}
	return usual
}

// Entry returns the file where a teacher's program starts: main if that is
// among files, or else the evident one, or else "".
func Entry(language string, files []File, main string) string {
	if hasFile(files, main) {
		return main
	}
	lang, _ := findLanguage(language)
	return lang.entry(files)
}

func (m *manifestWriter) checker(key string, c *Checker) {
	if c == nil {
		return
	}
	var keys inline
	keys.text("language", c.Language)
	keys.text("main", c.Main)
	keys.number("time_limit", seconds(c.TimeLimit))
	keys.number("memory_limit", float64(c.MemoryLimit))
	m.WriteString(key + ": " + keys.String() + "\n")
	m.folder(key, c.Files)
}
