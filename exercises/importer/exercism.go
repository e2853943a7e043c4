package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
)

const (
	exercismFormat = "Exercism"
	exercismFile   = ".meta/config.json"
)

// trackEntry is what a track says of one of its exercises.
type trackEntry struct{ Slug, Name, Status string }

type exercismConfig struct {
	Files     struct{ Solution, Test, Example, Exemplar, Editor []string }
	Authors   []string
	Source    string
	SourceURL string `json:"source_url"`
}

func findExercism(s *search, dir string, entries []fs.DirEntry) bool {
	if has(entries, "config.json") && has(entries, "exercises") {
		s.readTrack(dir)
	}
	// A track's concepts have such a file too, but are only reading matter.
	if !has(entries, ".meta") || !s.exists(path.Join(dir, exercismFile)) || has(entries, "about.md", "links.json") {
		return false
	}
	listed, name := s.tracks[s.shown(dir)], s.folderName(dir)
	if listed.Status == "deprecated" || listed.Status == "wip" {
		s.refuse(dir, exercismFormat, fmt.Errorf("its track marks it as %s; to have it anyway, import its own folder", listed.Status))
		return true
	}
	s.add(exercismFormat, dir, dir, name, func(d *draft) error {
		d.setTitle(cmp.Or(listed.Name, capitalised(strings.ReplaceAll(name, "-", " "))))
		return d.exercism()
	})
	return true
}

func capitalised(text string) string {
	for i := range text {
		if i > 0 {
			return strings.ToUpper(text[:i]) + text[i:]
		}
	}
	return strings.ToUpper(text)
}

// readTrack passes over a config.json of any other kind.
func (s *search) readTrack(dir string) {
	var track struct {
		Exercises struct{ Concept, Practice []trackEntry }
	}
	name := path.Join(dir, "config.json")
	text, err := s.text(name, maxConfigBytes)
	if err == nil {
		err = json.Unmarshal([]byte(text), &track)
	}
	if err != nil && s.exists(path.Join(dir, "exercises/practice")) {
		s.refuse(name, exercismFormat, fmt.Errorf("the track's titles and its marks of deprecated exercises were not read: %w", err))
	}
	for kind, list := range map[string][]trackEntry{"concept": track.Exercises.Concept, "practice": track.Exercises.Practice} {
		for _, listed := range list {
			s.tracks[s.shown(path.Join(dir, "exercises", kind, listed.Slug))] = listed
		}
	}
}

// trackScaffolding is what a track needs to build and test an exercise on a student's computer.
var trackScaffolding = regexp.MustCompile(`^(gradle/.*|gradlew(\.bat)?|(build|settings)\.gradle|CMakeLists\.txt|test/(catch(_amalgamated)?\.[hc]pp|tests-main\.cpp)|` +
	`(package|package-lock)\.json|pnpm-lock\.yaml|(babel|jest|eslint)\.config\.m?js|.*\.d\.ts|LICENSE|README\.md|HELP\.md|HINTS\.md)$`)

var javaRoot = regexp.MustCompile(`^(\.meta/)?src/(main|test|reference)/(java|resources)/`)

