package grader

import (
	"fmt"
	"slices"

	"sparkler/vmm"
)

// callers has, by language, the way to call a function.
var callers = map[string]*caller{
	"python": {
		recipe:  recipe{language: "python", files: []string{"call/call.py"}},
		harness: func(l *library, _ string) harness { return l.script(l.tools.program, pythonCaller) },
	},
	"javascript": {
		recipe: recipe{language: "javascript", files: []string{"call/call.cjs"}},
		harness: func(l *library, _ string) harness {
			return l.script(append(l.node(l.limits.Memory), "--no-warnings", harnessDir+"/call.cjs")...)
		},
	},
	"java": {
		recipe: recipe{
			language: "java", source: "call/Call.java", product: "classes/sparkler/Call.class",
			compile: func(empty *build, _ []string) []string {
				// A JVM takes longer to set up its own way of joining strings than to call the function.
				return empty.javac([]string{harnessDir}, harnessDir+"/classes", "-XDstringConcat=inline", harnessDir+"/Call.java")
			},
		},
		harness: func(l *library, _ string) harness {
			return harness{run: append(upTo(l.run, "-cp"), "-cp", harnessDir+"/classes:"+javaClasses+":.", "sparkler.Call", javaClasses)}
		},
	},
	"cpp": {
		recipe:  recipe{language: "cpp", files: []string{"call/call.hpp"}},
		glue:    glueCpp,
		demands: "It must be the only function of that name, no template, and no method of an object, and all that it uses must be defined.",
	},
	"c": {
		recipe:  recipe{language: "c", files: []string{"call/call.h", "call/call.c"}},
		glue:    glueC,
		demands: "It may take numbers, strings and arrays of those, and return a number or a string, and all that it uses must be defined.",
	},
	"go": {recipe: recipe{language: "go"}, plan: planGoCalls, harness: goHarness},
	"rust": {
		recipe:  recipe{language: "rust", files: []string{"call/call.rs"}},
		plan:    planRustCalls,
		glue:    glueRust,
		demands: "It may take up to 8 numbers, strings and standard collections of those. It must not be generic or take self, and in a module it must be pub.",
	},
}

// caller is a language's part in function tests. It has a harness or glue.
type caller struct {
	recipe
	// plan, if set, changes how the program is built, so that it needs no main.
	plan func(l *library, optimize bool)
	// harness is for a language in which a function can be found while running.
	harness func(l *library, function string) harness
	// glue is for one in which the calls are compiled with the program, into
	// program. It is given no argument of any test.
	glue func(l *library, functions []string, program string) callGlue
	// demands says what a function must be like for its glue to compile.
	demands string
}

// callGlue is the source that joins a harness to a program's functions.
type callGlue struct {
	files        []vmm.File
	compile, run []string
	// declarations has each function's, as the student wrote it.
	declarations map[string]string
	// refusal, if it has a verdict, says why there is none.
	refusal ending
}

// script returns the harness that is given the program's entry file.
func (l *library) script(command ...string) harness {
	if l.main == "" {
		return harness{refusal: ending{verdict: RuntimeError, message: fmt.Sprintf("There is no %s to find the function in.", l.usualMain)}}
	}
	return harness{run: append(slices.Clone(command), l.main)}
}
