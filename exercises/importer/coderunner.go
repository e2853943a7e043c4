package importer

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
)

// codeRunner is a question while it is being read.
type codeRunner struct {
	*draft
	q question
	templating
	// indirect says that a template in Python runs an answer in another language.
	indirect bool
}

var graders = map[string]exercises.Rule{
	"": exercises.RuleCodeRunnerEquality, "EqualityGrader": exercises.RuleCodeRunnerEquality,
	"NearEqualityGrader": exercises.RuleCodeRunnerNearEquality, "RegexGrader": exercises.RuleCodeRunnerRegex,
	"TemplateGrader": exercises.RuleChecker,
}

// codeRunner reads q, whose prototype is nil unless the source has it.
func (d *draft) codeRunner(q question, prototype *question) error {
	if prototype == nil {
		var err error
		if prototype, err = builtinPrototype(q); err != nil {
			return err
		}
	}
	q.Tests = slices.Clone(q.Tests)
	q.inherit(prototype.inherited)
	c := &codeRunner{draft: d, q: q}
	if err := c.chooseLanguage(); err != nil {
		return err
	}
	if err := c.readParameters(prototype); err != nil {
		return err
	}
	q = c.q
	d.setTitle(q.Name)
	description, err := d.markdown(q.Text)
	if err != nil {
		return err
	}
	d.describe(description)
	d.e.Main, d.e.Prompts = exercises.MainFile(d.e.Language), exercises.PromptsExact
	d.e.Starter = fileSet{d.e.Main: q.Preload}.files()
	if strings.TrimSpace(q.Answer) == "" {
		d.remark("The question has no answer. Add a solution, so that the check can try the tests.")
	} else {
		d.e.Solution = fileSet{d.e.Main: q.Answer}.files()
	}
	if limit := finite(q.Time, 0); limit > 0 {
		d.e.TimeLimit = seconds(limit)
	}
	// CodeRunner limits address space, so its figures are generous.
	if limit := finite(q.Memory, 0); limit > 0 {
		d.e.MemoryLimit = int(min(max(limit, 64), 16384))
	}
	c.readFiles(slices.Concat(prototype.Files, q.Files))
	c.omitSettings()
	return c.readTests()
}

func (q *question) inherit(p inherited) {
	own := &q.inherited
	if strings.TrimSpace(own.Template) == "" && strings.TrimSpace(own.PerTestTemplate) != "" {
		own.Template, own.Combinator = own.PerTestTemplate, "0"
	}
	p.Template = cmp.Or(p.Template, p.PerTestTemplate)
	for field, fallback := range map[*string]string{
		&own.Template: p.Template, &own.Combinator: p.Combinator, &own.Language: p.Language, &own.EditorLanguage: p.EditorLanguage,
		&own.Grader: p.Grader, &own.Interface: p.Interface, &own.Time: p.Time, &own.Memory: p.Memory, &own.Sandbox: p.Sandbox,
	} {
		if strings.TrimSpace(*field) == "" {
			*field = fallback
		}
		if field != &own.Template {
			*field = strings.TrimSpace(*field)
		}
	}
}

func (c *codeRunner) chooseLanguage() error {
	q := c.q
	if !slices.Contains([]string{"", "ace", "none", "scratchpad"}, strings.ToLower(q.Interface)) {
		return fmt.Errorf("it is answered in CodeRunner's %.40q interface, not by writing a program", q.Interface)
	}
	if c.e.Language = LanguageNamed(q.Language); c.e.Language == "" {
		return fmt.Errorf("its language is %.40q, which Sparkler does not have", q.Language)
	}
	// The editor's language is the answer's, and a star marks the default among several.
	editor := q.EditorLanguage
	if m := defaultChoice.FindStringSubmatch(editor); m != nil {
		editor = m[1]
	}
	editor, _, several := strings.Cut(editor, ",")
	switch answer := LanguageNamed(editor); {
	case editor == "" || answer == c.e.Language || q.Type == multilanguage:
	case answer == "":
		return fmt.Errorf("its answer is in %.40q, which Sparkler does not have", editor)
	case c.e.Language != "python":
		return fmt.Errorf("its answer is in %s and its template in %s; only a template in Python can run another language", answer, c.e.Language)
	default:
		c.e.Language, c.indirect = answer, true
	}
	if q.Type == multilanguage || several || editor != q.EditorLanguage {
		c.remark("Students answer in %s, since an exercise has one language.", c.e.Language)
	}
	return nil
}

func (c *codeRunner) readFiles(files []moodleFile) {
	support := fileSet{}
	for _, f := range files {
		data, err := f.bytes()
		var text string
		if err == nil {
			text, err = exercises.DecodeText(data)
		}
		if err == nil {
			err = exercises.CheckFiles([]exercises.File{{Name: f.Name, Content: text}})
		}
		if err != nil {
			c.omit("the support file "+f.Name, "support files are text of up to 1 MB: %s", err)
			continue
		}
		support[f.Name] = text
	}
	if c.indirect {
		support[runnerFile] = templateRunner
	}
	if _, brought := support["pylint.py"]; !brought && runsPylint.MatchString(c.q.Template) {
		support["pylint.py"] = absentPylint
		c.omit("the style check by pylint", "Sparkler does not bring it, so support/pylint.py stands in and finds no fault")
	}
	c.e.Support = support.files()
}

const runnerFile = "__template__.py"

