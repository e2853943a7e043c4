package importer

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"regexp"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/importer/internal/twig"
)

// templating is the state of a question's Twig.
type templating struct {
	context  twig.Context
	template *twig.Template
}

func (t *templating) render(source string) (string, error) {
	template, err := twig.Parse(source)
	if err != nil {
		return "", err
	}
	return template.Render(&t.context)
}

var studentUse = regexp.MustCompile(`\{[{%][^}]*\bSTUDENT\.`)

// readParameters draws one variant of the question, the same at every import.
func (c *codeRunner) readParameters(prototype *question) error {
	seed := fnv.New64()
	_, _ = seed.Write([]byte(c.q.Name))
	values := map[string]any{"STUDENT": twig.NewHash("id", 1.0, "username", "student", "firstname", "Student", "lastname", "Student", "email", "")}
	c.context = twig.Context{Values: values, Random: rand.New(rand.NewPCG(seed.Sum64(), 0)), Late: []string{exercises.StudentCode, exercises.StudentCodeEscaped}}
	parameters := twig.NewHash()
	for _, q := range []*question{prototype, &c.q} {
		text, err := c.parameters(q)
		if err != nil {
			return fmt.Errorf("its template parameters cannot be carried over: %w", err)
		}
		for key, value := range text.All {
			if parameters.Set(key, value); isSet(c.q.Hoist) {
				values[key] = value
			}
		}
	}
	q := &c.q
	values["QUESTION"] = twig.NewHash("parameters", parameters)
	if isSet(q.TwigAll) {
		fields := []*string{&q.Name, &q.Text.Text, &q.Answer, &q.Preload, &q.GlobalExtra}
		for i := range q.Tests {
			t := &q.Tests[i]
			fields = append(fields, &t.Code, &t.Stdin, &t.Expected, &t.Extra)
		}
		for _, field := range fields {
			var err error
			if *field, err = c.render(*field); err != nil {
				return fmt.Errorf("the Twig in its fields cannot be carried over: %w", err)
			}
		}
	}
	if c.context.Drew {
		c.omit("randomisation", "one variant was drawn, which every student gets")
	}
	if studentUse.MatchString(q.Template + q.Parameters + prototype.Parameters + q.Text.Text) {
		c.omit("STUDENT in its Twig", "every student is called Student there")
	}
	values["QUESTION"] = twig.NewHash(
		"parameters", parameters, "name", q.Name, "questiontext", q.Text.Text, "answer", q.Answer, "answerpreload", q.Preload,
		"globalextra", q.GlobalExtra, "prototypeextra", prototype.PrototypeExtra, "language", q.Language, "coderunnertype", q.Type,
		"precheck", finite(strings.TrimSpace(q.Precheck), 0), "allornothing", q.AllOrNothing == "" || isSet(q.AllOrNothing),
	)
	values["STUDENT_ANSWER"] = twig.Late{Mark: exercises.StudentCode, EscapedMark: exercises.StudentCodeEscaped}
	values["ESCAPED_STUDENT_ANSWER"], values["IS_PRECHECK"], values["ATTACHMENTS"], values["ANSWER_LANGUAGE"] = exercises.StudentCodeEscaped, "0", "", strings.Replace(c.e.Language, "python", "python3", 1)
	var err error
	if c.template, err = twig.Parse(q.Template); err != nil {
		return fmt.Errorf("its template cannot be carried over: %w", err)
	}
	if secretUse.MatchString(q.Template) {
		c.remark("The template puts the answer or the expected output beside the student's code, which can read them there.")
	}
	return nil
}

var secretUse = regexp.MustCompile(`\{\{[^}]*(\.expected|QUESTION\.answer\b|TESTCASES)`)

func (c *codeRunner) parameters(q *question) (*twig.Hash, error) {
	text := strings.TrimSpace(q.Parameters)
	if text == "" {
		return twig.NewHash(), nil
	}
	switch language := strings.ToLower(strings.TrimSpace(q.ParametersLanguage)); language {
	case "none":
	case "", "twig":
		var err error
		if text, err = c.render(text); err != nil {
			return nil, err
		}
	default:
		return nil, fmt.Errorf("a program in %.40q makes them; put its output in their place", language)
	}
	return twig.ParseJSON(text)
}

// publicTester is a class of the template's that could not share a file with a public one of the student's.
var publicTester = regexp.MustCompile(`(?m)^public\s+(class\s)`)

// script is the program that CodeRunner would run for these tests.
func (c *codeRunner) script(tests []testcase) (string, error) {
	var all []any
	for _, t := range tests {
		all = append(all, twig.NewHash(
			"testcode", t.Code, "stdin", t.Stdin, "expected", t.Expected, "extra", t.Extra, "display", t.Display, "testtype", t.Type,
			"mark", finite(strings.TrimSpace(t.Mark), 1), "useasexample", t.Example, "hiderestiffail", t.HideRest,
		))
		c.context.Values["TEST"] = all[len(all)-1]
	}
	c.context.Values["TESTCASES"] = all
	script, err := c.template.Render(&c.context)
	if err != nil {
		return "", fmt.Errorf("its template cannot be carried over: %w", err)
	}
	if !strings.Contains(script, exercises.StudentCode) && !strings.Contains(script, exercises.StudentCodeEscaped) {
		return "", errors.New("its template does not use the student's answer")
	}
	if c.e.Language == "java" && !c.indirect {
		script = publicTester.ReplaceAllString(script, "$1")
	}
	return script, nil
}
