package grader

import (
	"context"
	"fmt"
	"io"
	"strings"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// MaxStdin is the most input that Run takes, in bytes.
const MaxStdin = 8 * vmm.MB

// RunResult is a finished run with its output.
type RunResult struct {
	Stdout string `json:"stdout"`
	// Stderr ends with Message, if there is one. It holds the compiler's output
	// when the program did not compile.
	Stderr string `json:"stderr"`
	Outcome
}

// Run runs a program once on stdin, in a sandbox of its own.
func (g *Grader) Run(ctx context.Context, owner string, program Program, stdin string) (RunResult, error) {
	if len(stdin) > MaxStdin {
		return RunResult{}, inputErrorf("the input is larger than the limit of %s", size(MaxStdin))
	}
	var stdout, stderr strings.Builder
	outcome, err := g.runOnce(ctx, owner, program, &stdout, &stderr, vmm.Piped, func(sandbox *vmm.Sandbox, cmd vmm.Command) (vmm.Exit, error) {
		return sandbox.Run(ctx, cmd, []byte(stdin))
	})
	if err != nil {
		return RunResult{}, err
	}
	result := RunResult{Stdout: stdout.String(), Stderr: stderr.String(), Outcome: outcome}
	if outcome.Message != "" {
		result.Stderr = endLine(result.Stderr) + outcome.Message + "\n"
	}
	return result, nil
}

// Stream is Run with the program's streams joined to the caller's. Waiting for
// input uses up no time. Stream returns when the program ends, though a Read of
// stdin may still be blocked then; what that Read returns is dropped.
func (g *Grader) Stream(ctx context.Context, owner string, program Program, stdin io.Reader, stdout, stderr io.Writer) (Outcome, error) {
	return g.runOnce(ctx, owner, program, stdout, stderr, vmm.Typed, func(sandbox *vmm.Sandbox, cmd vmm.Command) (vmm.Exit, error) {
		process, err := sandbox.Start(ctx, cmd)
		if err != nil {
			return vmm.Exit{}, err
		}
		go func() {
			// Either error means only that the program gets no more input.
			_, _ = io.Copy(process, stdin)
			_ = process.CloseInput()
		}()
		return process.Wait()
	})
}

func (g *Grader) runOnce(ctx context.Context, owner string, program Program, stdout, stderr io.Writer,
	input vmm.Input, run func(*vmm.Sandbox, vmm.Command) (vmm.Exit, error),
) (Outcome, error) {
	b, err := g.settleAndPlan(ctx, program)
	if err != nil {
		return Outcome{}, err
	}
	b.awaited = true
	b.expect(b.command(input))
	lease, err := g.take(ctx, owner, pool.Run, b)
	if err != nil {
		return Outcome{}, err
	}
	defer lease.Release()
	built, err := b.installCompiled(ctx, program.Author, lease.Sandbox, func(ctx context.Context) (func(), error) {
		return g.config.Pool.CompileTurn(ctx, owner)
	})
	if err != nil {
		return Outcome{}, err
	}
	if !built.ok {
		_, err := io.WriteString(stderr, built.output)
		return notCompiled, err
	}
	lastWords := &clipped{max: maxErrorText}
	cmd := b.warmed(b.command(input))
	cmd.Stdout, cmd.Stderr = stdout, io.MultiWriter(lastWords, stderr)
	cmd.Last = true
	exit, err := run(lease.Sandbox, cmd)
	exit.Warm = exit.Warm || built.warm
	return b.ended(exit, err, lastWords)
}

// ended turns the end of a run that cannot be repeated into its outcome.
func (b *build) ended(exit vmm.Exit, err error, stderr *clipped) (Outcome, error) {
	if err != nil {
		return Outcome{}, fmt.Errorf("running the program: %w", err)
	}
	if exit.Starved {
		return Outcome{}, errStarved
	}
	return b.language.outcome(exit, b.limits, stderr.String()), nil
}
