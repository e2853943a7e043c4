package importer

import (
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"
)

const (
	moodleFormat   = "CodeRunner"
	maxMoodleBytes = 64 * mb
	// maxMoodleParts bounds the memory that reading takes.
	maxMoodleParts = 100_000
)

// question is an element of Moodle XML, with CodeRunner's fields.
type question struct {
	Kind     string   `xml:"type,attr"`
	Name     string   `xml:"name>text"`
	Text     richText `xml:"questiontext"`
	Feedback richText `xml:"generalfeedback"`
	Grade    string   `xml:"defaultgrade"`

	Type          string `xml:"coderunnertype"`
	PrototypeType string `xml:"prototypetype"`
	Answer        string `xml:"answer"`
	Preload       string `xml:"answerpreload"`
	AllOrNothing  string `xml:"allornothing"`
	Penalties     string `xml:"penaltyregime"`
	Precheck      string `xml:"precheck"`
	Attachments   string `xml:"attachments"`
	GlobalExtra   string `xml:"globalextra"`
	TwigAll       string `xml:"twigall"`
	Hoist         string `xml:"hoisttemplateparams"`

	Parameters         string `xml:"templateparams"`
	ParametersLanguage string `xml:"templateparamslang"`
	PrototypeExtra     string `xml:"prototypeextra"`
	inherited

	Tests []testcase   `xml:"testcases>testcase"`
	Files []moodleFile `xml:"testcases>file"`
}

// inherited are the fields that a question takes from its prototype if they are empty.
type inherited struct {
	Template string `xml:"template"`
	// Older versions kept the template for one test here.
	PerTestTemplate string `xml:"pertesttemplate"`
	Combinator      string `xml:"iscombinatortemplate"`
	Language        string `xml:"language"`
	EditorLanguage  string `xml:"acelang"`
	Grader          string `xml:"grader"`
	Interface       string `xml:"uiplugin"`
	Time            string `xml:"cputimelimitsecs"`
	Memory          string `xml:"memlimitmb"`
	Sandbox         string `xml:"sandboxparams"`
}

type testcase struct {
	Mark     string `xml:"mark,attr"`
	Example  string `xml:"useasexample,attr"`
	HideRest string `xml:"hiderestiffail,attr"`
	Type     string `xml:"testtype,attr"`
	Code     string `xml:"testcode>text"`
	Stdin    string `xml:"stdin>text"`
	Expected string `xml:"expected>text"`
	Output   string `xml:"output>text"`
	Extra    string `xml:"extra>text"`
	Display  string `xml:"display>text"`
}

type richText struct {
	Format string       `xml:"format,attr"`
	Text   string       `xml:"text"`
	Files  []moodleFile `xml:"file"`
}

type moodleFile struct {
	Name    string `xml:"name,attr"`
	Content string `xml:",chardata"`
}

func (f moodleFile) bytes() ([]byte, error) {
	return base64.StdEncoding.DecodeString(strings.Join(strings.Fields(f.Content), ""))
}

var quizStart = regexp.MustCompile(`(?s)\A\s*((<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)\s*)*<quiz[\s>]`)

func findMoodle(s *search, dir string, entries []fs.DirEntry) bool {
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		// A file that was sent alone may have been given any name.
		if !strings.EqualFold(path.Ext(name), ".xml") && (dir != "." || len(entries) > 1) || entry.IsDir() || ignored(entry.Name()) {
			continue
		}
		text, err := s.text(name, maxMoodleBytes)
		if err != nil && strings.EqualFold(path.Ext(name), ".xml") {
			s.refuse(name, "", fmt.Errorf("it %w", err))
		} else if quizStart.MatchString(text) {
			s.readQuiz(name, text)
		}
	}
	return false
}

func (s *search) readQuiz(file, text string) {
	var quiz struct {
		Questions []*question `xml:"question"`
	}
	if strings.Count(text, "question")+strings.Count(text, "testcase")+strings.Count(text, "<file") > maxMoodleParts {
		s.refuse(file, moodleFormat, errors.New("it has too many questions and tests; export a category at a time"))
		return
	}
	in := xml.NewDecoder(strings.NewReader(strings.TrimSpace(text)))
	in.Entity = xml.HTMLEntity
	// The text is UTF-8 by now, whatever it says of itself.
	in.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	if err := in.Decode(&quiz); err != nil {
		s.refuse(file, moodleFormat, fmt.Errorf("it is not valid XML: %w", err))
		return
	}
	// A question's own file has the first say on its prototype, and then the whole source.
	own, all, before := map[string]*question{}, s.prototypes, len(s.items)
	for _, q := range quiz.Questions {
		shown := file + ": " + label(q.Name)
		q.Type = strings.TrimSpace(q.Type)
		switch {
		case len(s.items) > maxItems, q.Kind == "category":
		case q.Kind != "coderunner":
			s.refuse(shown, "Moodle", fmt.Errorf("it is a question of the type %.40q, not CodeRunner", q.Kind))
		case isSet(q.PrototypeType):
			own[q.Type], all[q.Type] = q, q
			s.refuse(shown, moodleFormat, fmt.Errorf("it is no exercise, but the prototype %.60q, which goes into the questions of that type", q.Type))
		default:
			s.add(moodleFormat, ".", shown, twigTag.ReplaceAllString(q.Name, ""), func(d *draft) error {
				prototype := own[q.Type]
				if prototype == nil {
					prototype = all[q.Type]
				}
				return d.codeRunner(*q, prototype)
			})
		}
	}
	if len(s.items) == before {
		s.refuse(file, "Moodle", errors.New("it holds no questions"))
	}
}

var twigTag = regexp.MustCompile(`\{\{.*?\}\}`)

func isSet(flag string) bool { return strings.Trim(flag, "0 \t\n") != "" }
