package exercises

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxLanguageFiles = 100
	maxLanguageItems = 20
)

// The marks that a language's commands may hold.
const (
	// MainMark is the file where the program starts.
	MainMark = "{main}"
	// SourcesMark is all its source files.
	SourcesMark = "{sources}"
	// ProgramMark is a path for what the compiler makes.
	ProgramMark = "{program}"
)

// LanguageFile is an operator's description of a language. docs/languages.md has the keys.
type LanguageFile struct {
	ID, Name, Main string
	Extensions     []string
	// Compile and Run are text for /bin/sh. Compile may be empty.
	Compile, Run     string
	Packages, Paths  []string
	Comments, Quotes []string
	BlockComment     [2]string
}

var (
	languageKeys = []string{"name", "extensions", "run", "compile", "main", "packages", "paths", "comments", "block_comment", "quotes"}

	languageID    = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,30}$`)
	fileExtension = regexp.MustCompile(`^\.?[A-Za-z0-9_+-]{1,20}$`)
	debianPackage = regexp.MustCompile(`^[a-z0-9][a-z0-9+.-]+$`)
	visiblePath   = regexp.MustCompile(`^(/[^/\x00]+){2,}/?$`)
	delimiter     = regexp.MustCompile(`^\S{1,20}$`)
	commandMark   = regexp.MustCompile(`\$?\{\w+\}`)
	assignment    = regexp.MustCompile(`^\w+=`)
)

// Tool returns the program that the language's first command starts.
func (l LanguageFile) Tool() string {
	for word := range strings.FieldsSeq(cmp.Or(l.Compile, l.Run)) {
		if !assignment.MatchString(word) {
			return word
		}
	}
	return ""
}

// AddLanguages reads the YAML files in a folder, and lets exercises be in their
// languages. It must not run beside any other function of this package. Its
// error is a Problems, and then nothing is added.
func AddLanguages(folder string) ([]LanguageFile, error) {
	files, all, err := readLanguages(folder)
	if err == nil {
		languages = all
	}
	return files, err
}

func readLanguages(folder string) (files []LanguageFile, all []language, err error) {
	root, name, err := openRoot(folder)
	if err != nil {
		return nil, nil, Problems{{File: folder, Message: describe(err)}}
	}
	defer func() { _ = root.Close() }()
	r, names := &reader{fsys: root.FS(), base: root.Name()}, []string{name}
	if name == "." {
		names = nil
		for _, entry := range r.list(".", maxLanguageFiles) {
			if slices.Contains([]string{".yaml", ".yml"}, extension(entry.Name())) {
				names = append(names, entry.Name())
			}
		}
	}
	if len(names) == 0 && len(r.problems) == 0 {
		return nil, nil, Problems{{File: folder, Message: "has no language in it; each is a file such as perl.yaml"}}
	}
	all = slices.Clone(languages)
	for _, name := range names {
		if f := r.parseKeys(name, "a language", "extensions and run", languageKeys); f != nil {
			file := f.languageFile(all)
			files, all = append(files, file), append(all, language{id: file.ID, mainFile: file.Main, extensions: file.Extensions})
		}
	}
	if len(r.problems) > 0 {
		return nil, nil, r.problems.tidy()
	}
	return files, all, nil
}

func (f *fields) languageFile(known []language) LanguageFile {
	id := strings.ToLower(strings.TrimSuffix(f.manifest, path.Ext(f.manifest)))
	isTaken := func(l language) bool { return l.id == id || slices.Contains(l.aliases, id) }
	if !languageID.MatchString(id) {
		f.report(f.manifest, 0, `its name is the language's id, which must be a letter and up to 30 more letters, digits, "-" or "_"`)
	} else if slices.ContainsFunc(known, isTaken) || id == LanguageShell {
		f.report(f.manifest, 0, "there is a language %s already; give the file another name", quote(id))
	}
	before := len(f.problems)
	l := LanguageFile{
		ID: id, Extensions: f.matching("extensions", fileExtension, "one such as .pl"),
	}
	if len(l.Extensions) == 0 && len(f.problems) == before && !f.suggested["extensions"] {
		f.fail("extensions", "extensions is missing; give at least one, such as [.pl]")
	}
	for i, given := range l.Extensions {
		l.Extensions[i] = "." + strings.ToLower(strings.TrimPrefix(given, "."))
		if at := slices.IndexFunc(known, func(other language) bool { return other.isSource(l.Extensions[i]) }); at >= 0 {
			f.fail("extensions", "%s belongs to %s already", l.Extensions[i], known[at].id)
		}
	}
	l.Name = cmp.Or(f.label("name"), id)
	l.Packages = f.matching("packages", debianPackage, "the name of a Debian package")
	l.Paths = f.matching("paths", visiblePath, "an absolute path below a top folder, such as /opt/lua")
	l.Comments = f.matching("comments", delimiter, `a mark such as "#", in quotes`)
	l.Quotes = f.matching("quotes", delimiter, `a mark such as '"', in quotes`)
	// The first that fits is taken.
	slices.SortStableFunc(l.Quotes, func(a, b string) int { return len(b) - len(a) })
	if pair := f.matching("block_comment", delimiter, `a mark such as "/*", in quotes`); len(pair) == 2 {
		l.BlockComment = [2]string(pair)
	} else if len(pair) > 0 {
		f.fail("block_comment", `block_comment takes an opener and a closer, such as ["/*", "*/"]`)
	}
	if l.Main, _ = f.word("main"); len(l.Extensions) > 0 {
		l.Main = cmp.Or(l.Main, "main"+l.Extensions[0])
		if CheckFiles([]File{{Name: l.Main}}) != nil || !slices.Contains(l.Extensions, path.Ext(l.Main)) {
			f.fail("main", "main must be a file's name that ends in one of the extensions, such as main%s", l.Extensions[0])
		}
	}
	before = len(f.problems)
	l.Compile, l.Run = f.languageCommand("compile"), f.languageCommand("run")
	switch first := cmp.Or(l.Compile, l.Run); {
	case len(f.problems) > before || f.suggested["run"] || f.suggested["compile"]:
	case l.Run == "":
		f.fail("run", "run is missing; give the command that starts a program, such as: perl %s", MainMark)
	case l.Tool() == "" || strings.ContainsAny(l.Tool(), `{"'$`):
		f.fail("run", "compile, or else run, must begin with the name of a program, not with %s", quote(l.Tool()))
	case !strings.Contains(first+l.Run, MainMark) && !strings.Contains(first+l.Run, SourcesMark):
		f.fail("run", "neither compile nor run names the student's code; write %s or %s where it goes", MainMark, SourcesMark)
	}
	return l
}

