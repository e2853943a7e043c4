package importer

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
)

const maxLabelled = 200

// submission is a labelled solution with its own language filled in.
type submission struct {
	exercises.Labelled
	path  string
	model bool
}

func (s submission) accepted() bool { return slices.Contains(s.Expect, exercises.Accepted) }

// include holds the files that a package lays over every submission.
type include struct {
	files fileSet
	// student names, by language, the file that the package's own main program calls.
	student map[string]string
}

func (p *problem) readSubmissions() error {
	included, err := p.readInclude()
	if err != nil {
		return err
	}
	all, err := p.readLabelled(included)
	if err != nil {
		return err
	}
	// A model solution comes first, and then the languages in their order.
	rank := func(s submission) int {
		if s.model {
			return -1
		}
		return slices.Index(preferred, s.Language)
	}
	accepted := slices.DeleteFunc(slices.Clone(all), func(s submission) bool {
		return !s.accepted() || p.options.Language != "" && s.Language != p.options.Language
	})
	slices.SortStableFunc(accepted, func(a, b submission) int { return cmp.Compare(rank(a), rank(b)) })
	var solution submission
	if len(accepted) > 0 {
		solution = accepted[0]
		p.remark("The solution is %s.", solution.path)
	} else {
		p.omit("the solution", "no accepted submission is in %s", cmp.Or(p.options.Language, "a language that Sparkler has"))
	}
	p.e.Language = cmp.Or(solution.Language, p.options.Language, preferred[0])
	p.e.Solution, p.e.Main = solution.Files, cmp.Or(included.student[p.e.Language], exercises.MainFile(p.e.Language))
	if solution.Main != "" {
		p.e.Main = solution.Main
	}
	for _, s := range all {
		if s.Language == p.e.Language {
			s.Language = ""
		}
		if s.path == solution.path {
			continue
		}
		if len(p.e.Wrong) == maxLabelled {
			p.omit(s.path, "an exercise keeps at most %d labelled solutions", maxLabelled)
			continue
		}
		p.e.Wrong = append(p.e.Wrong, s.Labelled)
	}
	p.e.Support = included.files.files()
	return p.readStarter(included)
}

// readStarter gives students the attachments, and the headers that their code needs.
func (p *problem) readStarter(included include) error {
	starter := fileSet{p.e.Main: ""}
	for name, text := range included.files {
		if strings.HasPrefix(path.Ext(name), ".h") && (p.e.Language == "cpp" || p.e.Language == "c") {
			starter[name] = text
		}
	}
	names, err := p.walk("attachments")
	for _, name := range names {
		data, err := p.readBytes("attachments/"+name, maxTestBytes)
		if err == nil {
			err = exercises.CheckFiles([]exercises.File{{Name: name}})
		}
		if err != nil {
			p.omit("attachments/"+name, "%s", err)
			continue
		}
		p.e.Data = append(p.e.Data, exercises.DataFile{Name: name, Content: data})
		p.remark("The attachments are under /data.")
	}
	p.e.Starter = starter.files()
	return err
}

var (
	pythonImport = regexp.MustCompile(`(?m)^(?:import|from) +(\w+)`)
)

// readInclude names each language's main program so that grading starts there.
func (p *problem) readInclude() (include, error) {
	all := include{files: fileSet{}, student: map[string]string{}}
	folders, err := p.list("include")
	if err != nil {
		return all, err
	}
	for _, folder := range folders {
		language := LanguageNamed(folder)
		if language == "" && folder != "default" {
			p.omit("include/"+folder, "Sparkler has no such language")
			continue
		}
		files, err := p.readProgram("include/" + folder)
		if err != nil {
			return all, err
		}
		if main := entry(language, files); language != "" && main != "" && p.startsProgram(language, files[main]) {
			text := files[main]
			// A student's module may import it by its own name.
			if language != "python" {
				delete(files, main)
			}
			files[exercises.MainFile(language)] = text
			all.student[language] = p.calledFile(language, text)
		}
		for _, name := range files.names() {
			if text, taken := all.files[name]; taken && text != files[name] {
				p.omit("include/"+folder+"/"+name, "another language's file has that name")
				continue
			}
			all.files[name] = files[name]
		}
	}
	return all, nil
}

