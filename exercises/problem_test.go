package exercises

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Each of these is line 3 onwards of an otherwise sound file.
var badKeys = map[string]string{
	"time_limt: 2":                            `:3: unknown key "time_limt"; did you mean "time_limit"?`,
	"memory: 2":                               `did you mean "memory_limit"?`,
	"starterCode: x":                          `did you mean "starter_code"?`,
	"remarks: x":                              `:3: unknown key "remarks"; the keys are `,
	"name: x":                                 `did you mean "title"?`,
	"language: c":                             ":3: language is given twice, here and on line 1",
	"<<: {title: x}":                          ":3: merge keys",
	"time_limit: -1":                          `:3: time_limit must be a number from 0.01 to 300 seconds, not "-1"`,
	"time_limit: 0":                           `not "0"`,
	"time_limit: .nan":                        `not ".nan"`,
	"time_limit: NaN":                         `not "NaN"`,
	"time_limit: 1e999":                       `not "1e999"`,
	"time_limit: 2000":                        `not "2000"`,
	"time_limit: 2 MB":                        `not "2 MB"`,
	"time_limit: 2,5":                         "decimal point",
	"time_limit: [2]":                         ":3: time_limit must be one value, not a list",
	"memory_limit: 268435456":                 "from 8 to 16384 MB",
	"process_limit: 1.5":                      "must be a whole number",
	"passing_score: 101":                      "from 0 to 100",
	"prompts: never":                          "must be optional or exact",
	"id: ../x":                                `:3: id "../x" must be`,
	"title: \"a\\nb\"":                        "title must be one line",
	"title: “Sum”":                            "curly quotes",
	"title: Sum #1":                           `would lose "#1" as a comment`,
	"title: !important":                       "YAML tag",
	"title: Part 1: sums":                     `:3: is not valid YAML: mapping values are not allowed in this context; check the indentation, and put text`,
	"title: *bold":                            `:3: "*bold" refers to no anchor`,
	"title: \"C:\\dir\"":                      "write a backslash as",
	"title: a\x1b":                            `:3: has the control character "\x1b"`,
	"rules: {forbit: {calls: [a]}}":           `:3: unknown key "forbit"; did you mean "forbid"?`,
	"rules: {forbid: {call: [a]}}":            `:3: unknown key "call"; did you mean "calls"?`,
	"rules: {forbid: {calls: [a()]}}":         `:3: calls takes names such as sorted`,
	"rules: {forbid: {calls: while}}":         `:3: "while" is not a function; put it under constructs`,
	"rules: {require: {constructs: [loops]}}": `:3: unknown construct "loops"; did you mean "loop"?`,
	"rules: {forbid: {constructs: [goto]}}":   `:3: python has no construct "goto"`,
	"rules: {forbid: {words: a}, require: {words: a}}": `:3: "a" is both forbidden and required`,
	"rules: [no sorted]":                 `:3: rules must be keys with values`,
	"hints: one":                         ":3: hints must be a list",
	"hints:\n  - Note: this":             ":4: a hint must be one value, not keys with values; if it is meant as text, put it in quotes",
	"hints:\n  - ''":                     ":4: a hint is empty",
	"hints:\n\t- a":                      ":4: is indented with a tab",
	"hints:\n  \t- a":                    ":4: is indented with a tab",
	"hints:\n\u00a0\u00a0- a":            ":4: has a no-break space",
	"title:\u00a0a\nid: b":               ":3: has a no-break space",
	"starter_code: # your code":          `:3: starter_code would lose "# your code" as a comment`,
	"solution: \"a\\0\"":                 "zero byte",
	"main: ../x.py":                      "must be a relative path",
	"main: x.c":                          "must name a .py file",
	"main: __pycache__/x.py":             "exercises ignore",
	"---\nid: other":                     ":3: a second YAML document",
	"title: &a [*a]":                     "title must be one value",
	"hints: &a [*a]":                     "a hint must be one value",
	"title: " + strings.Repeat("é", 201): "longer than 200 characters",
}

func TestABadKeyIsNamedWithItsLineAndCause(t *testing.T) {
	for text, want := range badKeys {
		t.Run(fmt.Sprintf("%.30s", text), func(t *testing.T) {
			_, err := LoadFS(mapFS(map[string][]byte{"x.yaml": []byte(minimal + text + "\n")}), "x.yaml")
			wantProblems(t, err, want)
		})
	}
}

func TestABadTestIsNamedWithItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                        ":2: the exercise has no tests",
		"  - 5":                                   `:3: a test must be keys with values`,
		"  - {input: 1}":                          `:3: test "Test 1" has no expected_output`,
		"  - {output: 1}":                         `:3: unknown key "output"; did you mean "expected_output"?`,
		"  - {expected_output: 1,2}":              "text that contains a comma in quotes",
		"  - expected_output: [1, 2]":             "put it in quotes",
		"  - expected_output: ###":                `would lose "###" as a comment`,
		"  - {expected_output: 1, points: 0}":     "every test is worth 0 points",
		"  - {expected_output: 1, points: -1}":    "points must be a number from 0",
		"  - {expected_output: 1, hidden: maybe}": `hidden must be true or false, not "maybe"`,
		"  - {file: big}":                         `there is no "big.in"`,
		"  - &t {name: A, expected_output: 1}\n  - *t":                            `:4: the test on line 3 is named "A" too`,
		"  - expected_output: " + strings.Repeat("x", 2000) + "\noutput_limit: 1": `:4: output_limit is 1 KB, but test "Test 1" expects 2 KB`,
	} {
		t.Run(fmt.Sprintf("%.40s", text), func(t *testing.T) {
			_, err := LoadFS(mapFS(map[string][]byte{"x.yaml": []byte("language: c\ntest_cases:\n" + text + "\n")}), "x.yaml")
			wantProblems(t, err, want)
		})
	}
}

func TestBadJSONIsNamedWithItsLineAndCause(t *testing.T) {
	const start = "{\"language\": \"c\",\n\t\"test_cases\": [{\"expected_output\": 1}],\n"
	for text, want := range map[string]string{
		start + `"titel": "x"}`:      `:3: unknown key "titel"; did you mean "title"?`,
		start + `"language": "c"}`:   ":3: language is given twice",
		start + `"time_limit": NaN}`: `:3: is not valid JSON: "NaN" is no number`,
		start + "}":                  "remove the comma",
		start + "// note\n}":         ":3: is not valid JSON",
		start + `“title”: 1}`:        "straight double quotes",
		start:                        "unexpected end",
		"[]":                         "an exercise must be keys with values",
		"```json\n{}\n```":           ":1: starts with a Markdown fence",
		" \n":                        "is empty",
		strings.Repeat("[", 99) + strings.Repeat("]", 99): "nested more than 32 deep",
	} {
		_, err := LoadFS(mapFS(map[string][]byte{"x.json": []byte(text)}), "x.json")
		wantProblems(t, err, want)
	}
}

func TestAllProblemsComeAtOnceInOrder(t *testing.T) {
	dir := contents{
		"exercise.yaml": "language: cobol\ntime_limit: soon\ncolour: red\ntest_cases:\n  - {expected_output: 1, hiden: true}\n",
		"tests/a.in":    "",
	}.write(t)
	_, err := Load(dir)
	wantProblems(t, err, dir+`/exercise.yaml:1: unknown language "cobol"`, ":2: time_limit", ":3: unknown key", `:5: unknown key "hiden"; did you mean "hidden"?`, "a.in: has no a.out")
}

func TestABadFolderIsNamedWithItsCause(t *testing.T) {
	const pairs = "language: c\ntest_cases:\n"
	many := contents{}
	for i := range MaxFiles {
		many[fmt.Sprintf("starter/%d.txt", i)] = ""
	}
	for want, files := range map[string]contents{
		":3: the description is given twice":  {"exercise.yaml": minimal + "description: x", "README.md": "y"},
		":3: the starter is given twice":      {"exercise.yaml": minimal + "starter_code: x", "starter/main.py": "y"},
		":3: the solution is given twice":     {"exercise.yaml": minimal + "solution: x", "solution/main.py": "y"},
		`:3: test "a" is given twice, here`:   {"exercise.yaml": pairs + "- {name: a, expected_output: 1}", "tests/a.in": "", "tests/a.out": ""},
		`:3: test "a" is given twice, by`:     {"exercise.yaml": pairs + "- {file: a, input: 1}", "tests/a.in": "", "tests/a.out": ""},
		":4: the test on line 3 uses the":     {"exercise.yaml": pairs + "- {file: a}\n- {name: b, file: a}", "tests/a.in": "", "tests/a.out": ""},
		`did you mean "large"?`:               {"exercise.yaml": pairs + "- {file: lage}", "tests/large.in": "", "tests/large.out": ""},
		`did you mean "app.py"?`:              {"exercise.yaml": minimal + "main: ap.py", "starter/app.py": ""},
		":3: source_limit is too low":         {"exercise.yaml": minimal + "source_limit: 1", "starter/main.py": strings.Repeat("#", 1025)},
		":1: language is missing":             {"exercise.yaml": oneTest},
		"exercise.yml: does the same job":     {"exercise.yml": minimal},
		"a.txt: is not a test":                {"tests/a.txt": ""},
		"a.out: has no a.in":                  {"tests/a.out": ""},
		"did you mean solution/?":             {"solutions/main.py": ""},
		"starter: is a file":                  {"starter": ""},
		"solution: has no .py file":           {"solution/Main.java": ""},
		"add main: with the name":             {"starter/a.py": "", "starter/b.py": ""},
		`but not "main.py"`:                   {"starter/main.py": "", "solution/a.py": "", "solution/b.py": ""},
		"logo.png: has zero bytes":            {"starter/logo.png": "\x89PNG\x00"},
		"main.py: is too large: the limit is": {"starter/main.py": strings.Repeat("#", MaxFileBytes+1)},
		"starter: the program has 101 files":  many,
		`may not contain '\n'`:                {"data/a\nb": ""},
	} {
		t.Run(want, func(t *testing.T) {
			if files["exercise.yaml"] == "" {
				files["exercise.yaml"] = minimal
			}
			_, err := Load(files.write(t))
			wantProblems(t, err, want)
		})
	}
}

