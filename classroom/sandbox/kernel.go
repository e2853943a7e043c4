package sandbox

import (
	"context"
	"crypto/rand"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"sparkler/grader"
	"sparkler/vmm"
)

// interruptGrace is how long an interrupted cell has to end before its kernel is killed.
const interruptGrace = 2 * time.Second

// kernel is a Python process that keeps its variables from one job to the next. It starts on first use, and again after it has died.
type kernel struct {
	// turn holds a value while a job has the kernel.
	turn    chan struct{}
	process atomic.Pointer[process]
}

func newKernel() *kernel { return &kernel{turn: make(chan struct{}, 1)} }

func (k *kernel) alive() *process {
	if p := k.process.Load(); p != nil && !isClosed(p.over) {
		return p
	}
	return nil
}

// Kernel reports whether the sandbox's kernel has been started, and whether a job has it.
func (s *Sandbox) Kernel() (started, busy bool) {
	return s.kernel.alive() != nil, len(s.kernel.turn) > 0
}

func (k *kernel) run(e *Execution, job Job) (ending, error) {
	select {
	case k.turn <- struct{}{}:
		defer func() { <-k.turn }()
	case <-e.ctx.Done():
		return ending{message: "It never began, because the kernel was busy with other code."}, nil
	}
	var p *process
	var reported <-chan ending
	err := e.sandbox.whenAwake(e.ctx, func(lent grader.Lent) (err error) {
		if p, reported, err = k.ready(e, lent); err == nil {
			err = p.feed(lent, grader.Cell{Code: job.Code, Dir: job.Dir, Env: job.Env, Mark: p.mark}.Request(), false)
		}
		return err
	})
	if err != nil {
		return ending{}, err
	}
	return k.await(e, p, reported)
}

// ready returns a process that e listens to.
func (k *kernel) ready(e *Execution, lent grader.Lent) (*process, <-chan ending, error) {
	if p := k.alive(); p != nil {
		p.renew(e.ctx, lent)
		return p, p.listen(e), nil
	}
	command, err := lent.Kernel(e.ctx)
	if err != nil {
		return nil, nil, err
	}
	p := e.sandbox.newProcess(rand.Text())
	reported := p.listen(e)
	if err := p.start(lent, command); err != nil {
		return nil, nil, err
	}
	k.process.Store(p)
	return p, reported, nil
}

// renew gives the next cell the limit on output afresh, if enough of it is used to be worth a request.
func (p *process) renew(ctx context.Context, lent grader.Lent) {
	p.mu.Lock()
	worth := p.printed > vmm.MB
	if worth {
		p.printed = 0
	}
	p.mu.Unlock()
	if running, err := p.in(lent); err == nil && worth {
		_ = running.Renew(ctx) // a process that is over shows that itself
	}
}

func (k *kernel) await(e *Execution, p *process, reported <-chan ending) (ending, error) {
	var interruptible <-chan struct{}
	var overdue <-chan time.Time
	stop := e.ctx.Done()
	for {
		select {
		case ended := <-reported:
			return ended, nil
		case <-stop:
			stop, interruptible, overdue = nil, p.began, time.After(vmm.Scale(interruptGrace))
		case <-interruptible:
			p.signal(syscall.SIGINT)
			interruptible, overdue = nil, time.After(vmm.Scale(interruptGrace))
		case <-overdue:
			p.kill()
		case <-p.over:
			if len(reported) > 0 {
				return <-reported, nil
			}
			ended := p.ended
			ended.message = strings.TrimSpace(ended.message + " The kernel ended, so its variables are gone.")
			return ended, p.err
		}
	}
}