func (p *problem) startsProgram(language, text string) bool {
	if language == "python" {
		return p.calledFile(language, text) != "solution.py" || strings.Contains(text, "import solution") || strings.Contains(text, "from solution")
	}
	return mainFunction.MatchString(text)
}

// calledFile names the student's file. In Python it is the module that the main
// program imports, and that a submission or the package itself is named for.
func (p *problem) calledFile(language, main string) string {
	extension := path.Ext(exercises.MainFile(language))
	if language == "python" {
		accepted, _ := p.walk("submissions/accepted") // Its faults are told when it is read.
		for _, m := range pythonImport.FindAllStringSubmatch(main, -1) {
			if strings.HasPrefix(p.e.ID, m[1]) || slices.ContainsFunc(accepted, func(name string) bool { return stem(name) == m[1] }) {
				return m[1] + extension
			}
		}
	}
	return "solution" + extension
}

func (p *problem) readLabelled(included include) ([]submission, error) {
	rules := map[string]expectation{}
	if err := p.readYAML(submissionsFile, &rules); err != nil {
		return nil, err
	}
	if len(rules) > maxLabelled {
		return nil, fmt.Errorf("%s has more than %d entries", submissionsFile, maxLabelled)
	}
	folders, err := p.list("submissions")
	if err != nil {
		return nil, err
	}
	var all []submission
	taken := map[string]bool{}
	for _, folder := range folders {
		dir := "submissions/" + folder
		if dir == submissionsFile {
			continue
		}
		_, usual := folderExpectations[folder]
		if !p.isDir(dir) || !usual && len(rules) == 0 {
			p.omit(dir, "it has no label")
			continue
		}
		names, err := p.list(dir)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			want := p.expectation(folder+"/"+name, rules)
			s, err := p.readSubmission(folder+"/"+name, want, included)
			if err != nil {
				p.omit(dir+"/"+name, "%s", err)
				continue
			}
			for stem, n := s.Name, 2; taken[strings.ToLower(s.Name)]; n++ {
				s.Name = fmt.Sprintf("%s-%d", stem, n)
			}
			taken[strings.ToLower(s.Name)] = true
			if p.Timing != nil && want.ForTimeLimit == "false" {
				p.Timing.Exempt = append(p.Timing.Exempt, s.Name)
			}
			all = append(all, s)
		}
	}
	return all, nil
}

func (p *problem) readSubmission(name string, want expectation, included include) (submission, error) {
	s := submission{path: "submissions/" + name, model: want.Model}
	s.Name = strings.ReplaceAll(fileName(name), ".", "-")
	if !p.isDir(s.path) && languageOfFile(name) == "" {
		_, err := programLanguage(fileSet{name: ""})
		return s, err
	}
	files, err := p.readProgram(s.path)
	if err != nil {
		return s, err
	}
	if len(files) == 0 {
		return s, errors.New("it has no file that can be read")
	}
	if s.Language, err = programLanguage(files); err != nil {
		return s, err
	}
	if allowed := p.config.Languages; len(allowed) > 0 && allowed[0] != "all" && !slices.ContainsFunc(allowed, func(l string) bool { return LanguageNamed(l) == s.Language }) {
		return s, errors.New("the problem does not allow its language")
	}
	main := cmp.Or(included.student[s.Language], exercises.MainFile(s.Language))
	if included.student[s.Language] != "" {
		// The package's files replace the submission's copies, also the one that was renamed.
		theirs, _ := p.walk("include")
		maps.DeleteFunc(files, func(name, _ string) bool {
			return slices.ContainsFunc(theirs, func(other string) bool { return path.Base(other) == name })
		})
	}
	if own := sources(s.Language, files); len(own) == 1 && !p.isDir(s.path) || len(own) == 1 && included.student[s.Language] != "" {
		text := files[own[0]]
		delete(files, own[0])
		files[main] = text
	} else if _, named := files[want.Entrypoint]; named {
		s.Main = want.Entrypoint
	} else if s.Main = entry(s.Language, files); s.Main == "" {
		return s, errors.New("it is not evident where it starts")
	}
	if s.Main == "" && included.student[s.Language] != "" {
		s.Main = main
	}
	s.Files = files.files()
	if err := exercises.CheckFiles(s.Files); err != nil {
		return s, err
	}
	if p.legacy {
		want = want.orAsTagged(files)
	}
	return s, p.label(name, want, &s.Labelled)
}
