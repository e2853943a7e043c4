package exercises

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const oneGenerator = "language: python\nsolution: pass\ntest_cases:\n  - generator: print(1)\n    "

func TestAnyGeneratedTestSurvivesTheFolderFormat(t *testing.T) {
	keys := []string{
		"tries: 50", "tries: 7\n    per_student: true\n    hidden: true", "generator_language: C++\n    args: [a]\n    compare: tokens",
		"generates: call\n    same: returns", "generates: call\n    same: [output, raises]\n    tolerance: 1e-3\n    compare: exact",
	}
	rapid.Check(t, func(t *rapid.T) {
		code := strconv.Quote("print(1)\n" + strings.ReplaceAll(awkwardText.Draw(t, "code"), "\x00", ""))
		manifest := strings.Replace(oneGenerator, "print(1)", code, 1) + rapid.SampledFrom(keys).Draw(t, "keys")
		e, err := LoadFS(mapFS(map[string][]byte{"x.yaml": []byte(manifest)}), "x.yaml")
		if err != nil {
			t.Fatal(err)
		}
		roundTrip(t, e)
	})
}

func TestAFaultInAGeneratedTestIsExplained(t *testing.T) {
	for manifest, want := range map[string]string{
		strings.Replace(oneGenerator, "solution: pass\n", "", 1):     "needs a solution to compare with",
		strings.Replace(oneGenerator, "print(1)", "gen.py", 1):       "must be a program's text",
		strings.Replace(oneGenerator, "generator:", "generater:", 1): `did you mean "generator"`,
		oneCall + "returns: 1\n    tries: 3":                         "tries belongs to a test that has generator",
		oneGenerator + "tries: 1001":                                 "from 1 to 1000",
		oneGenerator + "generates: files":                            "one of input, call",
		oneGenerator + "generator_language: cobol":                   "unknown language",
		oneGenerator + "expected_output: 1":                          "cannot have expected_output",
		oneGenerator + "call: f()":                                   "both generator and call",
		oneGenerator + "same: leaves":                                "same belongs to a test that has generates: call",
		oneGenerator + "compare: pattern":                            "needs a text that you write",
		oneGenerator + "generates: call\n    same: [value]":          "same takes returns, raises, leaves, output",
		oneGenerator + "generates: call\n    args: [a]":              "cannot have args",
	} {
		if _, err := LoadFS(mapFS(map[string][]byte{"x.yaml": []byte(manifest)}), "x.yaml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", manifest, err, want)
		}
	}
}

func TestThePageOnGeneratorsHasEveryKeyAndExamplesThatLoad(t *testing.T) {
	page, err := os.ReadFile("../docs/generators.md")
	equal(t, "error", err, nil)
	files := contents{}
	for _, match := range regexp.MustCompile("`(\\w+\\.yaml)`:\n\n```yaml\n((?s).*?)```").FindAllStringSubmatch(string(page), -1) {
		files[match[1]] = match[2]
	}
	found, err := LoadAll(files.write(t))
	equal(t, "error", err, nil)
	equal(t, "examples", len(found), strings.Count(string(page), "```yaml"))
	for _, key := range generatorKeys {
		if !strings.Contains(string(page), "\n| `"+key+"` |") {
			t.Errorf("no row for %s", key)
		}
	}
}
