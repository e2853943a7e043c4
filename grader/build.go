package grader

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"sparkler/exercises"
	"sparkler/vmm"
)

// What a compiler gets, unless the program itself may have more.
const (
	compileCPU       = 30 * time.Second
	compileMemory    = 640 * vmm.MB // the most that fits the usual microVM, which is kept warm
	compileDisk      = 100 * vmm.MB
	compileOutput    = 4 * vmm.MB
	compileProcesses = 64
	// maxCompileText is how much of a compiler's output is kept.
	maxCompileText = 32 << 10
)

func compileLimits(run vmm.Limits) vmm.Limits {
	return vmm.WithDefaults(vmm.Limits{
		CPU:       compileCPU,
		Memory:    max(compileMemory, run.Memory),
		Disk:      max(compileDisk, run.Disk),
		Output:    compileOutput,
		Processes: compileProcesses,
	})
}

// build is a checked program with the commands that compile and start it.
type build struct {
	// grader is nil for a build that takes no shortcuts.
	grader   *Grader
	language *language
	tools    toolchain
	stdbuf   string
	sources  []exercises.File
	main     string
	limits   vmm.Limits
	root     Root
	pictures bool
	// cold turns warm starts off, and expected lists the standbys that b will ask for.
	cold     bool
	expected vmm.Warmth
	lastHeld *atomic.Pointer[heldPython]
	// awaited says that a person waits for the compiler, which has a new sandbox.
	awaited bool

	// The language's plan adds to files and sets the rest.
	files   []vmm.File
	compile []string // nil when there is nothing to compile
	run     []string
	// fallbacks, if not nil, returns the commands to try where compile fails with these errors.
	fallbacks func(errors string) [][]string
	// unbuffered starts the program so that even an unfinished line is written
	// at once. It is nil when run is the best there is.
	unbuffered []string
	env        []string
	// fetch, if set, returns further files that the compiler needs, and may be slow.
	fetch func(context.Context) ([]vmm.File, error)
	// optimise is the same program built for speed, or nil if there is no such build.
	optimise *build
	// renamed pairs each path that the compiler saw with the author's name for it.
	renamed []string
	// relocate, if set, rewrites the places that errors name, for a program made round the student's.
	relocate func(string) string
	// unrunnable says why the program cannot start even if it compiles.
	unrunnable string
}

func (g *Grader) plan(p Program) (*build, error) {
	l, tools, err := g.toolchain(p.Language)
	if err != nil {
		return nil, err
	}
	if err := exercises.CheckFiles(p.Files); err != nil {
		return nil, InputError(err.Error())
	}
	b := &build{language: l, tools: tools, stdbuf: g.config.Toolchains.stdbuf, main: p.mainFile(l), limits: g.limits(p.Limits), pictures: p.Pictures}
	b.grader, b.cold, b.lastHeld = g, g.config.Cold, new(atomic.Pointer[heldPython])
	if err := b.moveTo(p); err != nil {
		return nil, err
	}
	for _, f := range p.Files {
		if IsSource(l.id, f.Name) {
			// javac refuses a byte-order mark.
			f.Content = strings.TrimPrefix(f.Content, "\ufeff")
		}
		b.sources = append(b.sources, f)
		b.files = append(b.files, vmm.File{Path: vmm.WorkDir + "/" + f.Name, Data: []byte(f.Content)})
	}
	for _, f := range p.Data {
		b.files = append(b.files, vmm.File{Path: vmm.DataDir + "/" + f.Name, Data: f.Content})
	}
	l.plan(b)
	// A compiler finds the entry point by itself, given any source at all.
	hasSource := slices.ContainsFunc(p.Files, func(f exercises.File) bool { return l.isSource(f.Name) })
	if p.isNotebook(l) && b.main != "" {
		planNotebook(b)
	} else if !hasSource || b.main == "" && b.compile == nil {
		b.compile, b.unrunnable = nil, fmt.Sprintf("There is no %s to start the program from.", p.usualMain())
	}
	return b, nil
}

