package importer_test

import (
	"fmt"
	"html"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/exercises"
	"sparkler/exercises/importer"
)

func quiz(questions ...string) tree {
	return tree{"quiz.xml": `<?xml version="1.0" encoding="UTF-8"?><quiz><question type="category"/>` + strings.Join(questions, "") + `</quiz>`}
}

func question(kind, fields string, tests ...string) string {
	return fmt.Sprintf(`<question type="coderunner"><name><text>Square</text></name><coderunnertype>%s</coderunnertype>%s<testcases>%s</testcases></question>`, kind, fields, strings.Join(tests, ""))
}

func testcase(attributes, code, expected, display string) string {
	return fmt.Sprintf(`<testcase %s><testcode><text>%s</text></testcode><expected><text>%s</text></expected><display><text>%s</text></display></testcase>`,
		attributes, html.EscapeString(code), html.EscapeString(expected), display)
}

var (
	oneTest = testcase("", "sq(2)", "4", "SHOW")
	squares = quiz(question("python3", `
		<questiontext format="html"><text><![CDATA[<p>Write <code>sq(n)</code> for \(n_1 &lt; 9\): n<sup>2</sup>.</p><img src="@@PLUGINFILE@@/a%20plot.png" alt="Plot"><script>x</script>]]></text>
		<file name="a plot.png" encoding="base64">cGljdHVyZQ==</file></questiontext>
		<answer>def sq(n): return n * n</answer><answerpreload>def sq(n):</answerpreload><penaltyregime>10, 20, ...</penaltyregime><cputimelimitsecs>2</cputimelimitsecs>`,
		testcase(`mark="2.0000" useasexample="1"`, "print(sq(3))", "9", "SHOW"), testcase("", "print(sq(-1))", "1", "HIDE"),
		`<file name="words.txt" encoding="base64">d29yZA==</file>`))
	custom = question("mine", `<prototypetype>2</prototypetype><language>python3</language><grader>NearEqualityGrader</grader><templateparams>{"show": "repr", "times": 1}</templateparams>
		<template>code = """{{ STUDENT_ANSWER | e('py') }}"""
{% for TEST in TESTCASES %}{% for i in 1..QUESTION.parameters.times %}print({{ QUESTION.parameters.show }}({{ TEST.testcode }}));{% endfor %}{% if not loop.last %}SEPARATOR{% endif %}{% endfor %}</template>`)
)

func TestACodeRunnerQuestionIsCarriedOver(t *testing.T) {
	im := squares.read(t)
	e := im.Exercise
	contains(t, e.Description, "Write `sq(n)` for $n_1 < 9$: n<sup>2</sup>.", "![Plot](images/a-plot.png)", "## Example\n\nTest:\n\n```\nprint(sq(3))\n```")
	equal(t, "files", []tree{asTree(e.Starter), asTree(e.Solution), asTree(e.Support)}, []tree{{"main.py": "def sq(n):"}, {"main.py": "def sq(n): return n * n"}, {"words.txt": "word"}})
	contains(t, e.Tests[0].Script, exercises.StudentCode+"\n", "\nprint(sq(3))\n")
	equal(t, "settings", fmt.Sprintln(e.Tests[0].Points, e.Tests[0].Hidden, e.Tests[1].Hidden, e.Groups[0].Scoring, e.TimeLimit, e.Compare.Rule), "2 false true all 2s coderunner_equality\n")
	wantOmitted(t, im, "the penalty regime 10, 20, ...", "<script> in the question's text")
	equal(t, "a whole program's script", quiz(question("c_program", "", oneTest)).read(t).Exercise.Tests[0].Script, "")
}

func TestAPrototypeInAnotherFileIsUsed(t *testing.T) {
	files := quiz(question("mine", `<templateparams>{"times": 2}</templateparams>`, oneTest, oneTest)).with("z.xml", quiz(custom)["quiz.xml"])
	e := files.readAll(t, importer.Options{})[0].Exercise
	equal(t, "script", e.Tests[0].Script, `code = """`+exercises.StudentCodeEscaped+`"""`+"\nprint(repr(sq(2)));print(repr(sq(2)));")
	equal(t, "rule", e.Compare.Rule, exercises.RuleCodeRunnerNearEquality)
}

func TestOneVariantOfARandomQuestionIsDrawn(t *testing.T) {
	files := quiz(question("python3", `<twigall>1</twigall><hoisttemplateparams>1</hoisttemplateparams><templateparams>{"n": {{ 1000 + random(8999) }} }</templateparams><answer>{{ n }}</answer>`,
		testcase("", "", "{{ n }}", "SHOW")))
	im := files.read(t)
	if n := im.Exercise.Tests[0].ExpectedOutput; len(n) != 4 || n != im.Exercise.Solution[0].Content || n != files.read(t).Exercise.Tests[0].ExpectedOutput {
		t.Errorf("got %+v, want one number everywhere and at every import", im.Exercise)
	}
	wantOmitted(t, im, "randomisation")
}

func TestQuestionsThatCannotBeCarriedOverAreNamed(t *testing.T) {
	for phrase, q := range map[string]string{
		`type "essay"`:              `<question type="essay"/>`,
		`"ours", whose prototype`:   question("ours", "", oneTest),
		`"octave"`:                  question("octave_function", "", oneTest),
		`"graph" interface`:         question("directed_graph", "", oneTest),
		"examines or changes":       question("python3", `<template>{{ STUDENT_ANSWER | upper }}</template>`, oneTest),
		"does not use":              question("python3", `<template>print(4)</template>`, oneTest),
		"{% include %}":             question("python3", `<template>{% include "x" %}</template>`, oneTest),
		`a program in "python3"`:    question("python3", `<templateparams>print({})</templateparams><templateparamslang>python3</templateparamslang>`, oneTest),
		"too many questions":        strings.Repeat("<question/>", 100_001),
		"rows and cells":            question("python3", "<questiontext><text>"+strings.Repeat("&lt;td>", 2001)+"</text></questiontext>", oneTest),
		"it has 0 tests":            question("python3", ""),
		"not valid XML: XML syntax": `<question>`,
	} {
		quiz(q).wantRefusal(t, phrase)
	}
}

func TestEveryTestOfAQuestionKeepsItsCodeOutputAndMark(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]string{"python3", "python3_w_input", "nodejs", "c_function", "cpp_function", "java_class", "java_method"}).Draw(t, "type")
		// Twig's own signs in a test are only text.
		code, expected := rapid.StringMatching(`f\(([ -~é]|\{\{|\{%){0,20}\)`).Draw(t, "code"), rapid.StringMatching(`[ -~\né]{0,300}`).Draw(t, "expected")
		mark, hidden := rapid.IntRange(1, 99).Draw(t, "mark"), rapid.Bool().Draw(t, "hidden")
		got := quiz(question(kind, "", oneTest, testcase(fmt.Sprintf(`mark="%d"`, mark), code, expected, map[bool]string{true: "HIDE", false: "SHOW"}[hidden]))).read(t).Exercise.Tests
		contains(t, got[1].Script, code, exercises.StudentCode)
		equal(t, "the test", []any{got[1].Shown, got[1].ExpectedOutput, int(got[1].Points), got[1].Hidden}, []any{code, expected, mark, hidden})
		equal(t, "another test's code in the script", strings.Contains(got[1].Script, "sq(2)"), false)
	})
}

func FuzzMoodle(f *testing.F) {
	fuzz(f, squares.with("more.xml", quiz(custom, question("mine", "", oneTest))["quiz.xml"]), "quiz.xml", "more.xml")
}
