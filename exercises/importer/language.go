package importer

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
)

// preferred orders the languages for a source that has solutions in several.
// Contests set their limits for the first.
var preferred = []string{"cpp", "c", "java", "python", "javascript", "go", "rust"}

var languageByExtension = map[string]string{
	".py": "python", ".py3": "python", ".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".java": "java",
	".cpp": "cpp", ".cc": "cpp", ".cxx": "cpp", ".c++": "cpp", ".C": "cpp", ".c": "c", ".go": "go", ".rs": "rust",
}

var languageByAlias = map[string]string{
	"python3": "python", "py": "python", "pypy3": "python", "nodejs": "javascript", "node": "javascript", "js": "javascript",
	"c++": "cpp", "c_cpp": "cpp", "golang": "go",
}

// LanguageNamed returns Sparkler's id for a language as any tool spells it, or "".
func LanguageNamed(name string) string {
	name = strings.ToLower(strings.TrimSpace(name))
	if name = cmp.Or(languageByAlias[name], name); exercises.MainFile(name) == "" {
		return ""
	}
	return name
}

func languageOfFile(name string) string { return LanguageNamed(languageByExtension[path.Ext(name)]) }

// languageOf returns the language that most of the files are in, or "".
func languageOf(names []string) string {
	count, most := map[string]int{}, ""
	for _, name := range names {
		count[languageOfFile(name)]++
	}
	delete(count, "")
	for _, language := range preferred {
		if count[language] > count[most] {
			most = language
		}
	}
	return most
}

var python2 = regexp.MustCompile(`\A#!.*(python|pypy)2|(?m)^[^#"'\n]*\bprint[ \t]+["'\w]|^[^#"'\n]*\b(raw_input|xrange)\(`)

var python2Shim = regexp.MustCompile(`\b(raw_input|xrange)\s*=`)

var docstring = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''`)

// programLanguage is languageOf, with a reason where there is none.
func programLanguage(files fileSet) (string, error) {
	names := files.names()
	language := languageOf(names)
	if language == "" {
		extension := "no"
		if len(names) > 0 {
			extension = cmp.Or(path.Ext(names[0]), "such")
		}
		return "", fmt.Errorf("there is no language for %s files in Sparkler", extension)
	}
	if language == "python" && slices.ContainsFunc(names, func(name string) bool {
		return languageOfFile(name) == language && python2.MatchString(docstring.ReplaceAllString(files[name], `""`)) && !python2Shim.MatchString(files[name])
	}) {
		return "", errors.New("it is in Python 2")
	}
	return language, nil
}

// usualExtensions renames the sources whose extensions only contests know.
func usualExtensions(files fileSet) fileSet {
	renamed := fileSet{}
	for name, text := range files {
		if usual, ok := map[string]string{".py3": ".py", ".c++": ".cpp", ".C": ".cpp"}[path.Ext(name)]; ok {
			name = strings.TrimSuffix(name, path.Ext(name)) + usual
		}
		renamed[name] = text
	}
	return renamed
}

var mainFunction = regexp.MustCompile(`\b(int|void|signed|int32_t|func|fn)\s+main\s*\(|(?m)^main\s*\(|__name__\s*==\s*.__main__`)

func sources(language string, files fileSet) []string {
	return slices.DeleteFunc(files.names(), func(name string) bool { return languageOfFile(name) != language })
}

// entry returns the file where a program evidently starts, or "".
func entry(language string, files fileSet) string {
	names := sources(language, files)
	for _, usual := range []string{exercises.MainFile(language), "__main__.py"} {
		if slices.Contains(names, usual) {
			return usual
		}
	}
	if len(names) > 1 {
		names = slices.DeleteFunc(names, func(name string) bool { return !mainFunction.MatchString(files[name]) })
	}
	if len(names) != 1 {
		return ""
	}
	return names[0]
}
