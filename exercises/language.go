package exercises

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// language is what the format must know of a language: how its files are named.
type language struct {
	id         string
	aliases    []string
	mainFile   string
	extensions []string
	// mainFunction is set where a program starts at a function, in whichever
	// file that is, and not at the top of a file.
	mainFunction *regexp.Regexp
}

var cStyleMain = regexp.MustCompile(`\b(int|void)\s+main\s*\(`)

var languages = []language{
	{"python", []string{"python3", "py"}, "main.py", []string{".py"}, nil},
	{"javascript", []string{"js", "node"}, "main.js", []string{".js", ".mjs", ".cjs"}, nil},
	{"java", nil, "Main.java", []string{".java"}, cStyleMain},
	{"cpp", []string{"c++"}, "main.cpp", []string{".cpp", ".cc", ".cxx"}, cStyleMain},
	{"c", nil, "main.c", []string{".c"}, cStyleMain},
	{"go", []string{"golang"}, "main.go", []string{".go"}, regexp.MustCompile(`\bfunc\s+main\s*\(`)},
	{"rust", nil, "main.rs", []string{".rs"}, regexp.MustCompile(`\bfn\s+main\s*\(`)},
}

// MainFile returns the usual name of a program's entry file, such as main.py or
// Main.java, or "" for an unknown language.
func MainFile(language string) string {
	l, _ := findLanguage(language)
	return l.mainFile
}

func findLanguage(name string) (language, bool) {
	name = strings.ToLower(name)
	for _, l := range languages {
		if l.id == name || slices.Contains(l.aliases, name) {
			return l, true
		}
	}
	return language{}, false
}

// LanguageIDs lists the languages that an exercise may be in.
func LanguageIDs() []string {
	ids := make([]string, len(languages))
	for i, l := range languages {
		ids[i] = l.id
	}
	return ids
}

func (l language) isSource(name string) bool {
	return slices.Contains(l.extensions, strings.ToLower(path.Ext(name)))
}

func (l language) sources(files []File) []File {
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !l.isSource(f.Name) })
}

// entry returns the file where a program evidently starts, or "".
func (l language) entry(files []File) string {
	if hasFile(files, l.mainFile) {
		return l.mainFile
	}
	candidates := l.sources(files)
	if len(candidates) > 1 && l.mainFunction != nil {
		candidates = slices.DeleteFunc(candidates, func(f File) bool { return !l.mainFunction.MatchString(f.Content) })
	}
	if len(candidates) != 1 {
		return ""
	}
	return candidates[0].Name
}

func hasFile(files []File, name string) bool {
	return slices.ContainsFunc(files, func(f File) bool { return f.Name == name })
}
