package grader

import (
	"bytes"
	"context"
	"crypto/rand"
	"io"
	"slices"
	"sync"

	"sparkler/vmm"
)

// A REPL's helper takes a token as its last argument. It reads each entry from
// stdin as a line with the token and a JSON string, and skips other lines,
// which are input that nobody read. It marks its output with markLead, the
// token and one of the letters below. The token only keeps ordinary input and
// output from being mistaken for these: code can find it, and fool itself.
const (
	markLead      = "\x1e"
	markStarted   = 'S' // on stdout
	markSucceeded = 'Y' // on both streams
	markFailed    = 'N' // on both streams
)

// maxIdleOutput is how much of what is printed between entries is kept for the next.
const maxIdleOutput = 64 << 10

// interpreter is the process behind a REPL.
type interpreter struct {
	sandbox        *vmm.Sandbox
	process        *vmm.Process
	kill           context.CancelFunc
	token          string
	keyboard       *keyboard
	feeding        sync.WaitGroup
	stdout, stderr *markedStream
}

// maxInterpreters is how many REPLs of one session keep their variables. Each
// may use the whole memory limit.
const maxInterpreters = 3

// startInterpreter starts a helper that outlives ctx, in place of the session's oldest if need be.
func (g *Grader) startInterpreter(ctx context.Context, session string, sandbox *vmm.Sandbox, args []string, limits vmm.Limits) (*interpreter, error) {
	life, kill := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, kill)()
	in := &interpreter{sandbox: sandbox, kill: kill, token: rand.Text(), keyboard: newKeyboard()}
	in.stdout, in.stderr = newMarkedStream(in.token), newMarkedStream(in.token)
	var err error
	in.process, err = sandbox.Start(life, vmm.Command{
		Args: append(args, in.token), Limits: limits, Input: vmm.Typed, Stdout: in.stdout, Stderr: in.stderr,
	})
	if err != nil {
		kill()
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.interpreters[session] = append(g.interpreters[session], in)
	if live := g.interpreters[session]; len(live) > maxInterpreters {
		live[len(live)-maxInterpreters-1].kill()
	}
	in.feeding.Go(func() {
		in.keyboard.feed(in.process, nil)
		<-in.process.Done()
		g.mu.Lock()
		defer g.mu.Unlock()
		g.interpreters[session] = slices.DeleteFunc(g.interpreters[session], func(other *interpreter) bool { return other == in })
		if len(g.interpreters[session]) == 0 {
			delete(g.interpreters, session)
		}
	})
	return in, nil
}

// renew starts the limits afresh, and reports whether the interpreter still
// runs in sandbox.
func (in *interpreter) renew(ctx context.Context, sandbox *vmm.Sandbox) bool {
	select {
	case <-in.process.Done():
		return false
	default:
		return in.sandbox == sandbox && in.process.Renew(ctx) == nil
	}
}

func (in *interpreter) close() {
	in.kill()
	<-in.process.Done()
	in.feeding.Wait()
}

// markedStream takes the marks out of one stream of a helper.
type markedStream struct {
	lead  []byte
	marks chan byte

	mu      sync.Mutex
	partial []byte // may be the start of a mark
	out     io.Writer
	idle    []byte
}

func newMarkedStream(token string) *markedStream {
	const perEntry = 2
	return &markedStream{lead: []byte(markLead + token), marks: make(chan byte, perEntry)}
}

// attach sends output to out, beginning with what was printed while there was none.
func (s *markedStream) attach(out io.Writer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.out = out
	if out != nil {
		s.emit(s.idle)
		s.idle = nil
	}
}

func (s *markedStream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partial = append(s.partial, p...)
	for {
		text, rest, found := bytes.Cut(s.partial, s.lead)
		if !found || len(rest) == 0 {
			break
		}
		s.emit(text)
		select {
		case s.marks <- rest[0]:
		default:
		}
		s.partial = rest[1:]
	}
	sure := len(s.partial)
	if i := bytes.LastIndex(s.partial, []byte(markLead)); i >= 0 && bytes.HasPrefix(s.lead, s.partial[i:]) {
		sure = i
	}
	s.emit(s.partial[:sure])
	s.partial = bytes.Clone(s.partial[sure:])
	return len(p), nil
}

func (s *markedStream) emit(text []byte) {
	if s.out == nil {
		s.idle = append(s.idle, text[:min(len(text), maxIdleOutput-len(s.idle))]...)
	} else if len(text) > 0 {
		_, _ = s.out.Write(text)
	}
}
