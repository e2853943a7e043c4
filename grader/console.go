package grader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"syscall"
	"time"

	"sparkler/vmm"
)

// maxInteractiveTime bounds a console and an entry of the REPL, waiting for
// input included.
var maxInteractiveTime = 30 * time.Minute

const ctrlC, ctrlD = 3, 4

var (
	errTooLong     = errors.New("the program was open for too long")
	errInterrupted = errors.New("the program was interrupted")
)

// Console is a program on a terminal, as the editor's Run starts it. Its
// methods are safe for concurrent use.
type Console struct {
	keyboard *keyboard
	// resized asks for a change to the running process.
	resized chan struct{}
	stop    context.CancelCauseFunc
	done    chan struct{}
	outcome Outcome
	err     error

	mu         sync.Mutex
	interrupts chan struct{} // nil until the program has started
	midLine    bool          // the last line typed is unfinished
	window     vmm.Window
}

// stage is where and how a Console's program runs.
type stage struct {
	// seat returns a sandbox with the program's files in place.
	seat func(context.Context) (sandbox *vmm.Sandbox, release func(), err error)
	out  io.Writer
	// owner is the person whose sandbox it is.
	owner string
	// emulated says that out leads to a terminal emulator, and not to a reader of lines.
	emulated bool
	// prompt says that each line typed starts the limits afresh.
	prompt bool
	window vmm.Window
}

// StartConsole compiles and runs a program in the named session's sandbox.
// out gets the compiler's output, then the terminal's, which echoes typed
// input; it is not written to after Wait returns. Cancelling ctx stops the
// program.
func (g *Grader) StartConsole(ctx context.Context, owner, sessionName string, program Program, out io.Writer) (*Console, error) {
	b, err := g.settleAndPlan(ctx, program)
	if err != nil {
		return nil, err
	}
	b.expect(b.consoleCommand(false))
	sandbox, release, err := g.seat(ctx, owner, sessionName, b)
	if err != nil {
		return nil, err
	}
	seat := func(context.Context) (*vmm.Sandbox, func(), error) { return sandbox, release, nil }
	return startConsole(ctx, b, stage{seat: seat, out: out, owner: owner}), nil
}

func startConsole(ctx context.Context, b *build, s stage) *Console {
	c := &Console{
		keyboard: newKeyboard(), resized: make(chan struct{}, 1),
		done: make(chan struct{}), window: sensible(s.window),
	}
	ctx, c.stop = context.WithCancelCause(ctx)
	go func() {
		defer close(c.done)
		defer c.stop(nil)
		c.outcome, c.err = c.run(ctx, b, s)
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
	return c
}

func tooLongMessage() string {
	return fmt.Sprintf("The program was stopped after %g minutes.", maxInteractiveTime.Minutes())
}

func (c *Console) run(ctx context.Context, b *build, s stage) (Outcome, error) {
	deadline := time.AfterFunc(maxInteractiveTime, func() { c.stop(errTooLong) })
	defer deadline.Stop()
	sandbox, release, err := s.seat(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer release()
	built, err := b.compileApart(ctx, s.owner, sandbox)
	if err != nil {
		return Outcome{}, err
	}
	if s.emulated {
		built.output = strings.ReplaceAll(built.output, "\n", "\r\n")
	}
	if built.output != "" {
		if _, err := io.WriteString(s.out, built.output); err != nil {
			return Outcome{}, err
		}
	}
	if !built.ok {
		return notCompiled, nil
	}

	lastWords := &clipped{max: maxErrorText}
	command := b.warmed(b.consoleCommand(s.emulated))
	command.Terminal, command.Stdout = new(c.size()), io.MultiWriter(WithoutSequences(lastWords), s.out)
	if s.emulated {
		// The program starts at the left edge.
		if _, err := io.WriteString(s.out, "\r"); err != nil {
			return Outcome{}, err
		}
	}
	process, err := sandbox.Start(ctx, command)
	if err != nil {
		return Outcome{}, fmt.Errorf("starting the program: %w", err)
	}
	interrupts := make(chan struct{}, 1)
	c.mu.Lock()
	c.interrupts = interrupts
	c.mu.Unlock()
	var renew func()
	if s.prompt {
		renew = func() {
			deadline.Reset(maxInteractiveTime)
			_ = process.Renew(ctx)
		}
	}
	var feeding sync.WaitGroup
	defer feeding.Wait()
	feeding.Go(func() { c.keyboard.feed(process, renew) })
	for {
		// A request to the process fails only when that is over, which Wait reports.
		select {
		case <-interrupts:
			_ = process.Signal(ctx, syscall.SIGINT)
		case <-c.resized:
			_ = process.Resize(ctx, c.size())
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
	if c.interrupts == nil && len(p) == 1 && p[0] == ctrlC {
		// There is no terminal yet to turn the key into a signal.
		c.stop(errInterrupted)
		return 1, nil
	}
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

// Resize changes the size of the terminal.
func (c *Console) Resize(window vmm.Window) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.window = sensible(window)
	notify(c.resized)
}

func (c *Console) size() vmm.Window {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.window
}

// Wait returns when the program has ended and all its output is written. The
// error is the context's if that was cancelled.
func (c *Console) Wait() (Outcome, error) {
	<-c.done
	return c.outcome, c.err
}