func (b *build) spec() vmm.Spec {
	spec := vmm.SpecFor(b.limits)
	if b.compile != nil {
		spec = vmm.SpecFor(compileLimits(b.limits))
	}
	spec.Template, spec.Warm = b.root.Version, b.expected
	return spec
}

// compileCommand starts the compiler.
func (b *build) compileCommand() vmm.Command {
	return vmm.Command{Args: b.compile, Limits: compileLimits(b.limits)}
}

// command starts the built program.
func (b *build) command(input vmm.Input) vmm.Command {
	cmd := vmm.Command{Args: b.run, Env: b.env, Limits: b.limits, Input: input}
	if input != vmm.Piped && b.unbuffered != nil {
		cmd.Args = b.unbuffered
	}
	return cmd
}

func (b *build) locate(errors string) string {
	if b.relocate == nil {
		return errors
	}
	return b.relocate(errors)
}

// fastest returns b as it is built for speed, in a language where that differs.
func (b *build) fastest() *build {
	if b.optimise == nil || b.compile == nil {
		return b
	}
	return b.optimise
}

// asInContest also leaves buffering to the program. Flushing each line is slow,
// and would hide a missing flush that an interactor is meant to show up.
func (b *build) asInContest() *build {
	fast := *b.fastest()
	if len(fast.run) > 2 && fast.run[0] == fast.stdbuf {
		fast.run = fast.run[2:]
	}
	return &fast
}

// compiled is what came of compiling.
type compiled struct {
	ok bool
	// output is fit to store and show. It holds warnings when ok is set.
	output string
	// warm says that a warm compiler or premade files served.
	warm bool
}

// compileIn compiles the files that are already in sandbox, if there is need.
func (b *build) compileIn(ctx context.Context, sandbox *vmm.Sandbox) (compiled, error) {
	best, err := b.compileOnce(ctx, sandbox)
	if err != nil || best.ok || b.fallbacks == nil {
		return best, err
	}
	other := *b
	for _, other.compile = range b.fallbacks(best.output) {
		next, err := other.compileOnce(ctx, sandbox)
		if err != nil || next.ok {
			return next, err
		}
		// The shortest complaint is that of the way in which the program was meant.
		if len(next.output) < len(best.output) {
			best = next
		}
	}
	return best, nil
}

func (b *build) compileOnce(ctx context.Context, sandbox *vmm.Sandbox) (compiled, error) {
	var text string
	var warm bool
	if b.compile != nil {
		limits := compileLimits(b.limits)
		exit, output, err := b.runCompiler(ctx, sandbox)
		if err != nil {
			return compiled{}, err
		}
		if warm = exit.Warm; exit.Starved {
			return compiled{}, errStarved
		}
		text = visible(b.locate(strings.NewReplacer(b.renamed...).Replace(output)))
		if exit.Limit != "" {
			return compiled{output: endLine(text) + "The compiler " + limitReason(exit.Limit, limits) + ".\n"}, nil
		}
		if exit.Code != 0 {
			return compiled{output: text}, nil
		}
	}
	if b.unrunnable != "" {
		return compiled{output: endLine(text) + b.unrunnable + "\n"}, nil
	}
	return compiled{ok: true, output: text, warm: warm}, nil
}

// allFiles returns the program's files, and those that its compiler needs.
func (b *build) allFiles(ctx context.Context) ([]vmm.File, error) {
	if b.fetch == nil || b.compile == nil {
		return b.files, nil
	}
	more, err := b.fetch(ctx)
	return slices.Concat(b.files, more), err
}

// install writes the files into sandbox.
func (b *build) install(ctx context.Context, sandbox *vmm.Sandbox) error {
	files, err := b.allFiles(ctx)
	if err != nil {
		return err
	}
	if err := sandbox.WriteFiles(ctx, files); err != nil {
		return fmt.Errorf("writing the program's files: %w", err)
	}
	return nil
}
