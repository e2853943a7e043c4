package exercises

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
	"time"
)

// contents maps the names of files to their bytes.
type contents map[string]string

const (
	oneTest = "test_cases: [{expected_output: ok}]\n"
	minimal = "language: python\n" + oneTest
)

func (c contents) write(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "Week 1")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for name, content := range c {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func (c contents) load(t *testing.T, name string) *Exercise {
	t.Helper()
	e, err := Load(filepath.Join(c.write(t), name))
	if err != nil {
		t.Fatalf("Load: %v", err)
	}
	return e
}

func mapFS(files map[string][]byte) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, data := range files {
		fsys[name] = &fstest.MapFile{Data: data}
	}
	return fsys
}

func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// wantProblems requires one problem for each of want, in order, that contains it.
func wantProblems(t *testing.T, err error, want ...string) {
	t.Helper()
	problems, _ := errors.AsType[Problems](err)
	if len(problems) != len(want) {
		t.Fatalf("got:\n%v\nwant:\n%s", err, strings.Join(want, "\n"))
	}
	for i := range problems {
		if got := problems[i : i+1].Error(); !strings.Contains(got, want[i]) {
			t.Errorf("\n got %s\nwant %s", got, want[i])
		}
	}
}

func TestEveryKeyIsRead(t *testing.T) {
	got := contents{"x.yml": `
id: areas
title: Areas #shown in the list
language: C++   # any case
description: Print it.
main: area.cpp
starter_code: "// start\n"
solution: "int main() {}\n"
passing_score: 72.5%
time_limit: 500 ms
run_time_limit: 60 #1 minute
memory_limit: 0.5 GB
disk_limit: 010
output_limit: 2MB
source_limit: "80"
process_limit: 4
prompts: exact
hints: [First, Second]
test_cases:
  - {name: One, input: &shared "a\r\n", expected_output: b, points: 0.5, hidden: yes}
  - {input: *shared, expected_output: "", points: 0}
`}.load(t, "x.yml")
	equal(t, "exercise", got, &Exercise{
		ID: "areas", Title: "Areas", Language: "cpp", Description: "Print it.", Main: "area.cpp",
		Starter: []File{{"area.cpp", "// start\n"}}, Solution: []File{{"area.cpp", "int main() {}\n"}},
		PassingScore: 72.5, TimeLimit: 500 * time.Millisecond, RunTimeLimit: time.Minute,
		MemoryLimit: 512, DiskLimit: 10, OutputLimit: 2048, SourceLimit: 80, ProcessLimit: 4,
		Prompts: PromptsExact, Hints: []string{"First", "Second"},
		Tests: []Test{
			{Name: "One", Input: "a\r\n", ExpectedOutput: "b", Points: 0.5, Hidden: true},
			{Name: "Test 2", Input: "a\r\n", ExpectedOutput: "", Points: 0},
		},
	})
}

func TestAbsentKeysTakeTheirDefaults(t *testing.T) {
	want := &Exercise{
		ID: "week-1", Title: "week-1", Language: "python", Main: "main.py", Starter: []File{{Name: "main.py"}},
		PassingScore: 100, Prompts: PromptsOptional, Tests: []Test{{Name: "Test 1", ExpectedOutput: "ok", Points: 1}},
	}
	equal(t, "folder", contents{"exercise.yaml": minimal}.load(t, "."), want)
	equal(t, "blank values", contents{"exercise.yaml": minimal + "id:\nhints:\ntime_limit: null\n"}.load(t, "."), want)
	equal(t, "JSON nulls", contents{"week 1.json": `{"language": "python", "title": null, "hints": null,
		"test_cases": [{"input": null, "expected_output": "ok"}]}`}.load(t, "week 1.json"), want)
}

