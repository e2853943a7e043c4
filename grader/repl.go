package grader

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"syscall"
	"time"

	"sparkler/exercises"
	"sparkler/vmm"
)

// insistAfter is how long an entry has to obey Interrupt. After that, another
// Interrupt restarts the interpreter.
const insistAfter = 2 * time.Second

const lostMessage = "The REPL was restarted, so its variables were lost."

// Entry is what came of one piece of code in a REPL.
type Entry struct {
	Stdout  string `json:"stdout"`
	Stderr  string `json:"stderr"`
	Success bool   `json:"success"`
	// VariablesLost is set when the interpreter ended during this entry or since
	// the one before. Stderr says so too.
	VariablesLost bool `json:"variables_lost,omitempty"`
}

// REPL is an interpreter that keeps its variables from entry to entry. It lives
// in a session's sandbox, and does not keep that from being reaped while it
// idles. Its methods are safe for concurrent use.
type REPL struct {
	grader         *Grader
	owner, session string
	language       *language
	tools          toolchain
	limits         vmm.Limits
	unwatch        func() bool

	mu          sync.Mutex
	interpreter *interpreter // nil until an entry needs it
	running     *running     // nil between entries
	closed      bool
}

// running is the entry in progress.
type running struct {
	stop        context.CancelCauseFunc
	interrupts  chan struct{}
	interrupted time.Time
	// typed holds input until the interpreter has been sent the code.
	typed *keyboard
	done  chan struct{}
}

// StartREPL returns a REPL in the named session's sandbox, which is taken by
// the first entry. Cancelling ctx closes it.
func (g *Grader) StartREPL(ctx context.Context, owner, sessionName, language string) (*REPL, error) {
	l, tools, err := g.toolchain(language)
	if err != nil {
		return nil, err
	}
	if l.repl == nil {
		return nil, inputErrorf("there is no REPL for %s", l.name)
	}
	r := &REPL{grader: g, owner: owner, session: sessionName, language: l, tools: tools, limits: g.limits(vmm.Limits{})}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.unwatch = context.AfterFunc(ctx, r.Close)
	return r, nil
}

// Execute runs code under fresh limits and prints the value of its last
// expression. Output is collected in the Entry, and also written as it is
// printed to stdout and stderr unless they are nil. One entry runs at a time.
// Cancelling ctx restarts the interpreter.
func (r *REPL) Execute(ctx context.Context, code string, stdout, stderr io.Writer) (Entry, error) {
	if len(code) > exercises.MaxFileBytes {
		return Entry{}, inputErrorf("the code is larger than the limit of %s", size(exercises.MaxFileBytes))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxInteractiveTime, errTooLong)
	defer cancel()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	now := &running{stop: stop, interrupts: make(chan struct{}, 1), typed: newKeyboard(), done: make(chan struct{})}
	if err := r.begin(now); err != nil {
		return Entry{}, err
	}
	defer r.end()

	use, err := r.grader.useSession(ctx, r.owner, r.session, r.limits, Root{}, "")
	if err != nil {
		return Entry{}, err
	}
	defer use.Done()

	out, errs := &collector{also: stdout}, &collector{also: stderr}
	var entry Entry
	if r.interpreter != nil && !r.interpreter.renew(ctx, use.Sandbox) {
		r.discard()
		entry.VariablesLost = true
		errs.say(lostMessage)
	}
	if r.interpreter == nil {
		if r.interpreter, err = r.grader.startInterpreter(ctx, r.session, use.Sandbox, r.language.repl(r.tools, r.limits.Memory), r.limits); err != nil {
			return Entry{}, fmt.Errorf("starting the REPL: %w", err)
		}
	}
	status := r.converse(ctx, now, code, out, errs)
	entry.Success = status == markSucceeded
	if status == 0 {
		message, err := r.whyEnded(ctx, errs.text.String())
		if err != nil {
			// The ended interpreter stays, for the next entry to report its loss.
			return Entry{}, err
		}
		r.discard()
		entry.VariablesLost = true
		errs.say(message + " " + lostMessage)
	}
	entry.Stdout, entry.Stderr = out.text.String(), errs.text.String()
	return entry, nil
}

