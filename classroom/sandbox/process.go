package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"sync"
	"syscall"
	"time"

	"sparkler/grader"
	"sparkler/vmm"
)

const (
	// killGrace is how long a killed process's last output is waited for.
	killGrace = 5 * time.Second
	// fitsWindow is input that can be sent whether or not it is read.
	fitsWindow = 64 << 10
)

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

	// id finds it again after a snapshot.
	id        uint32
	attaching sync.Mutex
	running   *vmm.Process
	machine   *vmm.Sandbox

	mu sync.Mutex
	// latest stays when the listener has had its exit.
	listener, latest *Execution
	// reported gets the listener's exit once both streams have carried it.
	reported chan ending
	heard    [2]bool
	// began gets a value once the listener's cell can be interrupted.
	began chan struct{}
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
	p.listener, p.latest, p.reported, p.heard = e, e, make(chan ending, 1), [2]bool{}
	p.began = make(chan struct{}, 1)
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
	if r.Began && p.listener != nil && len(p.began) == 0 {
		p.began <- struct{}{}
	}
	if r.Exit == nil || p.listener == nil {
		return
	}
	if p.heard[stream] = true; p.heard == [2]bool{true, true} {
		p.endListening(ending{code: *r.Exit, raised: r.Raised[:min(len(r.Raised), maxJobName)]})
	}
}

// endListening is called with mu held, or before the process is watched.
func (p *process) endListening(ended ending) {
	p.listener = nil
	p.reported <- ended
}

// serving returns the execution that the process runs. A kernel has none between cells.
func (p *process) serving(isKernel bool) *Execution {
	p.mu.Lock()
	defer p.mu.Unlock()
	if isKernel {
		return p.listener
	}
	return p.latest
}

// start is called from whenAwake.
func (p *process) start(lent grader.Lent, command vmm.Command) (err error) {
	command.Stdout, command.Stderr, command.Lasting = p.streams[0], p.streams[1], true
	if p.running, err = lent.Sandbox.Start(p.ctx, command); err == nil {
		p.id, p.machine = p.running.ID(), lent.Sandbox
		err = p.watch()
	}
	if err != nil {
		p.abandon()
	}
	return err
}

// in returns the process on the sandbox's present machine, which is a new one after a snapshot.
func (p *process) in(lent grader.Lent) (*vmm.Process, error) {
	p.attaching.Lock()
	defer p.attaching.Unlock()
	if p.machine == lent.Sandbox {
		return p.running, nil
	}
	if p.running != nil {
		<-p.running.Done() // its output comes first
	}
	running, err := lent.Sandbox.Attach(p.ctx, p.id, vmm.Command{Args: []string{"attached"}, Limits: lent.Limits, Stdout: p.streams[0], Stderr: p.streams[1]})
	if err == nil {
		p.running, p.machine = running, lent.Sandbox
	}
	return running, err
}

// watch has the process followed until it is over.
func (p *process) watch() error {
	s, first := p.sandbox, p.running
	s.mu.Lock()
	s.processes[p] = struct{}{}
	limits := s.limits()
	s.mu.Unlock()
	return s.fleet.spawn(func() {
		exit, err := p.wait(first)
		s.mu.Lock()
		delete(s.processes, p)
		s.mu.Unlock()
		p.conclude(exit, err, limits)
	})
}

// wait goes on through any snapshots. running is nil for a process that is in one.
func (p *process) wait(running *vmm.Process) (exit vmm.Exit, err error) {
	for {
		if running != nil {
			if exit, err = running.Wait(); !errors.Is(err, vmm.ErrPaused) && !errors.Is(err, vmm.ErrGone) {
				return exit, err
			}
		}
		var next *vmm.Process
		if lost := p.sandbox.whenAwake(p.ctx, func(lent grader.Lent) (err error) {
			next, err = p.in(lent)
			return err
		}); lost != nil || next == running {
			return exit, cmp.Or(err, lost)
		}
		running = next
	}
}

func (p *process) conclude(exit vmm.Exit, err error, limits vmm.Limits) {
	defer close(p.over)
	defer p.abandon()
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

// feed does not wait for the program, which need not read its input. It is called from whenAwake.
func (p *process) feed(lent grader.Lent, input []byte, last bool) error {
	running, err := p.in(lent)
	if err != nil {
		return err
	}
	write := func() {
		if _, _ = running.Write(input); last {
			_ = running.CloseInput()
		}
	}
	if len(input) > fitsWindow || !last {
		return p.sandbox.fleet.spawn(write)
	}
	write() // so that no pause can come between
	return nil
}

// signal fails only for a process that is over, which shows soon enough.
func (p *process) signal(signal syscall.Signal) {
	_ = p.sandbox.whenAwake(p.ctx, func(lent grader.Lent) error {
		running, err := p.in(lent)
		if err != nil {
			return err
		}
		return running.Signal(p.ctx, signal)
	})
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
		if err := p.start(lent, lent.Command(p.mark, job.Dir, snippet.Args, slices.Concat(snippet.Env, envList(job.Env)))); err != nil {
			return err
		}
		return p.feed(lent, []byte(job.Stdin), true)
	}); err != nil {
		return ending{}, nil, err
	}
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
