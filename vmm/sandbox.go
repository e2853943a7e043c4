package vmm

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"time"

	"sparkler/vmm/wire"
)

// callTimeout bounds a request that the agent answers without waiting for a program.
const callTimeout = time.Minute

// ErrWrongAgent means that the agent comes from another build of Sparkler.
var ErrWrongAgent = errors.New(`sparkler-agent is from another build; build both together with "make build"`)

// Sandbox is one isolated machine. Its methods are safe for concurrent use.
// Nothing that its agent sends is trusted: sizes are bounded, and waits end.
type Sandbox struct {
	machine Machine
	conn    *wire.Conn
	destroy func() error
	ports   ports
	// measuring keeps the machine from being destroyed while it is measured.
	measuring sync.RWMutex
	// parents has the names of the warm parents that the agent is known to have been sent.
	parents sync.Map
}

// Connect greets a machine's agent. It destroys the machine if that fails.
func Connect(ctx context.Context, m Machine) (*Sandbox, error) {
	s := &Sandbox{machine: m, conn: wire.NewConn(m.Conn, wire.Host), destroy: sync.OnceValue(m.Destroy)}
	hello := wire.Hello{Now: time.Now(), Entropy: make([]byte, 64)}
	_, _ = rand.Read(hello.Entropy)
	err := s.call(ctx, wire.Request{Hello: &hello}, func(stream *wire.Stream) error {
		reply, err := readReply(stream)
		if err == nil && reply.Build != Build() {
			return ErrWrongAgent
		}
		return err
	})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Done is closed when the sandbox has died or been closed.
func (s *Sandbox) Done() <-chan struct{} { return s.conn.Done() }

// Memory reports the host memory that the sandbox takes, in bytes, or 0 if the
// back end cannot tell.
func (s *Sandbox) Memory() int64 {
	s.measuring.RLock()
	defer s.measuring.RUnlock()
	if s.machine.Memory == nil || s.conn.Err() != nil {
		return 0
	}
	return s.machine.Memory()
}

// Close kills everything in the sandbox and returns when no trace of it is left.
func (s *Sandbox) Close() error {
	s.conn.Close()
	s.measuring.Lock()
	defer s.measuring.Unlock()
	return s.destroy()
}

// call sends a request and leaves the rest of its stream to talk.
func (s *Sandbox) call(ctx context.Context, request wire.Request, talk func(*wire.Stream) error) error {
	stream, err := s.open(ctx, request, talk)
	if err == nil {
		stream.Close()
	}
	return err
}

// open is call for a stream that outlives its opening exchange.
func (s *Sandbox) open(ctx context.Context, request wire.Request, talk func(*wire.Stream) error) (*wire.Stream, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, Scale(callTimeout), errSilent)
	defer cancel()
	stream, err := s.conn.Open()
	if err != nil {
		return nil, s.explain(ctx, err)
	}
	defer context.AfterFunc(ctx, stream.Close)()
	if err = wire.WriteJSON(stream, wire.TagRequest, request); err == nil {
		err = talk(stream)
	}
	if err != nil {
		stream.Close()
		return nil, s.explain(ctx, err)
	}
	return stream, nil
}

var errSilent = fmt.Errorf("%w: its agent does not answer", ErrGone)

// explain replaces the error of a broken stream with what broke it.
func (s *Sandbox) explain(ctx context.Context, err error) error {
	if errors.Is(err, ErrPaused) {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if cause := s.conn.Err(); cause != nil {
		return fmt.Errorf("%w: %w", ErrGone, cause)
	}
	return err
}

// refusal is the agent's reason for not doing what it was asked.
type refusal struct {
	message string
	missing bool
}

func (r refusal) Error() string        { return fmt.Sprintf("sandbox: %.500s", r.message) }
func (r refusal) Is(target error) bool { return r.missing && target == fs.ErrNotExist }

func readReply(stream *wire.Stream) (wire.Reply, error) {
	var reply wire.Reply
	if err := wire.ReadJSON(stream, wire.TagReply, &reply); err != nil {
		return reply, err
	}
	if reply.Error != "" {
		return reply, refusal{reply.Error, reply.Missing}
	}
	return reply, nil
}

func awaitReply(stream *wire.Stream) error {
	_, err := readReply(stream)
	return err
}
