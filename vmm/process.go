package vmm

import (
	"context"
	"errors"
	"io"
	"sync"
	"syscall"
	"time"

	"sparkler/vmm/wire"
)

// Command describes a process. It starts in WorkDir with PID, mount and IPC
// namespaces of its own, and its descendants end when it does.
type Command struct {
	// Args[0] is looked up on the sandbox's PATH.
	Args []string
	// Env adds to, or overrides, PATH, HOME, USER, LANG and TERM.
	Env    []string
	Limits Limits
	// Isolated gives the process an empty /tmp and /dev/shm, its own copy of
	// WorkDir and a read-only BuildDir, so that it leaves nothing for the next.
	Isolated bool
	// Exchange shows DataDir at /input too, and OutputSource, which must exist, at /output.
	Exchange bool
	// Last says that no command is likely to follow, so none is prepared ahead.
	Last  bool
	Input Input
	// Terminal runs the process on a terminal that echoes input and leaves
	// newlines as they are. All output then goes to Stdout.
	Terminal *Window
	// Returns has that terminal put a carriage return before each newline, for an emulator.
	Returns bool
	// Warm, if not empty, is one standby that does just what Args would when it is
	// given Message. It stands in if the sandbox has it and it accepts.
	Warm    Warmth
	Message []byte
	// Stdout, Stderr and Echo are written from one goroutine, in order. A slow
	// writer slows the process, and a failed write kills it. Nil discards.
	Stdout, Stderr io.Writer
	// Echo gets one Write for each line of Paced input as it is handed over,
	// and an empty one at the end of input.
	Echo io.Writer
	// Closed, if not nil, is called from that goroutine too, if the process closes its standard output and runs on.
	Closed func()
	// Collect names up to 256 files to fetch when the process has ended, which
	// is the only way to those of an Isolated one.
	Collect []*Collected
	// Lasting lets the process survive a Pause.
	Lasting bool
	attach  uint32
}

// Collected is a file that a process may leave in its WorkDir.
type Collected struct {
	// Name is relative, and no more than the first Max bytes are fetched.
	Name string
	Max  int64
	// Found and Data are set once the process has been waited for.
	Found bool
	Data  []byte
}

// Process is a started Command.
type Process struct {
	sandbox *Sandbox
	stream  *wire.Stream
	id      uint32
	command Command
	silence *time.Timer
	done    chan struct{}
	exit    Exit
	err     error

	mu      sync.Mutex
	output  int64         // bytes that the agent may still send
	hostCPU time.Duration // the machine's CPU time when the limits began
}

// Run starts a command, gives it input and waits for it. How the program fared
// is in the Exit; an error means that the sandbox failed or ctx ended.
func (s *Sandbox) Run(ctx context.Context, command Command, input []byte) (Exit, error) {
	p, err := s.Start(ctx, command)
	if err != nil {
		return Exit{}, err
	}
	_, _ = p.Write(input) // a program need not read its input
	_ = p.CloseInput()
	return p.Wait()
}

// Start returns once the process runs. Cancelling ctx kills it. For a program
// that the sandbox lacks, the error is fs.ErrNotExist.
func (s *Sandbox) Start(ctx context.Context, command Command) (*Process, error) {
	if len(command.Args) == 0 {
		return nil, errors.New("vmm: a command needs a program")
	}
	command.Limits = WithDefaults(command.Limits)
	command.Limits.CPU, command.Limits.Wall = Scale(command.Limits.CPU), Scale(command.Limits.Wall)
	command.Limits.Idle = Scale(command.Limits.Idle)
	var collect []wire.Read
	for _, file := range command.Collect {
		file.Found, file.Data = false, nil
		collect = append(collect, wire.Read{Path: file.Name, Max: file.Max})
	}
	if len(command.Message) > wire.MaxMessage {
		command.Warm, command.Message = "", nil
	}
	if err := s.needParent(ctx, command.Warm); err != nil {
		return nil, err
	}
	p := &Process{sandbox: s, command: command, done: make(chan struct{})}
	if err := p.beginLimits(); err != nil {
		return nil, err
	}
	var err error
	p.stream, err = s.open(ctx, p.request(wire.Request{Start: &wire.Start{
		Args: command.Args, Env: command.Env, Limits: command.Limits, Isolated: command.Isolated,
		Last: command.Last, Input: command.Input, Terminal: command.Terminal, HostClock: s.machine.CPU != nil, Collect: collect,
		Returns: command.Returns, Exchange: command.Exchange, Warm: command.Warm.name(), Message: command.Message,
	}}), p.awaitStart)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	p.silence = time.AfterFunc(p.patience(), func() { cancel(errSilent) })
	context.AfterFunc(ctx, p.stream.Close)
	go func() {
		if p.exit, p.err = p.follow(ctx); p.err != nil {
			p.err = s.explain(ctx, p.err)
		}
		p.silence.Stop()
		p.stream.Close()
		cancel(nil)
		close(p.done)
	}()
	return p, nil
}

// patience is how long the host waits for an agent that enforces no limit.
func (p *Process) patience() time.Duration {
	if p.command.Input == Typed {
		return 24 * time.Hour
	}
	return p.command.Limits.Patience() + Scale(callTimeout)
}

// Write sends input. It blocks while the process has much of it unread.
func (p *Process) Write(b []byte) (int, error) {
	if p.command.Input.IsPaced() {
		p.mu.Lock()
		p.output += int64(len(b)) // it comes back as the echo
		p.mu.Unlock()
	}
	return p.stream.Write(b)
}

// CloseInput ends the input. On a terminal it types Ctrl-D.
func (p *Process) CloseInput() error {
	if p.command.Terminal != nil {
		_, err := p.stream.Write([]byte{4})
		return err
	}
	p.stream.CloseWrite()
	return nil
}

// Signal signals the process's group, as a terminal does. It does nothing to a
// process that has ended.
func (p *Process) Signal(ctx context.Context, signal syscall.Signal) error {
	return p.control(ctx, wire.Control{Signal: int(signal)})
}

// Resize changes the size of the process's terminal.
func (p *Process) Resize(ctx context.Context, size Window) error {
	return p.control(ctx, wire.Control{Resize: &size})
}

// Renew starts the CPU, wall and output limits afresh, as a REPL needs for each entry.
func (p *Process) Renew(ctx context.Context) error {
	if err := p.beginLimits(); err != nil {
		return err
	}
	if p.silence.Stop() {
		p.silence.Reset(p.patience())
	}
	return p.control(ctx, wire.Control{Renew: true})
}

func (p *Process) control(ctx context.Context, control wire.Control) error {
	control.Process = p.id
	return p.sandbox.call(ctx, wire.Request{Control: &control}, awaitReply)
}

// Done is closed when Wait would not block.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait returns when the process has ended and all its output is written.
func (p *Process) Wait() (Exit, error) {
	<-p.done
	return p.exit, p.err
}
