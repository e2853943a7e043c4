package grader

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"sparkler/vmm"
)

// Shortcuts counts how often each way of saving work has served.
type Shortcuts struct {
	// Premade counts the commands that were given premade files, and Repeated the compilations that were done again plainly.
	Premade, Repeated atomic.Int64
	// Kept counts the compilations that the cache saved.
	Kept atomic.Int64
	// Rehearsed counts those that a warm compiler did.
	Rehearsed atomic.Int64
}

// Shortcuts returns the counts, which go on growing.
func (g *Grader) Shortcuts() *Shortcuts { return &g.shortcuts }

// hastened returns a command that does the same as cmd, sooner if it can.
func (b *build) hastened(cmd vmm.Command) vmm.Command {
	if b.grader == nil || b.cold || b.language.hasten == nil {
		return cmd
	}
	if b.language.hasten(b, &cmd); b.grader.isPremadeIn(cmd.Args) {
		b.grader.shortcuts.Premade.Add(1)
	}
	return cmd
}

func (g *Grader) isPremadeIn(args []string) bool {
	s := g.config.Toolchains.shelf
	return s != nil && slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, s.dir+"/") })
}

// runCompiler runs the fast form of the compiler's command, and then the plain one unless that would end the same way.
func (b *build) runCompiler(ctx context.Context, sandbox *vmm.Sandbox) (vmm.Exit, string, error) {
	run := func(cmd vmm.Command) (vmm.Exit, string, error) {
		output := &clipped{max: maxCompileText}
		cmd.Stdout, cmd.Stderr = output, output
		exit, err := sandbox.Run(ctx, cmd, nil)
		if err != nil {
			return exit, "", fmt.Errorf("compiling: %w", err)
		}
		return exit, output.String(), nil
	}
	plain := b.compileCommand()
	fast := b.warmed(plain)
	exit, output, err := run(fast)
	if exit.Warm {
		b.grader.shortcuts.Rehearsed.Add(1)
	}
	if err != nil || exit.Limit != "" || !exit.Warm && slices.Equal(fast.Args, plain.Args) || b.language.saysTheSame(b, fast.Args, exit, output) {
		exit.Warm = exit.Warm || b.grader != nil && b.grader.isPremadeIn(fast.Args)
		return exit, output, err
	}
	b.grader.shortcuts.Repeated.Add(1)
	return run(plain)
}
