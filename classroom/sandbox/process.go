package sandbox

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"syscall"
	"time"

	"sparkler/grader"
	"sparkler/vmm"
)

// killGrace is how long a killed process's last output is waited for.
const killGrace = 5 * time.Second

// process is a program in a sandbox. Its output goes to one execution at a time, or to none.
type process struct {
	sandbox *Sandbox
	mark    string
	streams [2]*grader.ReportReader
	// ctx ends the process at once, and loses the output that is on its way.
	ctx     context.Context
	abandon context.CancelFunc
	// over is closed when it has ended, and ended and err are set.
	over  chan struct{}
	ended ending
	err   error

	mu       sync.Mutex
	running  *vmm.Process
	listener *Execution
	// reported gets the listener's exit once both streams have carried it.
	reported chan ending
	heard    [2]bool
	// printed counts the bytes since the limit on output was renewed.
	printed int
}

func (s *Sandbox) newProcess(mark string) *process {
	p := &process{sandbox: s, mark: mark, over: make(chan struct{})}
	p.ctx, p.abandon = context.WithCancel(s.ctx)
	for i, kind := range []Kind{Stdout, Stderr} {
		p.streams[i] = grader.NewReportReader(mark, func(text []byte) {
			if e := p.listening(i, len(text)); e != nil {
				e.output.print(kind, text)
			}
		}, func(r grader.Report) { p.hear(i, r) })
	}
	return p
}

// listen sends the output to e until an exit is reported.
func (p *process) listen(e *Execution) <-chan ending {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.listener, p.reported, p.heard = e, make(chan ending, 1), [2]bool{}
	return p.reported
}

func (p *process) listening(stream, size int) *Execution {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.printed += size; p.heard[stream] {
		return nil
	}
	return p.listener
}

func (p *process) hear(stream int, r grader.Report) {
	if r.Display != nil {
		if e := p.listening(stream, r.Display.Size()); e != nil {
			e.output.display(*r.Display)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.Exit == nil || p.listener == nil {
		return
	}
	if p.heard[stream] = true; p.heard == [2]bool{true, true} {
		p.listener = nil
		p.reported <- ending{code: *r.Exit, raised: r.Raised[:min(len(r.Raised), maxJobName)]}
	}
}

// start is called from whenAwake.
func (p *process) start(lent grader.Lent, command vmm.Command) error {
	command.Stdout, command.Stderr = p.streams[0], p.streams[1]
	running, err := lent.Sandbox.Start(p.ctx, command)
	if err == nil {
		p.mu.Lock()
		p.running = running
		p.mu.Unlock()
		err = p.sandbox.fleet.spawn(func() { p.follow(running, command.Limits) })
	}
	if err != nil {
		p.abandon()
	}
	return err
}

func (p *process) follow(running *vmm.Process, limits vmm.Limits) {
	defer close(p.over)
	defer p.abandon()
	exit, err := running.Wait()
	for _, stream := range p.streams {
		stream.Flush()
	}
	outcome := grader.OutcomeOf(exit, limits)
	p.ended, p.err = ending{code: outcome.ExitCode}, err
	switch {
	case exit.Starved:
		p.ended.message = "The program was stopped, because the server is short of memory."
	case exit.Limit != "" || exit.Signal != int(syscall.SIGKILL):
		p.ended.message = outcome.Message
	}
}

func (p *process) current() *vmm.Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.running
}

// signal fails only for a process that is over, which shows soon enough.
func (p *process) signal(signal syscall.Signal) {
	_ = p.sandbox.whenAwake(p.ctx, func(grader.Lent) error { return p.current().Signal(p.ctx, signal) })
}

// kill returns when the process is over, and what it had printed has arrived.
func (p *process) kill() {
	p.signal(syscall.SIGKILL)
	defer time.AfterFunc(vmm.Scale(killGrace), p.abandon).Stop()
	<-p.over
}

// runProcess runs a job in a process of its own.
func (e *Execution) runProcess(job Job) (_ ending, after func(), _ error) {
	s := e.sandbox
	snippet, err := e.prepare(job)
	if snippet.Said != "" {
		e.output.print(Stderr, []byte(snippet.Said))
	}
	if err != nil {
		return ending{}, nil, err
	}
	if snippet.Args == nil {
		return ending{code: 1, message: "The program did not compile."}, nil, nil
	}
	p := s.newProcess(rand.Text())
	reported := p.listen(e)
	if err := s.whenAwake(e.ctx, func(lent grader.Lent) error {
		return p.start(lent, lent.Command(p.mark, job.Dir, snippet.Args, slices.Concat(snippet.Env, envList(job.Env))))
	}); err != nil {
		return ending{}, nil, err
	}
	running := p.current()
	_ = s.fleet.spawn(func() {
		_, _ = running.Write([]byte(job.Stdin)) // a program need not read its input
		_ = running.CloseInput()
	})
	return e.await(p, reported, snippet.Litter)
}

// await returns when a process of the execution's own has ended, or has reported its exit.
func (e *Execution) await(p *process, reported <-chan ending, litter []string) (_ ending, after func(), _ error) {
	after = func() {
		select {
		case <-p.over:
		case <-e.ctx.Done():
			p.kill()
		}
		if lent, err := e.sandbox.lent(); err == nil && len(litter) > 0 {
			_ = lent.Sandbox.Remove(e.sandbox.ctx, litter...) // at worst it takes some room
		}
	}
	select {
	case ended := <-reported:
		return ended, after, nil
	case <-p.over:
	case <-e.ctx.Done():
	}
	after()
	return p.ended, nil, p.err
}

func (e *Execution) prepare(job Job) (grader.Snippet, error) {
	if len(job.Args) > 0 {
		return grader.Snippet{Args: job.Args}, nil
	}
	s := e.sandbox
	if grader.NeedsCompiler(job.Language) {
		select {
		case s.compiler <- struct{}{}:
			defer func() { <-s.compiler }()
		case <-e.ctx.Done():
			return grader.Snippet{}, context.Cause(e.ctx)
		}
	}
	// A pause waits for the compiler, whose time limit knows nothing of pauses.
	var snippet grader.Snippet
	err := s.whenAwake(e.ctx, func(lent grader.Lent) (err error) {
		snippet, err = lent.Prepare(e.ctx, job.Language, job.Code, e.ID)
		return err
	})
	return snippet, err
}