func TestAPathThatIsNoExerciseIsExplained(t *testing.T) {
	dir := contents{"exercise.yaml.txt": minimal, "main.py": "", "задача.yaml": minimal}.write(t)
	for name, want := range map[string]string{
		".": `if "exercise.yaml.txt" is meant to be it`, "main.py": "is not an exercise",
		"gone": "gone: no such file or folder", "задача.yaml": "id is missing",
	} {
		_, err := Load(filepath.Join(dir, name))
		wantProblems(t, err, want)
	}
}

func TestLinksAndSpecialFilesAreRefused(t *testing.T) {
	outside := contents{"main.py": "secret"}.write(t)
	for _, name := range []string{"README.md", "starter", "solution/main.py", "data/deep"} {
		for want, create := range map[string]func(string) error{
			"is a symbolic link": func(at string) error { return os.Symlink(outside, at) },
			"is a device, pipe":  func(at string) error { return syscall.Mkfifo(at, 0o600) },
		} {
			dir := contents{"exercise.yaml": minimal, "solution/.keep": "", "data/.keep": ""}.write(t)
			if err := create(filepath.Join(dir, name)); err != nil {
				t.Fatal(err)
			}
			_, err := Load(dir)
			wantProblems(t, err, name+": "+want)
		}
	}
}

func TestThePathItselfMayBeALink(t *testing.T) {
	dir := contents{"a/exercise.yaml": minimal, "b.yaml": minimal}.write(t)
	for _, name := range []string{"a", "b.yaml"} {
		link := filepath.Join(t.TempDir(), name)
		if err := os.Symlink(filepath.Join(dir, name), link); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(link); err != nil {
			t.Errorf("Load: %v", err)
		}
	}
}

func TestSizesAndCountsAreBounded(t *testing.T) {
	crowd := map[string][]byte{"exercise.yaml": []byte(minimal)}
	for i := range maxExerciseEntries {
		crowd[fmt.Sprintf("data/%d", i)] = nil
	}
	manifest := func(text string) map[string][]byte { return map[string][]byte{"exercise.yaml": []byte(text)} }
	const tests = "id: x\nlanguage: c\ntest_cases:\n"
	for want, files := range map[string]map[string][]byte{
		"too many files and folders":    crowd,
		"too large: the limit is 2 MB":  manifest(minimal + strings.Repeat("#", maxManifestBytes)),
		"has 1001 items":                manifest(tests + strings.Repeat("- {expected_output: 1}\n", maxTests+1)),
		"past its limit of 64 MB":       manifest(tests + "- &t {expected_output: " + strings.Repeat("x", mb) + "}\n" + strings.Repeat("- *t\n", 900)),
		"has more than 64 keys":         manifest(strings.Repeat("a: b\n", 100)),
		"and 150 more problems":         manifest(tests + strings.Repeat("- 5\n", 200)),
		"exceeded max depth":            manifest(strings.Repeat("[", 100_000)),
		"too large: the limit is 32 MB": {"exercise.yaml": []byte(minimal), "data/big": make([]byte, maxDataFileBytes+1)},
	} {
		_, err := LoadFS(mapFS(files), ".")
		if problems, _ := errors.AsType[Problems](err); !strings.Contains(problems.Error(), want) || len(problems) > maxProblems+1 {
			t.Errorf("got %.500v, want a short list with %q", err, want)
		}
	}
}
