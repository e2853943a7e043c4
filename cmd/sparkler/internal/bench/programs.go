package bench

import (
	"embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
)

// programs each read two numbers, a and b, and have the word ANSWER where an expression goes.
//
//go:embed programs
var programs embed.FS

// testsEach is how many tests a submission has.
const testsEach = 10

// language is what students write in, and the plain commands for it.
type language struct {
	id, name, file string
	// comment begins one that ends with its line.
	comment string
	// compile, if set, leaves the file built. The first word of each command is
	// a program beside the toolchain's, or "" for that itself. The flags are the grader's.
	compile, run []string
	built        string
	// env is empty but for gcc, which finds its linker by PATH.
	env []string
}

var (
	jvm       = []string{"-XX:+UseSerialGC", "-XX:-UsePerfData"}
	gcc       = []string{"-fsigned-char", "-pipe", "-pthread", "-o", "main"}
	gccNeeds  = []string{"PATH=/usr/bin:/bin"}
	python    = language{id: "python", name: "Python", file: "main.py", comment: "#", run: []string{"", "main.py"}}
	languages = []language{
		python,
		{id: "javascript", name: "JavaScript", file: "main.js", comment: "//", run: []string{"", "main.js"}},
		{
			id: "java", name: "Java", file: "Main.java", comment: "//", built: "Main.class",
			compile: []string{"", "-J-XX:TieredStopAtLevel=1", "-J" + jvm[0], "-J" + jvm[1], "-encoding", "UTF-8", "-g", "-proc:none", "Main.java"},
			run:     slices.Concat([]string{"java"}, jvm, []string{"-cp", ".", "Main"}),
		},
		{
			id: "cpp", name: "C++", file: "main.cpp", comment: "//", built: "main", env: gccNeeds,
			compile: slices.Concat([]string{"", "-std=gnu++17"}, gcc, []string{"main.cpp", "-lm"}), run: []string{"./main"},
		},
		{
			id: "c", name: "C", file: "main.c", comment: "//", built: "main", env: gccNeeds,
			compile: slices.Concat([]string{"", "-std=gnu17"}, gcc, []string{"main.c", "-lm"}), run: []string{"./main"},
		},
	}
)

// languageOf takes one of the ids above.
func languageOf(id string) language {
	return languages[slices.IndexFunc(languages, func(l language) bool { return l.id == id })]
}

// test is an input, with what a right program prints.
type test struct{ input, output string }

func sumTest(a int) test { return test{fmt.Sprintln(a, 100*a), fmt.Sprintln(101 * a)} }

var sumTests = func() (tests []test) {
	for a := 1; a <= testsEach; a++ {
		tests = append(tests, sumTest(a))
	}
	return tests
}()

// serial numbers programs from a random start, so that no cache has met one, even in an earlier benchmark.
var (
	serial      atomic.Int64
	serialStart = rand.Int64N(1e9)
)

func nextSerial() int64 { return serialStart + serial.Add(1) }

func fill(name, answer string) string {
	text, _ := programs.ReadFile("programs/" + name + ".txt") // The callers name embedded files.
	return strings.ReplaceAll(string(text), "ANSWER", answer)
}

// rightProgram returns a new program that passes sumTests.
func rightProgram(name string) string {
	return fill(name, fmt.Sprintf("a + b + %[1]d - %[1]d", nextSerial()))
}

// mixedProgram returns a new program, which is flawed for every fifth i, and how many of sumTests it passes, from the first.
func mixedProgram(l language, i int) (code string, passes int) {
	if i%5 != 4 {
		return rightProgram(l.id), testsEach
	}
	return fill(l.id, fmt.Sprintf("a %% 8 + b + %[1]d - %[1]d", nextSerial())), 7
}

// programToRun returns a new program, and a test whose output is that program's alone.
func programToRun(name string) (string, test) {
	n := nextSerial()
	return fill(name, fmt.Sprint("a + b + ", n)), test{"2 3\n", fmt.Sprintln(5 + n)}
}

// exercise is one to load into a server. A time limit of 0 is the server's.
type exercise struct {
	id        string
	language  language
	tests     []test
	timeLimit float64
}

func sumExercise(l language) exercise {
	return exercise{id: "bench-" + l.id, language: l, tests: sumTests}
}

func (e exercise) file() []byte {
	var cases []map[string]string
	for i, t := range e.tests {
		cases = append(cases, map[string]string{"name": fmt.Sprint("Test ", i+1), "input": t.input, "expected_output": t.output})
	}
	fields := map[string]any{
		"id": e.id, "title": "A sum in " + e.language.name, "language": e.language.id, "description": "Read two numbers, and print their sum.",
		"starter_code": e.language.comment + " Print the sum.\n", "solution": fill(e.language.id, "a + b"), "test_cases": cases,
	}
	if e.timeLimit > 0 {
		fields["time_limit"], fields["run_time_limit"] = e.timeLimit, e.timeLimit
	}
	text, _ := json.Marshal(fields) // These are all strings and numbers.
	return text
}
