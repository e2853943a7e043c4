package guest

import (
	"errors"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// process is a running program with its descendants.
type process struct {
	start   *wire.Start
	stream  *wire.Stream
	slot    *slot
	streams *streams
	ended   chan struct{} // closed when the program has been reaped

	sending sync.Mutex // orders the events

	mu      sync.Mutex
	pid     int // 0 once reaped
	exit    wire.Exit
	printed int64
	meter   meter
}

func (a *agent) start(stream *wire.Stream, start *wire.Start) error {
	l := start.Limits
	if len(start.Args) == 0 || min(int64(l.CPU), int64(l.Wall), l.Memory, l.Disk, l.Output, int64(l.Processes)) <= 0 {
		return errors.New("a process needs a program and every limit")
	}
	if start.Input.IsPaced() && start.Terminal != nil {
		return errors.New("paced input needs pipes, not a terminal")
	}
	if a.startWarm(stream, start) {
		return nil
	}
	s := a.takeSlot(start.Last)
	defer s.leave()
	p := &process{start: start, stream: stream, slot: s, ended: make(chan struct{}), exit: wire.Exit{Handicapped: a.missesParent(start)}}
	err := s.do(func() (err error) {
		if err := s.furnish(start, a.folders[wire.WorkDir]); err != nil {
			return err
		}
		if p.streams, err = openStreams(start.Terminal != nil); err != nil {
			return err
		}
		if err := p.streams.adjust(start); err != nil {
			return err
		}
		p.meter.began = time.Now()
		p.pid, err = s.startProgram(launch{
			args: start.Args, env: start.Env, stack: l.Stack, terminal: start.Terminal != nil,
			files: p.streams.child[:], rlimits: s.floodLimits(l),
		})
		return err
	})
	if p.streams != nil {
		defer p.streams.close()
	}
	if err == nil {
		closeFiles(p.streams.child[:]...)
		a.attend(p)
	}
	return err
}

// attend tells the host that p runs, and returns when it is over. It keeps off the
// slot's thread, where every wait would take two switches of thread.
func (a *agent) attend(p *process) {
	defer a.register(p)()
	_ = reply(p.stream, wire.Reply{}) // a closed stream kills the process
	p.supervise()
}

func (a *agent) register(p *process) (unregister func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	id := p.stream.ID()
	a.processes[id] = p
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		if a.processes[id] == p {
			delete(a.processes, id)
		}
	}
}

// supervise returns when the process is gone and the host has been told how it ended.
func (p *process) supervise() {
	var outputs, helpers sync.WaitGroup
	outputs.Go(func() {
		p.pump(p.streams.stdout, wire.EventStdout)
		p.tellIfClosed()
	})
	if p.streams.stderr != nil {
		outputs.Go(func() { p.pump(p.streams.stderr, wire.EventStderr) })
	}
	helpers.Go(p.feed)
	helpers.Go(p.watch)

	awaitExit(p.pid)
	status, usage, err := reap(p.pid)
	p.mu.Lock()
	p.pid = 0
	p.exit.Wall = time.Since(p.meter.began)
	p.mu.Unlock()
	close(p.ended)
	p.slot.endInit()
	outputs.Wait()

	if exit, settleErr := p.settle(status, usage); err == nil && settleErr == nil {
		if len(p.start.Collect) > 0 {
			_ = p.slot.do(p.collect) // a file that cannot be read counts as missing
		}
		p.sending.Lock()
		_ = wire.WriteJSON(p.stream, wire.EventExit, exit)
		p.sending.Unlock()
	}
	p.stream.Close()
	_ = p.streams.stdin.Close()
	helpers.Wait()
}

// stop kills the process. The first limit given is the one reported.
func (p *process) stop(limit wire.Limit) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.exit.Limit == "" {
		p.exit.Limit = limit
	}
	if p.pid > 0 {
		_ = unix.Kill(p.slot.init, unix.SIGKILL)
	}
}

func (a *agent) control(c *wire.Control) error {
	a.mu.Lock()
	p := a.processes[c.Process]
	a.mu.Unlock()
	if p == nil {
		return nil
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.pid == 0:
		return nil
	case c.Resize != nil:
		return p.streams.resize(*c.Resize)
	case c.Renew:
		p.printed = 0
		return p.renew()
	}
	if err := unix.Kill(-p.pid, unix.Signal(c.Signal)); !errors.Is(err, unix.ESRCH) {
		return err
	}
	return nil
}