func (d *draft) exercism() error {
	var config exercismConfig
	text, err := d.readText(exercismFile, maxConfigBytes)
	if err != nil {
		return err
	}
	if err := json.Unmarshal([]byte(text), &config); err != nil {
		return fmt.Errorf("%s is not valid: %w", exercismFile, err)
	}
	listed := config.Files
	if len(listed.Solution) == 0 || len(listed.Test) == 0 {
		return errors.New(exercismFile + " names no solution files or no test files")
	}
	d.e.Language = languageOf(slices.Concat(listed.Solution, listed.Test))
	enable, known := enablers[d.e.Language]
	if !known {
		return fmt.Errorf("its tests, such as %s, are in no framework that Sparkler runs", listed.Test[0])
	}
	all, err := d.walk(".")
	if err != nil {
		return err
	}
	starter, support, tests := fileSet{}, fileSet{}, fileSet{}
	for _, name := range slices.Concat(listed.Solution, listed.Test) {
		if !slices.Contains(all, name) {
			return fmt.Errorf("%s names %s, which is missing", exercismFile, name)
		}
	}
	for _, name := range all {
		flat := javaRoot.ReplaceAllString(name, "")
		switch {
		case slices.Contains(listed.Solution, name):
			d.readInto(starter, flat, name)
		case trackScaffolding.MatchString(name):
		case slices.Contains(listed.Test, name) || strings.HasPrefix(name, "src/test/") || strings.HasPrefix(name, "test_"):
			d.readInto(tests, flat, name)
		default:
			d.readInto(starter, flat, name)
			d.readInto(support, flat, name)
		}
	}
	if d.e.Language == "cpp" && len(sources("cpp", starter)) == 0 {
		// A program cannot be headers alone.
		d.e.Main = stem(listed.Solution[0]) + ".cpp"
		starter[d.e.Main] = ""
	}
	if first := slices.IndexFunc(listed.Solution, func(name string) bool { return languageOfFile(name) == d.e.Language }); first >= 0 {
		d.e.Main = javaRoot.ReplaceAllString(listed.Solution[first], "")
	}
	solution, err := d.exercismExample(config, starter)
	if err != nil {
		return err
	}
	// A file that the example changes is the student's to change.
	maps.DeleteFunc(support, func(name, text string) bool { return solution != nil && solution[name] != text })
	for _, name := range tests.names() {
		tests[name] = enable(tests[name])
		if hasCases.MatchString(tests[name]) {
			d.addTest(exercises.Test{Name: name, Points: 1, Unit: &exercises.Unit{File: name}})
		}
		if stillSkipped.MatchString(tests[name]) {
			d.omit("skipped cases of "+name, "the track itself does not run them")
		}
	}
	d.e.Starter, d.e.Solution, d.e.Support, d.e.UnitFiles = starter.files(), solution.files(), support.files(), tests.files()
	// The tracks' own runners allow 20 seconds.
	d.e.TimeLimit, d.e.MemoryLimit = exercismTime, exercismMemory
	for _, text := range starter {
		if len(text) > exercises.DefaultSourceLimit<<10 {
			d.e.SourceLimit = exercises.MaxFileBytes >> 10
		}
	}
	if slices.ContainsFunc(d.e.UnitFiles, func(f exercises.File) bool { return startsThreads.MatchString(f.Content) }) {
		d.e.ProcessLimit = exercismThreads
	}
	d.exercismLibraries(slices.Concat(d.e.Solution, d.e.UnitFiles))
	return d.exercismDocs(config)
}

// importFromAbove is how an example in .meta reaches the files that will lie beside it.
var importFromAbove = regexp.MustCompile(`(\b(?:from|import|require|include)\s*\(?\s*["'])\.\./`)

// exercismExample lays the example over the starter, under the names of the files that it replaces.
func (d *draft) exercismExample(config exercismConfig, starter fileSet) (fileSet, error) {
	examples := slices.Concat(config.Files.Example, config.Files.Exemplar)
	reference, err := d.walk(".meta/src/reference")
	if err != nil {
		return nil, err
	}
	for _, name := range reference {
		examples = append(examples, ".meta/src/reference/"+name)
	}
	if len(examples) == 0 {
		d.omit("the solution", "the exercise names no example")
		return nil, nil
	}
	solution, stubs := maps.Clone(starter), slices.Clone(config.Files.Solution)
	for _, example := range examples {
		name := javaRoot.ReplaceAllString(example, "")
		if name == example {
			name = path.Base(example)
			i := slices.IndexFunc(stubs, func(stub string) bool { return path.Base(stub) == name })
			if i < 0 {
				i = slices.IndexFunc(stubs, func(stub string) bool { return path.Ext(stub) == path.Ext(example) })
			}
			if i >= 0 {
				name = stubs[i]
				stubs = slices.Delete(stubs, i, i+1)
			}
		}
		if solution[name], err = d.readText(example, exercises.MaxFileBytes); err != nil {
			return nil, err
		}
		if path.Dir(example) == ".meta" {
			solution[name] = importFromAbove.ReplaceAllString(solution[name], "$1./")
		}
	}
	return solution, nil
}