// converse sends code and returns the mark that ended the entry, or 0 when the
// interpreter ended instead.
func (r *REPL) converse(ctx context.Context, now *running, code string, stdout, stderr io.Writer) byte {
	in := r.interpreter
	in.stdout.attach(stdout)
	defer in.stdout.attach(nil)
	in.stderr.attach(stderr)
	defer in.stderr.attach(nil)
	defer context.AfterFunc(ctx, in.kill)()

	in.keyboard.drain()
	quoted, _ := json.Marshal(code)
	in.keyboard.add([]byte(in.token + string(quoted) + "\n"))

	// Input and signals wait until the code has started: before, they would be lost.
	var typed, interrupts <-chan struct{}
	var status byte
	for stdoutEnded := false; status == 0 || !stdoutEnded; {
		select {
		case mark := <-in.stdout.marks:
			typed, interrupts = now.typed.wake, now.interrupts
			stdoutEnded = mark != markStarted
		case status = <-in.stderr.marks:
		case <-typed:
			if _, err := in.keyboard.Write(now.typed.drain()); err != nil {
				now.stop(err)
			}
		case <-interrupts:
			// It fails only when the process is over, which the next case sees.
			_ = in.process.Signal(ctx, syscall.SIGINT)
		case <-in.process.Done():
			return 0
		}
	}
	return status
}

// whyEnded explains in a sentence why the interpreter ended in mid-entry.
func (r *REPL) whyEnded(ctx context.Context, stderr string) (string, error) {
	exit, err := r.interpreter.process.Wait()
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errInterrupted):
		return "The code was stopped.", nil
	case errors.Is(cause, errTooLong):
		return tooLongMessage(), nil
	case cause != nil:
		return "", cause
	case err != nil:
		return "", fmt.Errorf("running the REPL: %w", err)
	case exit.Starved:
		return "", errStarved
	}
	if message := r.language.outcome(exit, r.limits, stderr).Message; message != "" {
		return message, nil
	}
	return fmt.Sprintf("The interpreter exited with code %d.", exit.Code), nil
}

// begin gives the caller sole use of r.interpreter until end.
func (r *REPL) begin(now *running) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return InputError("the REPL is closed")
	}
	if r.running != nil {
		return InputError("the REPL is still running the previous entry")
	}
	r.running = now
	return nil
}

func (r *REPL) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.running.done)
	r.running = nil
}

func (r *REPL) discard() {
	if r.interpreter != nil {
		r.interpreter.close()
		r.interpreter = nil
	}
}

// Write types into the running entry, and never blocks. The input is not
// echoed, and what the entry leaves unread is dropped. The error is an InputError.
func (r *REPL) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.running == nil {
		return 0, InputError("no code is running to take the input")
	}
	return r.running.typed.Write(p)
}

// Interrupt is Ctrl-C: it ends the running entry and keeps the variables. If
// the entry has ignored that for a while, a second call restarts the interpreter.
func (r *REPL) Interrupt() {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch now := r.running; {
	case now == nil:
	case now.interrupted.IsZero():
		now.interrupted = time.Now()
		notify(now.interrupts)
	case time.Since(now.interrupted) > vmm.Scale(insistAfter):
		now.stop(errInterrupted)
	}
}

// Reset stops any running entry and forgets the variables.
func (r *REPL) Reset() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.running != nil {
		now := r.running
		now.stop(errInterrupted)
		r.mu.Unlock()
		<-now.done
		r.mu.Lock()
	}
	r.discard()
}

// Close ends the interpreter for good.
func (r *REPL) Close() {
	r.mu.Lock()
	r.closed = true
	r.unwatch()
	r.mu.Unlock()
	r.Reset()
}

// collector keeps one stream of an entry, and passes it on.
type collector struct {
	text strings.Builder
	also io.Writer
}

func (c *collector) Write(p []byte) (int, error) {
	c.text.Write(p)
	if c.also != nil {
		// A viewer who has gone must not cost the interpreter its variables.
		_, _ = c.also.Write(p)
	}
	return len(p), nil
}

func (c *collector) say(sentence string) {
	if text := c.text.String(); endLine(text) != text {
		sentence = "\n" + sentence
	}
	_, _ = c.Write([]byte(sentence + "\n"))
}
