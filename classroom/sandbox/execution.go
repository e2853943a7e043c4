package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm"
)

// What a sandbox keeps of the executions that have ended.
const (
	maxPast      = 100
	maxPastBytes = 16 * vmm.MB
)

// The exit statuses that the timeout command and a shell would report.
const (
	exitTimedOut = 124
	exitNotFound = 127
	exitKilled   = 137
)

var (
	errTimedOut  = errors.New("the execution timed out")
	errKilled    = errors.New("the execution was killed")
	errAbandoned = errors.New("the execution's reader stayed away")
)

// Result is what has come of an execution so far.
type Result struct {
	Status   Status
	ExitCode int
	// Stdout and Stderr are the start of each stream, and Outputs the first that were displayed. Truncated says that there was more.
	Stdout, Stderr string
	Outputs        []grader.Display
	Truncated      bool
	// MoreStdout and MoreStderr tell of the rest of each stream.
	MoreStdout, MoreStderr Overflow
	// Message says in a sentence what stopped it, unless it ended by itself.
	Message string
	// Raised names the class of the exception that ended a cell.
	Raised   string
	Started  time.Time
	Duration time.Duration
	// Lingers says that it has ended, and that programs which it started run on.
	Lingers bool
	// Delivery is what the job's Then answered.
	Delivery string
}

// Execution is a started Job. Its methods are safe for concurrent use.
type Execution struct {
	ID string
	// Number counts a sandbox's executions from 1.
	Number int
	// Language is empty for a command.
	Name, Language string

	sandbox *Sandbox
	// began is by the sandbox's timeAwake.
	began, timeout time.Duration
	// ctx ends when it should stop, and its cause says why.
	ctx    context.Context
	stop   context.CancelCauseFunc
	output *output
	done   chan struct{}

	mu     sync.Mutex
	result Result
}

// ending is how an execution's program ended.
type ending struct {
	code            int
	message, raised string
}

// Run runs a job to its end, and kills it if ctx ends first. How the code fared is in the Result.
func (s *Sandbox) Run(ctx context.Context, job Job) (Result, error) {
	e, err := s.Start(job)
	if err != nil {
		return Result{}, err
	}
	result, err := e.Wait(ctx)
	if err != nil {
		e.Kill()
	}
	return result, err
}

// Start begins a job, and does not wait for it.
func (s *Sandbox) Start(job Job) (*Execution, error) {
	job, err := s.settle(job)
	if err != nil {
		return nil, err
	}
	free, err := s.occupy()
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	s.info.Executions++
	e := s.newExecution(s.info.Executions, job)
	s.mu.Unlock()
	if err := s.fleet.spawn(func() {
		defer free()
		e.supervise(job.Then, func() (ending, func(), error) { return e.run(job) })
	}); err != nil {
		free()
		return nil, err
	}
	return e, nil
}

// newExecution is called with mu held.
func (s *Sandbox) newExecution(number int, job Job) *Execution {
	kind := "exec_"
	if job.Language == "" {
		kind = "cmd_"
	}
	e := &Execution{
		ID: kind + strconv.Itoa(number), Number: number, Name: job.Name, Language: job.Language,
		sandbox: s, began: s.timeAwake(), timeout: job.Timeout, done: make(chan struct{}),
		result: Result{Status: Running, Started: s.fleet.config.Clock.Now()},
	}
	e.ctx, e.stop = context.WithCancelCause(s.ctx)
	e.output = newOutput(e.ctx.Done())
	if job.Followed {
		e.output.awaitReader(func() { e.stop(errAbandoned) })
	}
	s.executions = append(s.executions, e)
	return e
}

// run returns when the job's program has ended. after, unless it is nil, waits for what that left running.
func (e *Execution) run(job Job) (_ ending, after func(), _ error) {
	if job.kernel == nil {
		return e.runProcess(job)
	}
	ended, err := job.kernel.run(e, job)
	return ended, nil, err
}

func (e *Execution) supervise(then func(context.Context, *Execution) string, run func() (ending, func(), error)) {
	defer e.stop(nil)
	var helpers sync.WaitGroup
	defer helpers.Wait()
	helpers.Go(e.keepTime)
	ended, after, err := run()
	e.finish(ended, after != nil, err)
	if then != nil {
		helpers.Go(func() {
			delivery := then(e.sandbox.fleet.ctx, e)
			e.update(func(r *Result) { r.Delivery = delivery })
		})
	}
	if after != nil {
		after()
		e.update(func(r *Result) { r.Lingers = false })
	}
}

