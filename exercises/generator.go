package exercises

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sparkler/exercises/literal"
)

// Generator makes a test compare the program with the solution, on inputs that a teacher's program makes.
type Generator struct {
	// Code prints one input, or one call.
	Code string `json:"code"`
	// Language is Code's. It is empty for Python.
	Language string `json:"language,omitempty"`
	// Calls says that Code prints a call, and not standard input.
	Calls bool `json:"calls,omitempty"`
	// Tries is how often Code is run. Zero means DefaultTries.
	Tries int `json:"tries,omitempty"`
	// PerStudent gives each student inputs of their own.
	PerStudent bool `json:"per_student,omitempty"`
	// Same lists what a call must do as the solution's does. Empty means SameReturns alone.
	Same []string `json:"same,omitempty"`
	// Tolerance is as in Call.
	Tolerance float64 `json:"tolerance,omitempty"`
}

// What a Generator's Same may list.
const (
	SameReturns = "returns"
	SameRaises  = "raises"
	SameLeaves  = "leaves"
	SameOutput  = "output"
)

const (
	// DefaultTries is how often a generator is run unless its test says otherwise.
	DefaultTries = 50
	// GeneratorLanguage is a generator's unless its test names another.
	GeneratorLanguage = "python"

	maxGeneratorBytes = 64 * kb
)

var (
	generatorKeys = []string{"generator", "generator_language", "generates", "tries", "per_student", "same"}
	sameChoices   = []string{SameReturns, SameRaises, SameLeaves, SameOutput}
	triesRange    = quantity{min: 1, max: 1000, whole: true}
)

// Compares reports whether a call must agree with the solution's in that respect.
func (g Generator) Compares(what string) bool {
	return slices.Contains(g.Same, what) || len(g.Same) == 0 && what == SameReturns
}

// generator reads a test's generatorKeys, and reports whether it is a generated test.
func (f *fields) generator(e *Exercise, t *Test, number int) bool {
	if !f.filled("generator") {
		f.refuse("generator", generatorKeys[1:]...)
		return f.suggested["generator"]
	}
	t.Name = cmp.Or(t.Name, fmt.Sprintf("Test %d", number))
	g := &Generator{
		Code: f.fileText("generator", maxGeneratorBytes), Calls: choice(f, "generates", []string{"input", "call"}) == "call",
		Tries: int(f.number("tries", triesRange, 0)), PerStudent: f.boolean("per_student"),
	}
	if t.Generator = g; g.Tries == DefaultTries {
		g.Tries = 0
	}
	if !strings.ContainsAny(strings.TrimSpace(g.Code), " (\n") {
		f.fail("generator", "generator must be a program's text, not %s", quote(g.Code))
	}
	if name, given := f.word("generator_language"); given {
		if lang, known := findLanguage(name); !known {
			f.fail("generator_language", "unknown language %s; choose one of %s", quote(name), strings.Join(LanguageIDs(), ", "))
		} else if lang.id != GeneratorLanguage {
			g.Language = lang.id
		}
	}
	f.refuseWith("generator", "input", "expected_output", "file", "expected_files", "shown", "returns", "raises", "leaves", "case")
	if g.Calls {
		f.generatedCalls(g)
	} else {
		f.refuse("generates: call", "same", "tolerance")
	}
	switch rule := e.CompareOf(*t).Rule; {
	case g.Calls && !g.Compares(SameOutput):
		f.refuse("output under same", "compare")
	case g.Calls && rule.RunsChecker():
		f.fail("same", "what a call prints cannot go to the %s; add compare: default", rule)
	case rule.NeedsExpected() && rule.ExpectedLabel() != RuleDefault.ExpectedLabel():
		f.fail("generator", "the rule %s needs a text that you write, and a generated test has only the solution's output; add compare: default", rule)
	}
	return true
}

