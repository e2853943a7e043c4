package grader_test

import (
	"testing"

	"sparkler/grader"
	"sparkler/grader/gradertest"
)

// Each program asks for a number, and squares it in a second file. It crashes on 0, and takes all memory on -1.
var goAndRust = map[string]sources{
	"go": {
		"go.mod": "module week1\n",
		"main.go": `package main
import ("fmt"; "week1/shapes")
func main() { fmt.Print("Side? "); var n int; fmt.Scan(&n)
	for n < 0 { kept = append(kept, make([]byte, 1<<20)...) }
	fmt.Println(shapes.Area(n)) }`,
		"it's.go":          "package main\nvar kept []byte",
		"main_test.go":     "not Go at all",
		"shapes/square.go": "package shapes\nfunc Area(n int) int { return n * n * n / n }",
	},
	"rust": {
		"main.rs": `mod shapes; use std::io::Write;
fn main() { print!("Side? "); std::io::stdout().flush().unwrap();
	let mut line = String::new(); std::io::stdin().read_line(&mut line).unwrap(); let n: i32 = line.trim().parse().unwrap();
	let mut kept = vec![]; while n < 0 { kept.push(vec![1u8; 1 << 20]) }
	println!("{}", shapes::area(n)); }`,
		"shapes.rs": "\npub fn area(n: i32) -> i32 { n * n * n / n }",
	},
}

func TestGoAndRustAreGradedLikeAnyOtherLanguage(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for language, files := range goAndRust {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			job := grader.Job{Program: files.program(), Tests: tests("9", "81", "2", "5", "0", "0", "-1", "1")}
			job.Program.Limits.Memory = 32 << 20
			result := expect(t, g, job, grader.Passed, grader.WrongAnswer, grader.RuntimeError, grader.MemoryLimit)
			crash := result.Tests[2].Diagnostics[0]
			contains(t, "file", crash.File, "shapes")
			equal(t, "line", crash.Line, 2)
		})
	}
}

func TestAGoProgramThatCannotBeBuiltIsACompileError(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for code, want := range map[string]string{
		"":                                   "main.go:1:1",
		"package leap":                       "package main",
		"package main":                       "main is undeclared",
		"package main\nimport _ \"all\"":     "main.go:2:",
		"package main\nimport _ \"-x/...\"":  "main.go:2:",
		"package main\nimport _ \"builtin\"": "main.go:2:",
	} {
		result := expect(t, g, grader.Job{Program: sources{"main.go": code}.program(), Tests: tests("", "a")}, grader.CompileError)
		contains(t, code, result.CompileOutput, want)
	}
}