func TestScalarsMeanTheTextAsTyped(t *testing.T) {
	for _, typed := range []string{"5", "007", "1.50", "1e3", "0x1F", "1_000", "+1", "true", "No", "null", "~", ".nan", "12:30", "2024-01-02", "1, 2", ""} {
		e := contents{"x.yaml": "language: c\ntest_cases:\n  - input: " + typed + "\n    expected_output: " + typed + "\n"}.load(t, "x.yaml")
		equal(t, "YAML", []string{e.Tests[0].Input, e.Tests[0].ExpectedOutput}, []string{typed, typed})
	}
	for typed, want := range map[string]string{
		"1.50": "1.50", "1E400": "1E400", "-0": "-0", "12345678901234567890123": "12345678901234567890123",
		"true": "true", `"\ud83d\ude00\/"`: "😀/",
	} {
		e := contents{"x.json": `{"language": "c", "test_cases": [{"expected_output": ` + typed + `}]}`}.load(t, "x.json")
		equal(t, "JSON", e.Tests[0].ExpectedOutput, want)
	}
}

func TestAFolderIsReadWithoutItsClutter(t *testing.T) {
	files := contents{
		"exercise.yml": "language: python\ntest_cases:\n  - {name: Big, file: more/big, points: 3}\n  - {name: '3', hidden: true}\n",
		"Readme.md":    "\ufeffRead\r\nme\r\n", "notes.txt": "for teachers", "exercise.yml~": "{",
		"Starter/main.py": "a\r\n", "Starter/lib/b.py": "b", "Starter/.DS_Store": "\x00", "Starter/main.py~": "old",
		"solution/main.py": "c", "solution/__pycache__/x.pyc": "\x00", "solution/a.out": "\x00", "solution/#main.py#": "",
		"data/raw.bin": "\xff\x00\r\n", "data/Thumbs.db": "",
		"tests/10.in": "", "tests/10.out": "ten", "tests/2.IN": "x\r\n", "tests/2.OUT": "two", "tests/._2.in": "\x00",
		"tests/3.in": "y", "tests/3.out": "three", "tests/more/big.in": "z", "tests/more/big.out": "big",
	}
	e := files.load(t, ".")
	equal(t, "description", e.Description, "Read\nme\n")
	equal(t, "starter", e.Starter, []File{{"lib/b.py", "b"}, {"main.py", "a\n"}})
	equal(t, "solution", e.Solution, []File{{"main.py", "c"}})
	equal(t, "data", e.Data, []DataFile{{"raw.bin", []byte("\xff\x00\r\n")}})
	equal(t, "tests", e.Tests, []Test{
		{Name: "Big", Input: "z", ExpectedOutput: "big", Points: 3},
		{Name: "3", Input: "y", ExpectedOutput: "three", Points: 1, Hidden: true},
		{Name: "2", Input: "x\n", ExpectedOutput: "two", Points: 1},
		{Name: "10", Input: "", ExpectedOutput: "ten", Points: 1},
	})
	equal(t, "by way of its manifest", files.load(t, "exercise.yml"), e)
}

func TestTheEntryFileIsFound(t *testing.T) {
	const javaMain = "class A { public static void main(String[] a) {} }"
	for _, c := range []struct {
		name, keys string
		files      contents
		want       string
	}{
		{"inline Java", "language: java\nstarter_code: public class Greeter {}", contents{}, "Main.java"},
		{"usual name", "language: js", contents{"starter/a.js": "", "starter/main.js": ""}, "main.js"},
		{"named", "language: python\nmain: b.py", contents{"starter/main.py": "", "starter/b.py": ""}, "b.py"},
		{"only source", "language: c", contents{"starter/sum.c": "", "starter/sum.h": ""}, "sum.c"},
		{"names that differ", "language: python", contents{"starter/starter.py": "", "solution/solution.py": ""}, "starter.py"},
		{"main function", "language: java", contents{"starter/A.java": javaMain, "starter/B.java": ""}, "A.java"},
		{"left to the student", "language: python", contents{"starter/lib.py": "", "solution/lib.py": "", "solution/main.py": ""}, "main.py"},
		{"inline starter", "language: python\nstarter_code: x", contents{"solution/sum.py": ""}, "sum.py"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.files["exercise.yaml"] = c.keys + "\n" + oneTest
			e := c.files.load(t, ".")
			equal(t, "main", e.Main, c.want)
			equal(t, "the starter has it", hasFile(e.Starter, c.want), true)
			roundTrip(t, e)
		})
	}
}
