package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// addedLanguagesWork uses the very files that the manual shows.
func addedLanguagesWork(t *testing.T, program string) {
	page, err := os.ReadFile("../../docs/languages.md")
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{
		"it's right.pl": "# no reverse here\nprint <STDIN> * 2, @ARGV;",
		"sly.pl":        "my $n = <STDIN>;\nprint reverse($n * 2), @ARGV;",
		"broken.pl":     "print 1;\nprint (;",
		"hello.s":       ".data\nword: .ascii \"hi\"\nbroken line\n",
		"double.yaml": `{language: perl, solution: "print <STDIN> * 2, @ARGV;", rules: {forbid: {calls: reverse}},
  test_cases: [{input: "4", args: ["a b"], expected_output: "8a b"}]}`,
		"languages/absent.yaml": "extensions: none\nrun: no-such-tool {main}\npackages: no-such-package",
		"a.none":                "",
		"faulty/lua.yaml":       "extensions: lua\nrnu: lua {main}",
	}
	for _, example := range regexp.MustCompile("`(languages/\\w+\\.yaml)`.*:\n\n```yaml\n((?s).*?)```").FindAllStringSubmatch(string(page), -1) {
		files[example[1]] = example[2]
	}
	d := newDesk(t, program, files)
	wantIn := func(got string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("got %q, want %q in it", got, part)
			}
		}
	}
	const with = "--languages=languages"
	wantIn(d.expect(0, "", "21", "run", with, "it's right.pl"), "42")
	wantIn(d.expect(0, "", "", "check", "double.yaml", with), "double: ok")
	graded := strings.Split(d.expect(0, "", "", "grade", with, "--json", "double.yaml", "it's right.pl", "sly.pl", "broken.pl"), "\n")
	wantIn(graded[0], `"score":100`)
	wantIn(graded[1], `"score":0`, `"passed_tests":1`, "line 2): Do not call `reverse`")
	wantIn(graded[2], `"compile_error"`, `"file":"main.pl","line":2`)
	d.expect(1, "hello.s:3", "", "run", with, "hello.s")
	d.expect(1, "no-such-package", "", "run", with, "a.none")
	d.expect(1, `unknown language "perl"`, "", "check", "double.yaml")
	d.expect(1, `lua.yaml:2: unknown key "rnu"`, "", "serve", "--languages=faulty")
}
