package grader

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
)

// settingsFile matches what a test framework would obey if a student sent it.
var settingsFile = regexp.MustCompile(`(^|/)(conftest\.py$|package\.json$|(__pycache__|__mocks__|__snapshots__|node_modules)/)`)

// library is the student's program as function tests and unit tests use it: it needs no main.
type library struct {
	*build
	// compiler is the command for C or C++ up to its output, and units are the
	// files that it is given. They are compiled together with each harness.
	compiler, units []string
	// check, in a language without units, compiles the program by itself once a harness has failed to.
	check []string
	// checked says that the program is known to compile by itself.
	checked     bool
	goFunctions map[string]goFunction
	usualMain   string
	// harnesses are those in the sandbox, by function, for as long as harnessesOf is the trial's judge.
	harnesses   map[string]harness
	harnessesOf *judge
}

// useLibrary puts the program in the sandbox with nothing of any test.
func (t *trial) useLibrary(ctx context.Context) (built compiled, err error) {
	if t.library == nil {
		if t.library, err = t.planLibrary(); err != nil {
			return compiled{}, err
		}
	}
	if built, err = t.use(ctx, t.library.build); err == nil && (!built.ok || built.output != "") {
		t.built = built
	}
	return built, err
}

func (t *trial) planLibrary() (*library, error) {
	p := t.job.Program
	p.Files = slices.Clone(p.Files)
	if len(t.job.UnitFiles) > 0 {
		p.Files = slices.DeleteFunc(p.Files, func(f exercises.File) bool {
			clashes := len(overlay([]exercises.File{f}, t.job.UnitFiles)) == len(t.job.UnitFiles)
			return clashes || settingsFile.MatchString(f.Name) && !slices.Contains(t.job.Support, f)
		})
	}
	if !slices.ContainsFunc(p.Files, func(f exercises.File) bool { return IsSource(p.Language, f.Name) }) {
		nothing := &build{language: t.program.language, unrunnable: fmt.Sprintf("There is no %s to test.", p.usualMain())}
		return &library{build: nothing}, nil
	}
	b, err := t.grader.plan(p)
	if err != nil {
		return nil, err
	}
	l := &library{build: b, usualMain: p.usualMain()}
	b.unrunnable, b.optimise = "", nil
	if b.language == java && slices.ContainsFunc(t.job.Tests, func(test exercises.Test) bool { return test.Unit != nil }) {
		b.useClassArchive(t.kit(&junit.recipe))
	}
	if b.language == c || b.language == cpp {
		// A program of headers alone has no command yet.
		b.language.plan(b)
		if l.compiler = upTo(b.compile, "-o"); t.job.Optimize {
			l.compiler = upTo(b.fastest().compile, "-o")
		}
		b.compile, b.optimise = nil, nil
		included := includedFiles(b)
		for _, f := range b.sources {
			if (b.language.isSource(f.Name) || c.isSource(f.Name)) && (f.Name == b.main || !included[f.Name]) {
				l.units = append(l.units, f.Name)
			}
		}
	} else if by := callers[b.language.id]; by != nil && by.plan != nil {
		by.plan(l, t.job.Optimize)
	}
	return l, nil
}

// upTo returns the part of a command that comes before option.
func upTo(command []string, option string) []string {
	return slices.Clone(command[:slices.Index(command, option)])
}

// link returns the command that compiles the program into a harness. The
// linker starts at __wrap_main, so the program may have a main or none.
func (l *library) link(output string, included map[string]bool, harness ...string) []string {
	command := slices.Concat(l.compiler, []string{"-o", output, "-Wl,--wrap=main"})
	for _, unit := range l.units {
		if !included[unit] {
			command = append(command, argument(unit))
		}
	}
	return slices.Concat(command, harness, []string{"-lm"})
}

// compileHarness runs a compiler on the library and a harness.
func (t *trial) compileHarness(ctx context.Context, command []string) (compiled, error) {
	done, err := t.lease.Core(ctx)
	if err != nil {
		return compiled{}, err
	}
	defer done()
	l := t.library
	step := build{grader: l.grader, cold: l.cold, language: l.language, tools: l.tools, sources: l.sources, compile: command, limits: l.limits, renamed: l.renamed}
	return step.compileIn(ctx, t.lease.Sandbox)
}

// compilesAlone says whose fault it is that a harness did not compile. No file
// of a test may be in the sandbox, since what it finds is shown.
func (t *trial) compilesAlone(ctx context.Context) (bool, error) {
	l := t.library
	if len(l.units)+len(l.check) == 0 || l.checked || !t.current.ok {
		return t.current.ok, nil
	}
	command := l.check
	if command == nil {
		command = append(slices.Clone(l.compiler), "-fsyntax-only")
		for _, unit := range l.units {
			command = append(command, argument(unit))
		}
	}
	built, err := t.compileHarness(ctx, command)
	if l.checked = built.ok; err == nil && !built.ok {
		t.built, t.current = built, built
	}
	return built.ok, err
}

// besideProgram returns files on their way to the working folder, and their paths there.
func besideProgram(files []exercises.File) (placed []vmm.File, paths []string) {
	for _, f := range files {
		paths = append(paths, path.Join(vmm.WorkDir, f.Name))
		placed = append(placed, vmm.File{Path: paths[len(paths)-1], Data: []byte(strings.TrimPrefix(f.Content, "\ufeff"))})
	}
	return placed, paths
}

// ending is what became of a function test or a unit test.
type ending struct {
	verdict          Verdict
	message, details string
	printed          string
	// misprinted says that the fault is in printed.
	misprinted bool
}

var uncompiled = ending{verdict: CompileError, message: notCompiled.Message}

func (t *trial) resultOf(test exercises.Test, e ending) TestResult {
	const longestMessage = 400
	r := TestResult{
		Name: test.Name, Verdict: e.verdict, Hidden: test.Hidden, Points: test.Points,
		Message: strings.Join(strings.Fields(excerpt(e.message, longestMessage)), " "),
		Stderr:  excerpt(e.details, t.room), ActualOutput: excerpt(e.printed, t.room),
	}
	if test.Hidden {
		r.Transcript, r.ActualOutput = r.ActualOutput, hiddenOutput
	}
	return r
}

// cutShort describes a process that ended before it had reported on what.
func cutShort(o Outcome, what string) ending {
	if o.Message != "" {
		return ending{verdict: o.Verdict, message: o.Message}
	}
	return ending{verdict: RuntimeError, message: fmt.Sprintf("The program ended before %s (exit code %d).", what, o.ExitCode)}
}
