package grader_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

// sources maps file names to their text.
type sources map[string]string

func (s sources) program() grader.Program {
	var p grader.Program
	for _, name := range slices.Sorted(maps.Keys(s)) {
		p.Files = append(p.Files, exercises.File{Name: name, Content: s[name]})
		if p.Language == "" {
			p.Language = grader.LanguageOf(name)
		}
	}
	return p
}

// script makes a program of the body of its main function.
func script(language, body string) grader.Program {
	switch language {
	case "java":
		body = "import java.util.*;\npublic class Main { public static void main(String[] args) throws Exception {\n" + body + "\n} }"
	case "c":
		body = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\nint main(void) {\n" + body + "\n}"
	case "cpp":
		body = "#include <cstdio>\n#include <iostream>\n#include <unistd.h>\nint main() {\n" + body + "\n}"
	}
	return sources{exercises.MainFile(language): body}.program()
}

// tests makes a test of each input and the expected output after it.
func tests(pairs ...string) []exercises.Test {
	var list []exercises.Test
	for pair := range slices.Chunk(pairs, 2) {
		name := "Test " + string(rune('A'+len(list)))
		list = append(list, exercises.Test{Name: name, Input: pair[0], ExpectedOutput: pair[1], Points: 1})
	}
	return list
}

// inEach runs a parallel subtest for each language's form of a program.
func inEach(t *testing.T, bodies map[string]string, test func(*testing.T, *grader.Grader, grader.Program)) {
	t.Parallel()
	g := gradertest.New(t)
	for language, body := range bodies {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			gradertest.Need(t, g, language)
			test(t, g, script(language, body))
		})
	}
}

// expect grades a job and checks the verdict of each test.
func expect(t *testing.T, g *grader.Grader, job grader.Job, want ...grader.Verdict) grader.Result {
	t.Helper()
	gradertest.Need(t, g, job.Program.Language)
	result, err := g.Grade(t.Context(), t.Name(), pool.Batch, job)
	if err != nil {
		t.Fatal(err)
	}
	var got []grader.Verdict
	for _, test := range result.Tests {
		got = append(got, test.Verdict)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %v, want %v\n%+v", got, want, result)
	}
	return result
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func contains(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s: got %.2000q, want %q in it", what, got, want)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}
