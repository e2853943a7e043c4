// Package grader runs programs in sandboxes and judges them against tests. It
// knows the languages and the verdicts, and nothing of users, SQL or HTTP.
//
// A verdict is a value. An error means that the request was wrong (InputError)
// or that Sparkler failed, and then says nothing about the program.
package grader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/session"
)

// DefaultTestTime is the CPU time for a test unless the operator or the
// exercise says otherwise.
const DefaultTestTime = 5 * time.Second

var errStarved = errors.New("the server is short of time or memory, so the program could not be run fairly")

// Config is what a Grader works with. The caller keeps and closes the parts.
type Config struct {
	Pool *pool.Pool
	// Sessions is needed by StartConsole and StartREPL alone.
	Sessions   *session.Table
	Toolchains Toolchains
	// Limits are the operator's defaults. Their times are those of a run.
	Limits vmm.Limits
	// TestTime is the operator's default CPU time for a test.
	TestTime time.Duration
	// Cache, if not empty, is a folder for what is compiled once for every program, such as Catch2's main.
	Cache string
	// Premake has precompiled headers and the like made in the background once programs could use them.
	// Without it only those already made are used, which suits a process that will soon end.
	Premake bool
	// Cold starts every program and compiler in the plain way. See docs/warm-starts.md.
	Cold bool
	// Elsewhere, if set, does the work of Grade.
	Elsewhere GradeFunc
	// Templates is needed by the exercises that name one.
	Templates FindRoot
}

// Grader runs and grades programs. It is safe for concurrent use.
type Grader struct {
	// kitSlots holds a *kitSlot for each kitKey that has been asked for.
	kitSlots sync.Map

	kernelOnce   sync.Once
	kernelWarmth vmm.Warmth

	config   Config
	checkers checkers
	// inputs and answers keep what generators and solutions gave, which is the same for many submissions.
	inputs  memo[[]generated]
	answers memo[exercises.Test]
	// products keeps compiled programs, each for its author alone.
	products  memo[product]
	shortcuts Shortcuts

	mu           sync.Mutex
	consoles     map[string]*seats         // by session name
	interpreters map[string][]*interpreter // likewise, oldest first
}

// New returns a Grader. It starts nothing.
func New(config Config) *Grader {
	config.TestTime = cmp.Or(max(config.TestTime, 0), DefaultTestTime)
	return &Grader{config: config, products: memo[product]{room: productsBytes}, consoles: map[string]*seats{}, interpreters: map[string][]*interpreter{}}
}

// InputError is the caller's fault, such as an unknown language or oversized
// code. Its text is safe to show, and trying again will not help. Look for it
// with errors.AsType[grader.InputError].
type InputError string

func (e InputError) Error() string { return string(e) }

func inputErrorf(format string, args ...any) error {
	return InputError(fmt.Sprintf(format, args...))
}

// limits fills in what own leaves open from the operator's defaults.
func (g *Grader) limits(own vmm.Limits) vmm.Limits {
	defaults := g.config.Limits
	if own.CPU <= 0 {
		own.CPU, own.Wall = defaults.CPU, defaults.Wall
	}
	own.Memory = cmp.Or(own.Memory, defaults.Memory)
	own.Disk = cmp.Or(own.Disk, defaults.Disk)
	own.Output = cmp.Or(own.Output, defaults.Output)
	own.Processes = cmp.Or(own.Processes, defaults.Processes)
	return vmm.WithDefaults(own)
}

func (g *Grader) take(ctx context.Context, owner string, priority pool.Priority, b *build) (*pool.Lease, error) {
	return g.config.Pool.Take(ctx, pool.Request{Owner: owner, Priority: priority, Spec: b.spec()})
}

// useSession holds the named sandbox. It asks for room to compile, because the
// session may go on to any language.
func (g *Grader) useSession(ctx context.Context, owner, name string, limits vmm.Limits, root Root, warm vmm.Warmth) (*session.Use, error) {
	spec := vmm.SpecFor(compileLimits(limits))
	spec.Template, spec.Warm = root.Version, warm
	return g.config.Sessions.Use(ctx, name, pool.Request{Owner: owner, Priority: pool.Run, Spec: spec})
}
