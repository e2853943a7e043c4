package gradertest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

// Way is a way to start a program. Ways can be combined with |.
type Way int

const (
	// Run is Grader.Run, on pipes.
	Run Way = 1 << iota
	// Test is Grader.Grade, with two tests in one sandbox.
	Test
	// Terminal is the editor's Run, in a session.
	Terminal
)

// Case is a program that must behave the same after a warm start as after a cold one.
type Case struct {
	Name string
	// Code is the main file, and Files are any others.
	Code  string
	Files map[string]string
	// Input is typed on a terminal only once Prompt has appeared. "\x03" is Ctrl-C there.
	Input, Prompt string
	// Args are the second test's.
	Args   []string
	Limits vmm.Limits
	// Want must be in what the cold program printed or in how it ended, which shows that the case works.
	Want string
	// Ways is all of them if it is zero.
	Ways Way
	// Declined names the ways in which the start must stay cold. The others must be warm.
	Declined Way
}

// Differential runs each case with warm starts and without, and compares all but time and memory used.
func Differential(t *testing.T, language string, cases []Case) {
	config := configWith(t, pool.Config{Warm: 1})
	warm := grader.New(config)
	config.Cold = true
	cold := grader.New(config)
	Need(t, warm, language)
	DifferentialOn(t, warm, cold, language, cases)
}

// DifferentialOn is Differential with the caller's graders. The pool of warm must keep sandboxes ready.
func DifferentialOn(t *testing.T, warm, cold *grader.Grader, language string, cases []Case) {
	for _, c := range cases {
		for way, name := range map[Way]string{Run: "run", Test: "test", Terminal: "terminal"} {
			if c.Ways != 0 && c.Ways&way == 0 {
				continue
			}
			t.Run(c.Name+"/"+name, func(t *testing.T) {
				t.Parallel()
				want, wasWarm := c.starter(t, cold, language, way, "cold")()
				if wasWarm || !strings.Contains(want, c.Want) {
					t.Fatalf("the cold start (warm: %t) lacks %q:\n%s", wasWarm, c.Want, want)
				}
				// The pool and a session warm only what has been asked for before.
				start, declined, tries := c.starter(t, warm, language, way, "warm"), c.Declined&way != 0, 0
				sandboxtest.Eventually(t, "a start is warm", func() bool {
					got, wasWarm := start()
					if got != want || wasWarm && declined {
						t.Fatalf("start %d (warm: %t) gave\n%s\nand the cold one\n%s", tries+1, wasWarm, got, want)
					}
					tries++
					return wasWarm || declined && (way == Test || tries == 3)
				})
			})
		}
	}
}

// starter returns a function that starts the case, and describes all that its author would see.
func (c Case) starter(t *testing.T, g *grader.Grader, language string, way Way, session string) func() (seen string, warm bool) {
	program := grader.Program{Language: language, Limits: c.Limits, Pictures: way == Terminal}
	program.Files = []exercises.File{{Name: exercises.MainFile(language), Content: c.Code}}
	for _, name := range slices.Sorted(maps.Keys(c.Files)) {
		program.Files = append(program.Files, exercises.File{Name: name, Content: c.Files[name]})
	}
	folder := g.NewFolder(t.Name(), t.Name()+session)
	t.Cleanup(folder.Close)
	return func() (string, bool) {
		switch way {
		case Run:
			result, err := g.Run(t.Context(), t.Name(), program, c.Input)
			check(t, err)
			return describe(result.Stdout, result.Stderr, result.Outcome), result.Warm
		case Test:
			return c.grade(t, g, program)
		}
		return c.converse(t, folder, program)
	}
}

// grade has one test that passes on piped input, and one whose wrong answer has its input typed as well.
func (c Case) grade(t *testing.T, g *grader.Grader, program grader.Program) (seen string, warm bool) {
	result, err := g.Grade(t.Context(), t.Name(), pool.Batch, grader.Job{Program: program, Tests: []exercises.Test{
		{Name: "piped", Input: c.Input, Compare: &exercises.Compare{Rule: exercises.RuleExitCode}},
		{Name: "typed", Input: c.Input, Args: c.Args, ExpectedOutput: "something else"},
	}})
	check(t, err)
	warm = true
	for _, test := range result.Tests {
		outcome := grader.Outcome{ExitCode: test.ExitCode, Verdict: test.Verdict, Message: test.Message}
		seen += describe(cmp.Or(test.Transcript, test.ActualOutput), test.Stderr, outcome)
		warm = warm && test.Warm
	}
	return seen + result.CompileOutput, warm
}

func (c Case) converse(t *testing.T, folder *grader.Folder, program grader.Program) (seen string, warm bool) {
	var shown screen
	console, err := folder.Start(t.Context(), grader.Terminal{Mode: grader.RunMode, Program: program, Screen: &shown, Window: vmm.Window{Rows: 30, Cols: 100}})
	check(t, err)
	if c.Input != "" {
		sandboxtest.Eventually(t, "the prompt appears", func() bool { return strings.Contains(shown.String(), c.Prompt) })
		_, err = console.Write([]byte(c.Input))
		check(t, err)
	}
	outcome, err := console.Wait()
	check(t, err)
	return describe(shown.String(), "", outcome), outcome.Warm
}

func describe(stdout, stderr string, o grader.Outcome) string {
	return fmt.Sprintf("stdout: %s\nstderr: %s\nexit %d %s %s\n", stdout, stderr, o.ExitCode, o.Verdict, o.Message)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type screen struct {
	mu   sync.Mutex
	text strings.Builder
}

func (s *screen) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(p)
}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}
