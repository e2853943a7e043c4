package vmm

import (
	"context"
	"errors"
	"time"

	"sparkler/vmm/wire"
)

// detachTime is how long a pause waits for the output of lasting processes to be read.
const detachTime = 10 * time.Second

var (
	// ErrCannotPause means that the back end takes no snapshots.
	ErrCannotPause = errors.New("only a microVM can be kept as a snapshot")
	// ErrNoRoom means that the disk for paused sandboxes is used up.
	ErrNoRoom = errors.New("there is no room for another paused sandbox")
	// ErrNoSnapshot means that a handle is unknown, used or too old, or that Sparkler or the host was upgraded since.
	ErrNoSnapshot = errors.New("the paused sandbox is gone")
	// ErrPaused is what Wait returns for a lasting process whose sandbox was paused.
	ErrPaused = errors.New("the sandbox was paused")
)

// Resumer is a Backend whose sandboxes can be paused.
type Resumer interface {
	// Resume starts a paused sandbox again, and uses its handle up.
	Resume(ctx context.Context, handle string) (*Sandbox, error)
	// Forget deletes a paused sandbox. One that is gone is no error.
	Forget(ctx context.Context, handle string) error
}

// CanPause reports whether Pause can work.
func (s *Sandbox) CanPause() bool { return s.machine.Pause != nil }

// Pause keeps the sandbox on disk, with its files and its lasting processes, and
// stops it. Other processes and listeners end. It must still be closed. After
// ErrCannotPause or ErrNoRoom it runs on untouched.
func (s *Sandbox) Pause(ctx context.Context) (handle string, err error) {
	if !s.CanPause() {
		return "", ErrCannotPause
	}
	if err := errors.Join(ctx.Err(), s.conn.Err()); err != nil {
		return "", s.explain(ctx, err)
	}
	// A pause that was given up half-way would lose the sandbox.
	ctx = context.WithoutCancel(ctx)
	return s.machine.Pause(ctx, func() {
		_ = s.detach(ctx) // a reader that is stuck loses output, and no more
		s.conn.Close()
	})
}

func (s *Sandbox) detach(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, Scale(detachTime))
	defer cancel()
	return s.call(ctx, wire.Request{Detach: true}, awaitReply)
}

// Attach takes up a lasting process of a resumed sandbox where its output left
// off. command is the one that started it, with new writers. For a process that
// ended before the pause, the error is fs.ErrNotExist.
func (s *Sandbox) Attach(ctx context.Context, id uint32, command Command) (*Process, error) {
	if id == 0 {
		return nil, refusal{"there is no process 0", true}
	}
	command.attach = id
	return s.Start(ctx, command)
}

// ID names a lasting process to Attach.
func (p *Process) ID() uint32 { return p.id }

// request adapts the request that starts a process to one that lasts or is attached.
func (p *Process) request(r wire.Request) wire.Request {
	if p.command.attach != 0 {
		return wire.Request{Attach: p.command.attach}
	}
	r.Lasting = p.command.Lasting && p.sandbox.CanPause()
	return r
}

func (p *Process) awaitStart(stream *wire.Stream) error {
	reply, err := readReply(stream)
	if p.id = reply.Process; p.id == 0 {
		p.id = stream.ID()
	}
	return err
}