// scripted makes a test of the program that CodeRunner would run.
func (c *codeRunner) scripted(t exercises.Test, script, shown string) exercises.Test {
	switch {
	case c.indirect:
		end := "END_OF_TEMPLATE"
		if strings.Contains(script, end) {
			end = fmt.Sprintf("END_%x", sha256.Sum256([]byte(script)))
		}
		t.Command, t.Shown = fmt.Sprintf("python3 %s %s 3<<'%s'\n%s\n%[3]s", runnerFile, c.e.Main, end, script), shown
	case strings.TrimSpace(script) != exercises.StudentCode:
		t.Script, t.Shown = script, shown
	}
	return t
}

var (
	defaultChoice = regexp.MustCompile(`([^,]+)\*`)
	runsPylint    = regexp.MustCompile(`-m["', ]+pylint`)
	nonZero       = regexp.MustCompile(`[1-9]`)
	usualSandbox  = regexp.MustCompile(`^(\{\s*("linkargs"\s*:\s*\[\s*"-lm"\s*\])?\s*\})?$`)
)

func (c *codeRunner) omitSettings() {
	q := c.q
	if nonZero.MatchString(q.Penalties) {
		c.omit("the penalty regime "+label(q.Penalties), "attempts are set in the assignment")
	}
	if grade := finite(strings.TrimSpace(q.Grade), 1); grade != 1 {
		c.omit(fmt.Sprintf("the default mark %g", grade), "an exercise's weight is set in the assignment")
	}
	if strings.TrimSpace(anyTag.ReplaceAllString(q.Feedback.Text, "")) != "" {
		c.omit("the general feedback", "Sparkler has no text that is shown after grading")
	}
	if isSet(q.Precheck) {
		c.omit("the precheck", "Try runs the visible tests")
	}
	if isSet(q.Attachments) {
		c.omit("students' attachments", "students add files in the editor")
	}
	if !usualSandbox.MatchString(q.Sandbox) {
		c.omit("the sandbox parameters "+label(q.Sandbox), "Sparkler chooses how programs are built and started")
	}
}

func (c *codeRunner) readTests() error {
	rule, known := graders[c.q.Grader]
	if !known {
		return fmt.Errorf("its grader is %.40q, which Sparkler does not know", c.q.Grader)
	}
	c.e.Compare = &exercises.Compare{Rule: rule}
	const precheckOnly, selectedPrecheck = "1", "3"
	var tests []testcase
	for i, t := range c.q.Tests {
		if t.Type == precheckOnly && strings.TrimSpace(c.q.Precheck) == selectedPrecheck {
			c.omit(fmt.Sprintf("test %d", i+1), "it is only for the precheck")
			continue
		}
		t.Expected = cmp.Or(t.Expected, t.Output)
		tests = append(tests, t)
	}
	if rule == exercises.RuleChecker {
		c.e.Checker = &exercises.Checker{Language: "python", Files: fileSet{"main.py": fractionChecker}.files()}
		c.remark("The template grades by itself, in one process with the student's code, which can therefore forge its result.")
		if isSet(c.q.Combinator) {
			script, err := c.script(tests)
			c.addTest(c.scripted(exercises.Test{Name: "All tests", Points: 1, Hidden: true}, script, "The question's template"))
			c.omit("the template's table of results", "only its fraction is used")
			return err
		}
	}
	if len(tests) == 0 || len(tests) > maxTests {
		return fmt.Errorf("it has %d tests, and an exercise needs from 1 to %d", len(tests), maxTests)
	}
	hideRest := false
	for _, t := range tests {
		if err := c.readTest(t, hideRest); err != nil {
			return err
		}
		if isSet(t.HideRest) && !hideRest {
			hideRest = true
			c.omit(`"hide rest if fail"`, "a test is always hidden or never, so the later ones that are no examples are hidden")
		}
	}
	if c.q.AllOrNothing == "" || isSet(c.q.AllOrNothing) {
		c.allOrNothing(false)
	}
	return nil
}

func (c *codeRunner) readTest(t testcase, afterHideRest bool) error {
	script, err := c.script([]testcase{t})
	if err != nil {
		return err
	}
	display := strings.TrimSpace(t.Display)
	test := exercises.Test{
		Input: t.Stdin, ExpectedOutput: t.Expected, Points: finite(strings.TrimSpace(t.Mark), 1),
		Hidden: !isSet(t.Example) && (display == "HIDE" || display == "HIDE_IF_FAIL" || afterHideRest),
	}
	if !(test.Points >= 0) {
		return errors.New("a test's mark is not a number of 0 or more")
	}
	if strings.HasPrefix(display, "HIDE_IF") {
		c.omit("the display "+label(display), "a test is always hidden or never")
	}
	c.addTest(c.scripted(test, script, cmp.Or(strings.TrimSpace(t.Code), "(your program)")))
	if isSet(t.Example) {
		c.describeExample(t)
	}
	return nil
}

func (c *codeRunner) describeExample(t testcase) {
	parts := []string{"## Example"}
	for _, part := range [][2]string{{"Test", t.Code}, {"Input", t.Stdin}, {"Result", t.Expected}} {
		if strings.TrimSpace(part[1]) != "" {
			parts = append(parts, part[0]+":", codeBlock(part[1]))
		}
	}
	if len(parts) > 1 {
		c.describe(strings.Join(parts, "\n\n"))
	}
}
