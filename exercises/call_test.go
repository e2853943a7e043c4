package exercises

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const oneCall = "language: python\ntest_cases:\n  - call: f()\n    "

func TestAnExpectedValueMeansWhatItLooksLike(t *testing.T) {
	for typed, want := range map[string]string{
		"42": "42", `"42"`: "'42'", "hello there": "'hello there'", "None": "None", "null": "None", "true": "True", "1e3": "1000.0",
		"(1,)": "(1,)", "[('a', 1), ()]": "[('a', 1), ()]", "{1, 2}": "{1, 2}", "{a: [], 2: '3'}": "{'a': [], 2: '3'}",
		"|-\n      ('a: b', 1)": "('a: b', 1)", "|\n      a\n      b\n": `'a\nb\n'`, "\n      - 1\n      - 'x'": "[1, 'x']",
	} {
		e := contents{"x.yaml": oneCall + "returns: " + typed}.load(t, "x.yaml")
		equal(t, typed, e.Tests[0].Call.Returns, want)
		roundTrip(t, e)
	}
	e := contents{"x.json": `{"language": "c", "test_cases": [{"call": "f()", "returns": [1, "1", null, true, 0.5]}, {"call": "f()", "returns": null}]}`}.load(t, "x.json")
	equal(t, "in JSON", e.Tests[0].Call.Returns+e.Tests[1].Call.Returns, "[1, '1', None, True, 0.5]None")
}

func TestAnyFunctionTestSurvivesTheFolderFormat(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strconv.Quote(awkwardText.Draw(t, "text"))
		manifest := "language: python\ntest_cases:\n  - call: " + strconv.Quote("f("+text+")") + "\n    returns: " + text +
			"\n    leaves: [{" + text + ": 1}]\n    tolerance: 1e-7\n    input: " + text + "\n    expected_output: " + text
		e, err := LoadFS(mapFS(map[string][]byte{"x.yaml": []byte(manifest)}), "x.yaml")
		if err != nil && len(text) < 1000 {
			t.Fatal(err)
		} else if err == nil {
			roundTrip(t, e)
		}
	})
}

func TestAFaultInAFunctionTestOrAUnitTestIsExplained(t *testing.T) {
	const units = "language: python\ntest_cases:\n  - {unit: test_a.py, case: test_a}\n  - "
	for manifest, want := range map[string]string{
		oneCall + "name: a":                                "expects nothing",
		oneCall + "returns: 2 + 2":                         "returns cannot be read",
		oneCall + "returns: [nan]":                         "holds NaN",
		oneCall + "returns: [('a,b', 1)]":                  "YAML would split",
		oneCall + "returns: [(1, 'a')]":                    `write "returns: |-"`,
		oneCall + "returns: &a [*a]":                       "nested more than",
		oneCall + "returns: 1\n    raises: E":              "keep one",
		oneCall + "returns: 1\n    tolerance: nan":         "tolerance must be",
		oneCall + "returns: 1\n    args: [a]":              "cannot have args",
		oneCall + "leaves: [1]":                            "leaves must list",
		units + "{call: f(x), returns: 1}":                 "text goes in quotes",
		units + "{returns: 1}":                             "belongs to a test that has call",
		units + "{unit: test_b.py}":                        "there is no .py file",
		units + "{unit: test_a.py, case: test_a, name: b}": "same unit and case",
		units + "{unit: test_a.py, hidden: true}":          "move the hidden ones to a file of their own",
	} {
		_, err := Load(contents{"exercise.yaml": "id: x\n" + manifest, "tests/test_a.py": "def test_a(): pass"}.write(t))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", manifest, err, want)
		}
	}
}

func TestFoundCasesAreWrittenIntoTheAuthorsOwnText(t *testing.T) {
	const start = "# Mine\nid: x\nlanguage: python\n"
	found := []Case{{Unit{"test_a.py", "A.test"}, "test"}, {Unit{"test_a.py", "B.test"}, "test"}, {Unit{"hidden/test_b.py", "test[42]"}, "test[42]"}}
	const hidden = "- name: Case 1\n  unit: hidden/test_b.py\n  case: \"test[42]\"\n  hidden: true\n"
	for before, after := range map[string]string{
		"test_cases:\n- unit: test_a.py\n  points: 2\n\n# Kept\n- {name: F, call: f(), returns: 1} # too\n\ntitle: T": "test_cases:\n" +
			"- name: test\n  unit: test_a.py\n  case: A.test\n  points: 2\n- name: B.test\n  unit: test_a.py\n  case: B.test\n  points: 2\n" +
			"\n# Kept\n- {name: F, call: f(), returns: 1} # too\n" + hidden + "\ntitle: T\n",
		"":                                "test_cases:\n  - name: Case 1\n",
		"test_cases: [{unit: test_a.py}]": "",
	} {
		dir := contents{"exercise.yaml": start + before, "tests/test_a.py": "def test(): pass", "tests/hidden/test_b.py": "def test(): pass"}.write(t)
		e, err := Load(dir)
		equal(t, "loading", err, nil)
		roundTrip(t, e)
		e, err = e.WithCases(found)
		equal(t, "adding cases", err, nil)
		roundTrip(t, e)
		err = WriteCases(dir, e)
		text, _ := os.ReadFile(filepath.Join(dir, "exercise.yaml"))
		if after == "" {
			equal(t, "what cannot be edited", []any{err != nil, string(text)}, []any{true, start + before})
			continue
		}
		if err != nil || !strings.HasPrefix(string(text), start+after) {
			t.Errorf("got %v and\n%s\nwant\n%s", err, text, after)
		}
		written, err := Load(dir)
		equal(t, "reading back", []any{err, written}, []any{nil, e})
	}
}

func TestTheExamplesOfFunctionTestsAndUnitTestsLoad(t *testing.T) {
	for page, files := range map[string]contents{"function-tests": {}, "unit-tests": {"tests/test_leap.py": "def test", "tests/test_centuries.py": "def test"}} {
		text, err := os.ReadFile("../docs/" + page + ".md")
		equal(t, "reading", err, nil)
		files["exercise.yaml"] = "id: x\n" + string(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(text)[1])
		files.load(t, ".")
	}
}
