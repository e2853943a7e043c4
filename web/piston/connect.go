package piston

import (
	"errors"
	"io"
	"slices"
	"sync"
	"syscall"
	"time"
	"unicode/utf8"

	"github.com/labstack/echo/v4"
	"golang.org/x/sys/unix"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/web/door"
)

// Piston's close codes.
const (
	secondInit = 4000
	noInit     = 4001
	notified   = 4002
	tooEarly   = 4003
	notStdin   = 4004
	badSignal  = 4005
	completed  = 4999
)

const (
	initTime = 5 * time.Second
	// idleTime is how long a program may wait for input.
	idleTime = 5 * time.Minute
	// maxUnread and maxPiece bound the input that a program has not taken yet.
	maxUnread = 256
	maxPiece  = 32 << 10
)

type message struct {
	Type string `json:"type"`
	job
	Stream string `json:"stream"`
	Data   string `json:"data"`
	Signal string `json:"signal"`
}

// conversation is one connection, which runs one job.
type conversation struct {
	server
	socket  *door.Socket
	owner   string
	input   chan []byte
	signals chan syscall.Signal
}

func (s server) connect(c echo.Context) error {
	socket, err := door.Upgrade(c)
	if err != nil {
		return err
	}
	talk := conversation{s, socket, door.Owner(c), make(chan []byte, maxUnread), make(chan syscall.Signal, 16)}
	silence := time.AfterFunc(vmm.Scale(initTime), func() { socket.CloseWith(noInit, "Initialization Timeout") })
	defer silence.Stop()
	var running sync.WaitGroup
	defer running.Wait()
	for begun := false; ; {
		var m message
		switch err := socket.Receive(&m); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			talk.fail(err)
		case m.Type == "init" && begun:
			socket.CloseWith(secondInit, "Already Initialized")
		case m.Type == "init":
			begun = true
			silence.Stop()
			talk.write(m.Stdin)
			running.Go(func() {
				if err := talk.run(m.job); err != nil {
					talk.fail(err)
				}
				socket.CloseWith(completed, "Job Completed")
			})
		case m.Type != "data" && m.Type != "signal":
		case !begun:
			socket.CloseWith(tooEarly, "Not yet initialized")
		case m.Type == "signal" && unix.SignalNum(m.Signal) == 0:
			socket.CloseWith(badSignal, "Invalid signal")
		case m.Type == "signal":
			select {
			case talk.signals <- unix.SignalNum(m.Signal):
			default: // Signals that are pending merge.
			}
		case m.Stream != "stdin":
			socket.CloseWith(notStdin, "Can only write to stdin")
		default:
			talk.write(m.Data)
		}
	}
}

func (t conversation) write(text string) {
	for piece := range slices.Chunk([]byte(text), maxPiece) {
		select {
		case t.input <- piece:
		default:
			t.fail(classroom.Errorf(classroom.TooLarge, "The program has left %d pieces of input unread, which is the limit.", maxUnread))
			return
		}
	}
}

func (t conversation) fail(err error) {
	t.socket.SendError(err)
	t.socket.CloseWith(notified, "Notified Error")
}

// send leaves a failure to the socket, which then ends and takes the program along.
func (t conversation) send(kind string, fields map[string]any) {
	fields["type"] = kind
	_ = t.socket.Send(fields)
}

func (t conversation) run(j job) error {
	r, staged, err := t.staged(j)
	if err != nil {
		return err
	}
	ctx := t.socket.Context()
	staged.Program.Limits.Idle = idleTime
	stages, err := t.grader.Stage(ctx, t.owner, staged)
	if err != nil {
		return err
	}
	defer stages.Close()
	t.send("runtime", map[string]any{"language": r.Language, "version": r.Version})
	if stages.Compiles() {
		end, err := t.stage("compile", func(stdout, stderr io.Writer) (grader.Ending, error) { return stages.Compile(ctx, stdout, stderr) })
		if err != nil || !end.OK() {
			return err
		}
	}
	_, err = t.stage("run", func(stdout, stderr io.Writer) (grader.Ending, error) {
		return stages.Converse(ctx, t.input, t.signals, stdout, stderr)
	})
	return err
}

func (t conversation) stage(name string, run func(stdout, stderr io.Writer) (grader.Ending, error)) (grader.Ending, error) {
	t.send("stage", map[string]any{"stage": name})
	stdout, stderr := &stream{talk: t, name: "stdout"}, &stream{talk: t, name: "stderr"}
	end, err := run(stdout, stderr)
	if err == nil {
		stdout.flush(len(stdout.held))
		stderr.flush(len(stderr.held))
		how := exitOf(end)
		t.send("exit", map[string]any{"stage": name, "code": how.Code, "signal": how.Signal})
	}
	return end, err
}

// stream sends output as it comes, but splits no character between messages.
type stream struct {
	talk conversation
	name string
	held []byte
}

func (s *stream) Write(p []byte) (int, error) {
	s.held = append(s.held, p...)
	whole := len(s.held)
	for at := whole - 1; at >= max(whole-utf8.UTFMax+1, 0); at-- {
		if utf8.RuneStart(s.held[at]) {
			if !utf8.FullRune(s.held[at:]) {
				whole = at
			}
			break
		}
	}
	s.flush(whole)
	return len(p), nil
}

func (s *stream) flush(n int) {
	if n > 0 {
		s.talk.send("data", map[string]any{"stream": s.name, "data": string(s.held[:n])})
		s.held = append(s.held[:0], s.held[n:]...)
	}
}