func (e *Execution) keepTime() {
	s := e.sandbox
	for {
		s.mu.Lock()
		left, running, changed := e.began+vmm.Scale(e.timeout)-s.timeAwake(), s.info.Status == Running, s.changed
		s.mu.Unlock()
		var due <-chan time.Time
		if running {
			due = time.After(left)
		}
		select {
		case <-due:
			if !isClosed(e.done) {
				e.stop(errTimedOut)
			}
			return
		case <-changed:
		case <-e.done:
			return
		}
	}
}

func (e *Execution) update(change func(*Result)) {
	e.mu.Lock()
	defer e.mu.Unlock()
	change(&e.result)
}

func (e *Execution) finish(ended ending, lingers bool, err error) {
	s := e.sandbox
	status, ended := e.judge(ended, s.explain(err))
	s.mu.Lock()
	took := s.timeAwake() - e.began
	if status != Completed {
		s.info.Failures++
	}
	s.forgetPast()
	s.mu.Unlock()
	e.update(func(r *Result) {
		r.Status, r.ExitCode, r.Message, r.Raised, r.Duration, r.Lingers = status, ended.code, ended.message, ended.raised, took, lingers
	})
	e.output.close()
	close(e.done)
}

// judge turns every way in which an execution can end into a value, since a client that got an error would run it again.
func (e *Execution) judge(ended ending, err error) (Status, ending) {
	stopped := func(code int, format string, args ...any) ending {
		message := fmt.Sprintf(format, args...)
		if ended.message != "" {
			message += " " + ended.message
		}
		return ending{code, message, ended.raised}
	}
	input, isInput := errors.AsType[grader.InputError](err)
	switch cause := context.Cause(e.ctx); {
	case errors.Is(cause, errTimedOut):
		return TimedOut, stopped(exitTimedOut, "The execution timed out after %g s.", e.timeout.Seconds())
	case errors.Is(cause, errKilled):
		return Killed, stopped(exitKilled, "The execution was killed.")
	case errors.Is(cause, errAbandoned):
		return Killed, stopped(exitKilled, "The execution was killed, because nobody read its output for %g s.", readerPatience.Seconds())
	case cause != nil:
		return Killed, ending{code: exitKilled, message: cause.Error()}
	case isInput:
		return Failed, stopped(1, "The code could not be run: %v.", input)
	case errors.Is(err, fs.ErrNotExist):
		return Failed, stopped(exitNotFound, "The sandbox lacks a program that this needs (%v).", err)
	case err != nil:
		return Failed, stopped(1, "The code could not be run (%v).", err)
	case ended.code != 0:
		return Failed, ended
	}
	return Completed, ended
}

// forgetPast drops the oldest executions that are over. The caller holds mu.
func (s *Sandbox) forgetPast() {
	count, size := 0, int64(0)
	for i, e := range slices.Backward(s.executions) {
		e.mu.Lock()
		over := e.result.Status != Running && !e.result.Lingers
		e.mu.Unlock()
		if !over {
			continue
		}
		if count, size = count+1, size+e.output.held(); count >= maxPast || size > maxPastBytes {
			s.executions = slices.Delete(s.executions, i, i+1)
		}
	}
}

// Result returns what has come of the execution so far.
func (e *Execution) Result() Result {
	r := e.Progress()
	e.output.fill(&r)
	return r
}

// Progress is Result without the output.
func (e *Execution) Progress() Result {
	e.mu.Lock()
	r := e.result
	e.mu.Unlock()
	if s := e.sandbox; r.Status == Running {
		s.mu.Lock()
		defer s.mu.Unlock()
		r.Duration = s.timeAwake() - e.began
	}
	return r
}

// Wait returns when the execution has ended. The error is ctx's.
func (e *Execution) Wait(ctx context.Context) (Result, error) {
	select {
	case <-e.done:
		return e.Result(), nil
	case <-ctx.Done():
		return Result{}, ctx.Err()
	}
}

// Kill stops the execution and what it left running. A kernel is interrupted first, and keeps its variables if that is enough.
func (e *Execution) Kill() { e.stop(errKilled) }

// Executions returns those that run and the latest that have ended, oldest first.
func (s *Sandbox) Executions() []*Execution {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.executions)
}

// Execution finds one of Executions.
func (s *Sandbox) Execution(id string) (*Execution, error) {
	for _, e := range s.Executions() {
		if e.ID == id {
			return e, nil
		}
	}
	return nil, classroom.Errorf(UnknownExecution, "There is no execution %.60q. Of those that have ended, the latest %d are kept.", id, maxPast)
}
