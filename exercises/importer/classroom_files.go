package importer

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
)

var (
	// teachersFile recognises what grading depends on, and a student must not be able to change.
	teachersFile = regexp.MustCompile(`(?i)(^|/)(tests?|__tests__|spec)/|(^|/)(test[^/]*|conftest\.py|makefile|pytest\.ini)$|[._-](tests?|spec)\.\w+$|(?-i:Tests?\.java$)|\.sh$`)
	commandWord  = regexp.MustCompile(`[\w./+-]+`)
	licenceFile  = regexp.MustCompile(`^LICENSE(\.md|\.txt)?$`)
	// housekeeping matches what git, editors and Classroom itself keep under names with a dot.
	housekeeping = regexp.MustCompile(`(^|/)(\.(git|github|gitignore|gitattributes|gitkeep|keep|DS_Store|vscode|idea)|\._[^/]*)$|^\.github/workflows/classroom\.yml$`)

	languageByCommand = map[string]string{
		"python": "python", "python3": "python", "pytest": "python", "node": "javascript", "npm": "javascript", "javac": "java", "java": "java",
		"mvn": "java", "gradle": "java", "g++": "cpp", "clang++": "cpp", "gcc": "c", "cc": "c", "clang": "c", "go": "go", "cargo": "rust", "rustc": "rust",
	}
)

// classroomFiles takes the repository as the starter, and a folder named solution as the solution.
func (d *draft) classroomFiles(config, commands string) error {
	names, err := d.walk(".")
	if err != nil {
		return err
	}
	starter, support, answers := fileSet{}, fileSet{}, fileSet{}
	for _, name := range names {
		top, rest, inFolder := strings.Cut(name, "/")
		switch {
		case name == config, exercises.ImageType(name) != "":
		case licenceFile.MatchString(name):
			d.omit(name, "it plays no part in grading")
		case strings.EqualFold(name, "README.md"):
			text, err := d.readText(name, maxConfigBytes)
			if err != nil {
				return err
			}
			if heading := firstHeading.FindString(text); heading != "" {
				d.setTitle(strings.TrimSpace(heading)[1:])
				text = text[len(heading):]
			}
			d.describe(d.withImages(".", text))
		case inFolder && slices.Contains([]string{"solution", "solutions"}, strings.ToLower(top)):
			d.readInto(answers, rest, name)
		default:
			d.readInto(starter, name, name)
		}
	}
	d.omitUnread(config, names)
	words := commandWord.FindAllString(commands, -1)
	own := fileSet{}
	for name, text := range starter {
		if teachersFile.MatchString(name) {
			support[name] = text
		} else {
			own[name] = text
		}
	}
	language := cmp.Or(languageOf(own.names()), languageOf(starter.names()), languageOf(words))
	for _, word := range words {
		language = cmp.Or(language, LanguageNamed(languageByCommand[word]))
	}
	if d.e.Language = cmp.Or(language, d.options.Language); d.e.Language == "" {
		return errors.New("neither its files nor its commands are in a language that Sparkler has; if they are, choose the language")
	}
	d.e.Main = entry(d.e.Language, own)
	// A template often lacks the file that students are to write.
	for _, name := range slices.Concat(words, sources(d.e.Language, own), sources(d.e.Language, answers)) {
		name = path.Clean(name)
		if languageOfFile(name) == d.e.Language && !teachersFile.MatchString(name) && exercises.CheckFiles([]exercises.File{{Name: name}}) == nil {
			d.e.Main = cmp.Or(d.e.Main, name)
		}
	}
	d.e.Main = cmp.Or(d.e.Main, exercises.MainFile(d.e.Language))
	starter[d.e.Main] += ""
	d.e.Starter, d.e.Support, d.e.Prompts = starter.files(), support.files(), exercises.PromptsExact
	if len(support) > 0 {
		d.remark("Grading uses your copy of %s, whatever a student does to theirs.", strings.Join(support.names(), ", "))
	}
	if len(answers) == 0 {
		d.remark("Classroom keeps no solution. Add one, so that the check can try the tests.")
		return nil
	}
	maps.Copy(starter, answers)
	d.e.Solution = starter.files()
	return nil
}

// omitUnread names the repository's files that neither a program nor the description has taken.
func (d *draft) omitUnread(config string, names []string) {
	for _, name := range names {
		if exercises.ImageType(name) != "" && !slices.Contains(d.pictured, name) {
			d.omit(name, "the description does not show this picture; if a program reads it, put it in data/")
		}
	}
	// Teachers often keep test scripts here, out of students' way.
	inner, err := d.walk(".github")
	if err != nil {
		d.omit(".github", "%s", err)
	}
	for _, name := range inner {
		d.dotted = append(d.dotted, ".github/"+name)
	}
	for _, name := range d.dotted {
		if name != config && !housekeeping.MatchString(name) {
			d.omit(name, "no name in an exercise may start with a dot; if a test needs it, put it in support/ under another")
		}
	}
}
