package exercises

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

// Accepted is the label of a right solution.
const Accepted = "accepted"

// Labelled is a solution whose fate the author knows. With no Expect and no
// Score, it must fail some test.
type Labelled struct {
	// Name is its folder under wrong/, and has no slash.
	Name string `json:"name"`
	// Language is empty for the exercise's own.
	Language string `json:"language,omitempty"`
	// Files is sorted by name.
	Files []File `json:"files"`
	// Main names the file where it starts, if that is not the exercise's and not evident.
	Main string `json:"main,omitempty"`
	// Expect is Accepted alone, or verdicts of which some test must get one.
	Expect []string `json:"expect,omitempty"`
	// Allow, if not empty, lists the only verdicts that tests may get besides
	// those and "passed". For no others, list "passed".
	Allow []string    `json:"allow,omitempty"`
	Score *ScoreRange `json:"score,omitempty"`
}

// ScoreRange holds scores from 0 to 100, with both its ends.
type ScoreRange struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

const maxLabelled = 200

var (
	labelKeys = []string{"name", "expect", "allow", "score", "language", "main"}
	// failures are the grader's verdicts, but for "passed" and "skipped".
	failures = []string{"wrong_answer", "runtime_error", "time_limit", "memory_limit", "output_limit", "compile_error"}
)

// wrong reads the solutions in dir, and their labels under the key of that name.
func (f *fields) wrong(dir, language string) []Labelled {
	programs := map[string][]File{}
	for _, file := range f.readProgram(dir) {
		name, rest, inFolder := strings.Cut(file.Name, "/")
		switch {
		case inFolder:
			programs[name] = append(programs[name], File{Name: rest, Content: file.Content})
		case !strings.EqualFold(name, readmeFile):
			f.report(path.Join(dir, name), 0, "needs a folder of its own, such as %s/%s/", wrongDir, stem(name))
		}
	}
	if len(programs) > maxLabelled {
		f.report(dir, 0, "has %d solutions; the limit is %d", len(programs), maxLabelled)
		return nil
	}
	labels := map[string]*fields{}
	for _, item := range f.items("wrong", maxLabelled) {
		keys := f.fields(item, "a label", labelKeys)
		if keys == nil {
			continue
		}
		switch name := keys.label("name"); {
		case programs[name] == nil:
			keys.fail("name", "there is no solution in %s", quote(wrongDir+"/"+name+"/"))
		case labels[name] != nil:
			keys.fail("name", "%s has two labels", quote(name))
		default:
			labels[name] = keys
		}
	}
	var all []Labelled
	for _, name := range slices.Sorted(maps.Keys(programs)) {
		keys := cmp.Or(labels[name], &fields{reader: f.reader})
		l := Labelled{
			Name: name, Files: programs[name], Score: keys.scoreRange(),
			Expect: keys.verdicts("expect", Accepted), Allow: keys.verdicts("allow", "passed"),
		}
		if slices.Contains(l.Expect, Accepted) && len(l.Expect) > 1 {
			keys.fail("expect", "a solution that is %s can be expected to get no other verdict", Accepted)
		}
		if l.Language, l.Main = keys.program(path.Join(dir, name), l.Files, cmp.Or(language, languages[0].id)); l.Language == language {
			l.Language = ""
		}
		all = append(all, l)
	}
	return all
}

func (f *fields) verdicts(key, further string) []string {
	list, known := f.texts(key, maxKeys), append([]string{further}, failures...)
	for _, verdict := range list {
		if !slices.Contains(known, verdict) {
			f.fail(key, "%s takes %s, not %s", key, strings.Join(known, ", "), quote(verdict))
		}
	}
	return list
}

// scoreRange reads one score, or the lowest and the highest.
func (f *fields) scoreRange() *ScoreRange {
	ends := f.texts("score", 2)
	if len(ends) == 0 {
		return nil
	}
	low, lowOK := scoreRange.parse(ends[0])
	high, highOK := scoreRange.parse(ends[len(ends)-1])
	if !lowOK || !highOK || low > high {
		f.fail("score", "score must be a number from 0 to 100, or a range such as [20, 60]")
	}
	return &ScoreRange{Min: low, Max: high}
}

func (m *manifestWriter) wrong(e *Exercise) {
	if len(e.Wrong) > 0 {
		m.WriteString("wrong:\n")
	}
	for _, l := range e.Wrong {
		var keys inline
		keys.text("name", l.Name)
		if language := cmp.Or(l.Language, e.Language); language != languageOf(l.Files, e.Language) {
			keys.text("language", language)
		}
		keys.text("main", l.Main)
		keys.list("expect", l.Expect)
		keys.list("allow", l.Allow)
		if l.Score != nil {
			keys = append(keys, "score: ["+formatNumber(l.Score.Min)+", "+formatNumber(l.Score.Max)+"]")
		}
		m.WriteString("  - " + keys.String() + "\n")
		m.folder(wrongDir+"/"+l.Name, l.Files)
	}
}