func (f *fields) generatedCalls(g *Generator) {
	f.refuseWith("generates: call", "args", "files")
	g.Tolerance = f.tolerance()
	listed := f.texts("same", len(sameChoices))
	for _, what := range listed {
		if !slices.Contains(sameChoices, what) {
			f.fail("same", "same takes %s, not %s", strings.Join(sameChoices, ", "), quote(what))
		}
	}
	same := slices.DeleteFunc(slices.Clone(sameChoices), func(what string) bool { return !slices.Contains(listed, what) })
	if len(same) > 0 && !slices.Equal(same, []string{SameReturns}) {
		g.Same = same
	}
}

// tolerance returns a call's, or 0.
func (f *fields) tolerance() (value float64) {
	if word, ok := f.word("tolerance"); ok {
		if value, _ = strconv.ParseFloat(word, 64); !(value > 0 && value <= 1) {
			f.fail("tolerance", "tolerance must be a number above 0 and up to 1, such as 0.001, not %s", quote(word))
		}
	}
	return value
}

func (f *fields) checkGenerated(e *Exercise) {
	at := slices.IndexFunc(e.Tests, Test.IsGenerated)
	if at >= 0 && len(e.Solution) == 0 && len(f.problems) == 0 {
		f.fail("solution", "test %s has a generator, so the exercise needs a solution to compare with", quote(e.Tests[at].Name))
	}
}

func (m *manifestWriter) generator(g *Generator) {
	m.text("    generator", g.Code)
	if g.Language != "" {
		m.text("    generator_language", g.Language)
	}
	if g.Calls {
		m.text("    generates", "call")
	}
	m.number("    tries", float64(g.Tries), 0)
	if g.PerStudent {
		m.WriteString("    per_student: true\n")
	}
	if len(g.Same) > 0 {
		m.WriteString("    same: " + yamlList(g.Same) + "\n")
	}
	m.number("    tolerance", g.Tolerance, 0)
}

// IsGenerated reports whether the test's inputs come from a generator.
func (t Test) IsGenerated() bool { return t.Generator != nil }

// On returns a generated test as an ordinary one of a single input or call, which expects nothing yet.
func (t Test) On(input string) Test {
	g := t.Generator
	if t.Generator = nil; g.Calls {
		t.Call = &Call{Expression: input, Tolerance: g.Tolerance}
	} else {
		t.Input = input
	}
	return t
}

// Reference is what generated tests need from the rest of an exercise. It is not for students.
type Reference struct {
	// Exercise is the exercise's id, which goes into the seeds.
	Exercise string `json:"exercise"`
	Language string `json:"language"`
	// Solution has the read-only files in it, and starts at Main.
	Solution []File `json:"solution"`
	Main     string `json:"main,omitempty"`
	// Hidden has the Fingerprint of each hidden test that is written out.
	Hidden []string `json:"hidden,omitempty"`
}

// NewReference returns the exercise's Reference, or nil if no test is generated.
func NewReference(e *Exercise) *Reference {
	if e.Reference != nil || !slices.ContainsFunc(e.Tests, Test.IsGenerated) {
		return e.Reference
	}
	r := &Reference{Exercise: e.ID, Language: e.Language, Solution: e.WithReadOnly(e.Solution), Main: e.Main}
	for _, t := range e.Tests {
		if t.Hidden && !t.IsGenerated() && t.Unit == nil && t.Script+t.Command == "" {
			r.Hidden = append(r.Hidden, t.Fingerprint())
		}
	}
	return r
}

// Fingerprint is the same for tests that make the same call, or else give the same input, however it is spaced.
func (t Test) Fingerprint() string {
	hash := sha256.New()
	if t.Call != nil {
		call, _ := literal.ParseCall(t.Call.Expression)
		_, _ = fmt.Fprint(hash, "\x00", call.Show(""))
	} else {
		_, _ = fmt.Fprint(hash, strings.Join(strings.Fields(t.Input), " "))
	}
	return hex.EncodeToString(hash.Sum(nil))
}
