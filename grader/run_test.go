package grader_test

import (
	"errors"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
)

func TestProgramsRunAsOnTheirAuthorsMachine(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	const greeter = `public class Greeter { public static void main(String[] args) { System.out.println("hi"); } }`
	for name, files := range map[string]sources{
		"python package":  {"main.py": "from lib import a\nif __name__ == '__main__': print(a.word)", "lib/a.py": "word = 'hi'"},
		"python any name": {"hello.py": "print(open('word.txt').read())", "word.txt": "hi"},
		"commonjs":        {"main.js": "if (require.main === module) console.log(require('./a'))", "a.js": "module.exports = 'hi'"},
		"es modules":      {"main.js": "import word from './a.js'\nconsole.log(await word)", "a.js": "export default 'hi'"},
		"mjs":             {"app.mjs": "import 'node:fs'; console.log('hi')"},
		"java any class":  {"Main.java": "\ufeff" + greeter + "\r\n"},
		"java package":    {"Main.java": "package week1;\n" + greeter},
		"java several files": {
			"Main.java": `package app; import lib.Wörter; // class Fake { public static void main(String[] a) {} }
				public class Outer { static class In { public static void main(String... a) { System.out.println(Wörter.HI); } } }`,
			"words.java": `package lib; public class Wörter { public static String HI = "hi"; public static void main(String[] a) {} }`,
		},
		"c with libm and threads": {
			"main.c":  "#include <stdio.h>\n#include <pthread.h>\n#include \"lib/a.h\"\nint main(void) { pthread_t t; pthread_create(&t, 0, say, 0); pthread_join(t, 0); }",
			"lib/a.h": "void *say(void *);",
			"lib/a.c": "#include <math.h>\n#include <stdio.h>\nvolatile double x = 8;\nvoid *say(void *p) { if (cbrt(x) > 1) puts(\"hi\"); return p; }",
		},
		"cpp that includes a source file": {
			"main.cpp": "#include <cstdio>\n#include \"a.cpp\"\nvoid end();\nint main() { std::putchar(first()); end(); }",
			"a.cpp":    "char first() { return 'h'; }",
			"b.cc":     "#include <cstdio>\nvoid end() { std::puts(\"i\"); }",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			gradertest.Need(t, g, files.program().Language)
			r := must(g.Run(t.Context(), name, files.program(), ""))(t)
			if !r.Success || r.Stdout != "hi\n" || r.Stderr != "" {
				t.Errorf("got %+v, want hi and nothing else", r)
			}
		})
	}
}

func TestRunReportsStreamsExitCodeAndCost(t *testing.T) {
	t.Parallel()
	p := script("python", "import sys; print(input() + open('/data/n').read()); sys.exit('no')")
	p.Data = []exercises.DataFile{{Name: "n", Content: []byte("2")}}
	r := must(gradertest.New(t).Run(t.Context(), "ada", p, "1"))(t)
	if r.Stdout != "12\n" || r.Stderr != "no\n" || r.Success || r.ExitCode != 1 || r.ExecutionTime <= 0 || r.MemoryUsed <= 0 {
		t.Errorf("got %+v, want 12, no, exit code 1, a time and a memory", r)
	}
}

func TestNodeLosesNoOutputWhenItExitsEarly(t *testing.T) {
	inEach(t, map[string]string{"javascript": `console.log("x".repeat(500000)); process.exit(0)`}, func(t *testing.T, g *grader.Grader, p grader.Program) {
		equal(t, "bytes printed", len(must(g.Run(t.Context(), "ada", p, ""))(t).Stdout), 500001)
	})
}

func TestAProgramThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for want, files := range map[string]sources{
		"There is no main.py":        {"a.py": "", "b.py": ""},
		"No class has a main method": {"Main.java": "class A {}"},
		"Main.java:1: error":         {"Main.java": "public class Greeter { int }"},
	} {
		gradertest.Need(t, g, files.program().Language)
		r := must(g.Run(t.Context(), "ada", files.program(), ""))(t)
		equal(t, "verdict", r.Verdict, grader.CompileError)
		contains(t, "stderr", r.Stderr, want)
	}
}

func TestBadRequestsAreTheCallersFault(t *testing.T) {
	t.Parallel()
	one := []exercises.File{{Name: "main.py"}}
	with, without := grader.New(grader.Config{Toolchains: grader.ImageToolchains()}), grader.New(grader.Config{})
	for _, c := range []struct {
		g           *grader.Grader
		program     grader.Program
		stdin, want string
	}{
		{with, grader.Program{Language: "cobol", Files: one}, "", "python, javascript, java, cpp, c"},
		{without, grader.Program{Language: "python", Files: one}, "", "sudo apt install python3"},
		{with, sources{"../main.py": ""}.program(), "", "../main.py"},
		{with, script("python", strings.Repeat("#", exercises.MaxFileBytes+1)), "", "main.py"},
		{with, script("python", ""), strings.Repeat("x", grader.MaxStdin+1), "8 MB"},
	} {
		_, err := c.g.Run(t.Context(), "ada", c.program, c.stdin)
		refusal, _ := errors.AsType[grader.InputError](err)
		contains(t, "refusal", string(refusal), c.want)
	}
}
