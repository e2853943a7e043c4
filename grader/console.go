package grader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"syscall"
	"time"

	"sparkler/vmm"
)

// maxInteractiveTime bounds a console and an entry of the REPL, waiting for
// input included.
const maxInteractiveTime = 30 * time.Minute

const ctrlD = 4

var (
	errTooLong     = errors.New("the program was open for too long")
	errInterrupted = errors.New("the program was interrupted")
)

// Console is a program on a terminal, as the editor's Run starts it. Its
// methods are safe for concurrent use.
type Console struct {
	keyboard *keyboard
	stop     context.CancelCauseFunc
	done     chan struct{}
	outcome  Outcome
	err      error

	mu         sync.Mutex
	interrupts chan struct{} // nil until the program has started
	midLine    bool          // the last line typed is unfinished
}

// StartConsole compiles and runs a program in the named session's sandbox.
// out gets the compiler's output, then the terminal's, which echoes typed
// input; it is not written to after Wait returns. Cancelling ctx stops the
// program.
func (g *Grader) StartConsole(ctx context.Context, owner, sessionName string, program Program, out io.Writer) (*Console, error) {
	b, err := g.plan(program)
	if err != nil {
		return nil, err
	}
	sandbox, release, err := g.seat(ctx, owner, sessionName, b)
	if err != nil {
		return nil, err
	}
	c := &Console{keyboard: newKeyboard(), done: make(chan struct{})}
	ctx, c.stop = context.WithCancelCause(ctx)
	go func() {
		defer close(c.done)
		defer release()
		defer c.stop(nil)
		ctx, cancel := context.WithTimeoutCause(ctx, maxInteractiveTime, errTooLong)
		defer cancel()
		c.outcome, c.err = c.run(ctx, b, sandbox, out)
		if c.err == nil || ctx.Err() == nil {
			return
		}
		switch cause := context.Cause(ctx); {
		case errors.Is(cause, errInterrupted):
			exit := vmm.Exit{Code: 128 + int(syscall.SIGINT), Signal: int(syscall.SIGINT)}
			c.outcome, c.err = b.language.outcome(exit, b.limits, ""), nil
		case errors.Is(cause, errTooLong):
			c.outcome, c.err = Outcome{ExitCode: 128 + int(syscall.SIGKILL), Verdict: TimeLimit, Message: tooLongMessage()}, nil
		default:
			c.err = ctx.Err()
		}
	}()
	return c, nil
}

func tooLongMessage() string {
	return fmt.Sprintf("The program was stopped after %g minutes.", maxInteractiveTime.Minutes())
}

func (c *Console) run(ctx context.Context, b *build, sandbox *vmm.Sandbox, out io.Writer) (Outcome, error) {
	built, err := b.compileIn(ctx, sandbox)
	if err != nil {
		return Outcome{}, err
	}
	if built.output != "" {
		if _, err := io.WriteString(out, built.output); err != nil {
			return Outcome{}, err
		}
	}
	if !built.ok {
		return notCompiled, nil
	}
	lastWords := &clipped{max: maxErrorText}
	process, err := sandbox.Start(ctx, vmm.Command{
		Args: b.run, Env: b.env, Limits: b.limits, Input: vmm.Typed,
		Terminal: &vmm.Window{Rows: 24, Cols: 80}, Stdout: io.MultiWriter(lastWords, out),
	})
	if err != nil {
		return Outcome{}, fmt.Errorf("starting the program: %w", err)
	}
	interrupts := make(chan struct{}, 1)
	c.mu.Lock()
	c.interrupts = interrupts
	c.mu.Unlock()
	var feeding sync.WaitGroup
	defer feeding.Wait()
	feeding.Go(func() { c.keyboard.feed(process) })
	for {
		select {
		case <-interrupts:
			// It fails only when the process is over, which Wait reports.
			_ = process.Signal(ctx, syscall.SIGINT)
		case <-process.Done():
			exit, err := process.Wait()
			return b.ended(exit, err, lastWords)
		}
	}
}

// Write types into the program, and never blocks. Input typed while the
// program compiles is kept for it. The error is an InputError.
func (c *Console) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, err := c.keyboard.Write(p)
	if n > 0 {
		c.midLine = p[n-1] != '\n' && p[n-1] != '\r'
	}
	return n, err
}

// CloseInput ends the program's input, as Ctrl-D does.
func (c *Console) CloseInput() {
	c.mu.Lock()
	defer c.mu.Unlock()
	keys := []byte{ctrlD}
	if c.midLine {
		// The first only hands over the unfinished line.
		keys = append(keys, ctrlD)
	}
	c.midLine = false
	// A program with too much unread input is not waiting for its end.
	_, _ = c.keyboard.Write(keys)
}

// Interrupt is Ctrl-C.
func (c *Console) Interrupt() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.interrupts == nil {
		c.stop(errInterrupted)
		return
	}
	notify(c.interrupts)
}

// Wait returns when the program has ended and all its output is written. The
// error is the context's if that was cancelled.
func (c *Console) Wait() (Outcome, error) {
	<-c.done
	return c.outcome, c.err
}
