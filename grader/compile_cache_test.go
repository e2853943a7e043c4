package grader_test

import (
	"io"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
)

func TestAProgramThatWasRunIsNotCompiledAgainForItsGrade(t *testing.T) {
	t.Parallel()
	config := gradertest.Config(t)
	for language, program := range map[string]grader.Program{
		"c":    script("c", `int *warned = 1L == "" ? 0 : 0; puts("hi");`),
		"java": script("java", `class Inner { String word = "hi"; } System.out.println(new Inner().word);`),
		"go":   sources{"main.go": "package main\nimport \"syscall\"\nfunc main() { syscall.Write(1, []byte(\"hi\\n\")) }"}.program(),
		"rust": sources{"main.rs": `fn main() { println!("hi") }`}.program(),
	} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			g := grader.New(config)
			gradertest.Need(t, g, language)
			_, shown := runToEnd(t, g, program)
			equal(t, "kept before the first", g.Shortcuts().Kept.Load(), 0)
			result := expect(t, g, grader.Job{Program: program, Tests: tests("", "hi")}.For("ada"), grader.Passed)
			equal(t, "kept", g.Shortcuts().Kept.Load(), 1)
			equal(t, "warnings and output", shown, result.CompileOutput+"hi\n")
		})
	}
}

func TestAFolderKeepsAProgramForItsAuthorAndNotItsOwnName(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "c")
	program := script("c", `puts("hi");`)
	program.Author = "ada"
	folder := g.NewFolder("ada in an exam", "exam")
	defer folder.Close()
	must(must(folder.Start(t.Context(), grader.Terminal{Mode: grader.RunMode, Program: program, Screen: io.Discard}))(t).Wait())(t)
	expect(t, g, grader.Job{Program: program, Tests: tests("", "hi")}.For("ada"), grader.Passed)
	equal(t, "kept", g.Shortcuts().Kept.Load(), 1)
}

func TestACompiledProgramIsKeptForOneAuthorAndOneText(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "c")
	const code = "#include <stdio.h>\n#include \"n.h\"\n#include \"/data/m\"\nint main(void) { printf(\"%d\\n\", N + M); }"
	job := func(student, code, n, m string) grader.Job {
		j := grader.Job{Program: sources{"main.c": code}.program(), Support: []exercises.File{{Name: "n.h", Content: "#define N " + n}}}
		j.Program.Data = []exercises.DataFile{{Name: "m", Content: []byte("#define M " + m)}}
		return j.For(student)
	}
	optimised := job("ada", code, "1", "1")
	optimised.Optimize = true
	for _, step := range []struct {
		name, want string
		job        grader.Job
		kept       int64
	}{
		{"the first", "2", job("ada", code, "1", "1"), 0},
		{"a regrade", "2", job("ada", code, "1", "1"), 1},
		{"another student", "2", job("bo", code, "1", "1"), 0},
		{"nobody", "2", job("", code, "1", "1"), 0},
		{"nobody again", "2", job("", code, "1", "1"), 0},
		{"another source", "0", job("ada", strings.Replace(code, "+", "-", 1), "1", "1"), 0},
		{"another support file", "3", job("ada", code, "2", "1"), 0},
		{"other data", "4", job("ada", code, "1", "3"), 0},
		{"other flags", "2", optimised, 0},
		{"the time", "2", job("ada", code+"char *t = __TIME__;", "1", "1"), 0},
		{"the time again", "2", job("ada", code+"char *t = __TIME__;", "1", "1"), 0},
	} {
		before := g.Shortcuts().Kept.Load()
		step.job.Tests = tests("", step.want)
		expect(t, g, step.job, grader.Passed)
		equal(t, "kept for "+step.name, g.Shortcuts().Kept.Load()-before, step.kept)
	}
}

func TestNothingThatAProgramLeavesInItsSandboxReachesAGrade(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "c")
	grade := func(p grader.Program, want grader.Verdict, kept int64) {
		t.Helper()
		before := g.Shortcuts().Kept.Load()
		expect(t, g, grader.Job{Program: p, Tests: tests("", "right")}.For("ada"), want)
		equal(t, "kept", g.Shortcuts().Kept.Load()-before, kept)
	}
	replacing := script("c", `return system("echo 'puts(\"right\");' >left.txt; printf '#!/bin/sh\necho right' >x; chmod +x x; mv x /build/main; echo wrong");`)
	runToEnd(t, g, replacing)
	grade(replacing, grader.WrongAnswer, 1)

	asking := script("c", "#if __has_include(\"left.txt\")\nputs(\"right\");\n#endif")
	runToEnd(t, g, asking)
	grade(asking, grader.WrongAnswer, 1)

	including := script("c", `#include "left.txt"`)
	_, shown := runToEnd(t, g, including)
	equal(t, "the editor's output", shown, "right\n")
	grade(including, grader.CompileError, 0)

	replacing.Files[0].Content, replacing.Author = replacing.Files[0].Content+"\n", "ada"
	equal(t, "a run's output", must(g.Run(t.Context(), "ada", replacing, ""))(t).Stdout, "wrong\n")
	grade(replacing, grader.WrongAnswer, 1)
}
