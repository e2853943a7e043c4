package console

import (
	"context"
	"io"
	"sync"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/live"
	"sparkler/grader"
	"sparkler/web/door"
)

// maxEarlyInput bounds the bytes typed while a run waits for its sandbox.
const maxEarlyInput = 1 << 20

// executor is one connection to /ws/execute. It runs one program at a time.
type executor struct {
	handlers
	socket   *door.Socket
	who      account.Person
	byKey    bool
	courseID int64
	session  string
	last     *run // nil before the first
}

// run is one program, from the request until its last message.
type run struct {
	cancel context.CancelFunc
	// over closes before the last message, so that a client that has read it can
	// start the next run. done closes after it.
	over, done chan struct{}

	mu      sync.Mutex
	console *grader.Console // nil until there is a sandbox
	early   []request
	bytes   int
}

func (h handlers) execute(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	socket, err := door.Upgrade(c)
	if err != nil {
		return err
	}
	session, end := h.session(c)
	defer end()
	e := &executor{handlers: h, socket: socket, who: door.Person(c), byKey: door.ByKey(c), courseID: courseID, session: session}
	defer e.stop()
	listen(socket, e.handle)
	return nil
}

func (e *executor) handle(message request) error {
	running := e.last != nil && !closed(e.last.over)
	switch message.Type {
	case "execute":
		if running {
			return classroom.Errorf(classroom.Conflict, "A program is still running. Cancel it first.")
		}
		return e.start(message)
	case "cancel":
		e.stop()
		return e.socket.Send(notice{"cancelled"})
	case "input", "eof", "interrupt":
		if running {
			return e.last.press(message)
		}
		if message.Type == "input" {
			return classroom.Errorf(classroom.Conflict, "No program is running to take the input.")
		}
		return nil
	}
	return unknownType(message.Type, "execute, input, eof, interrupt and cancel")
}

// stop ends the last run, and waits until it has nothing more to say.
func (e *executor) stop() {
	if e.last != nil {
		e.last.cancel()
		<-e.last.done
	}
}

func (e *executor) start(message request) error {
	if e.last != nil {
		<-e.last.done
	}
	if err := e.socket.AllowRun(); err != nil {
		return err
	}
	program, err := e.courses.Program(e.socket.Context(), e.who, e.courseID, message.Run)
	if err != nil {
		return err
	}
	shared, err := e.share(message)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(e.socket.Context())
	r := &run{cancel: cancel, over: make(chan struct{}), done: make(chan struct{})}
	e.last = r
	go func() {
		defer close(r.done)
		defer cancel()
		outcome, err := e.play(ctx, r, program, shared)
		close(r.over)
		if shared != nil && err == nil && ctx.Err() == nil {
			defer shared.End(ctx, &outcome)
		} else if shared != nil {
			defer shared.End(ctx, nil)
		}
		switch {
		case ctx.Err() != nil: // Whoever cancelled gives the answer.
		case err != nil:
			e.socket.SendError(err)
		default:
			_ = e.socket.Send(struct {
				notice
				grader.Outcome
			}{notice{"complete"}, outcome})
		}
	}()
	return nil
}

// share returns where the run of an exercise is shown to a live class and kept
// on record. A key's runs, which may be for anybody, have no such place.
func (e *executor) share(message request) (*live.Console, error) {
	if message.Exercise == "" || message.Copy || e.byKey {
		return nil, nil
	}
	exercise, err := e.courses.Exercise(e.socket.Context(), e.who, e.courseID, message.Exercise)
	if err != nil {
		return nil, err
	}
	return e.live.Console(e.who, exercise), nil
}

func (e *executor) play(ctx context.Context, r *run, program grader.Program, shared *live.Console) (grader.Outcome, error) {
	out := newOutput(e.socket.Send)
	defer out.close()
	var screen io.Writer = out.stream("")
	if shared != nil {
		screen = io.MultiWriter(screen, shared)
	}
	console, err := e.grader.StartConsole(ctx, e.who.Owner(), e.session, program, screen)
	if err != nil {
		return grader.Outcome{}, err
	}
	if err := r.attach(console); err != nil {
		e.socket.SendError(err)
	}
	return console.Wait()
}

// press passes on something typed, or keeps it until the program has a sandbox.
func (r *run) press(message request) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.console != nil {
		return r.deliver(message)
	}
	size := len(message.Type) + len(message.Content)
	if r.bytes+size > maxEarlyInput {
		return classroom.Errorf(classroom.TooLarge, "More than %d KB of input is waiting for the program to start.", maxEarlyInput>>10)
	}
	r.early, r.bytes = append(r.early, request{Type: message.Type, Content: message.Content}), r.bytes+size
	return nil
}

func (r *run) attach(console *grader.Console) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	early := r.early
	r.console, r.early = console, nil
	for _, message := range early {
		if err := r.deliver(message); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) deliver(message request) (err error) {
	switch message.Type {
	case "eof":
		r.console.CloseInput()
	case "interrupt":
		r.console.Interrupt()
	default:
		_, err = r.console.Write([]byte(message.Content))
	}
	return err
}