func (f *fields) languageCommand(key string) string {
	command := strings.TrimSpace(f.text(key))
	if strings.ContainsFunc(command, func(r rune) bool { return r != ' ' && (unicode.IsSpace(r) || unicode.IsControl(r)) }) {
		f.fail(key, "%s must be one line, with plain spaces between its words", key)
	}
	for _, mark := range commandMark.FindAllString(command, -1) {
		if mark[0] != '$' && !slices.Contains([]string{MainMark, SourcesMark, ProgramMark}, mark) {
			f.fail(key, "%s has the unknown mark %s; the marks are %s, %s and %s", key, mark, MainMark, SourcesMark, ProgramMark)
		}
	}
	return command
}

// matching returns a key's one or more values, each of which must be what pattern matches.
func (f *fields) matching(key string, pattern *regexp.Regexp, what string) (values []string) {
	if n := f.values[key]; n != nil && isBlank(n) {
		// An unquoted # is a comment to YAML, which this reports.
		f.scalar(n, key)
	}
	for _, item := range f.oneOrMore(key, maxLanguageItems) {
		if value, ok := f.scalar(resolve(item), "an item of "+key); ok && pattern.MatchString(value) {
			values = append(values, value)
		} else if ok {
			f.report(f.manifest, item.Line, "%s has %s, which is not %s", key, quote(value), what)
		}
	}
	return values
}
