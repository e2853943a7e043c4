package console

import (
	"cmp"
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/grader"
	"sparkler/web/door"
)

// maxSteps bounds the entries and resets that may wait behind the running one.
const maxSteps = 64

// prompt is one connection to /ws/repl. Entries and resets are answered in the
// order of their arrival, while input and interrupts reach the running entry.
type prompt struct {
	socket   *door.Socket
	repl     *grader.REPL
	check    func(course.Source) error
	language string

	steps chan func()
	// unanswered counts the entries that are waiting or running.
	unanswered atomic.Int32
	// untilReset is the context of the entries since the last reset.
	untilReset context.Context
	cancel     context.CancelFunc
}

func (h handlers) repl(c echo.Context) error {
	socket, err := door.Upgrade(c)
	if err != nil {
		return err
	}
	ctx, who := socket.Context(), door.Person(c)
	language := cmp.Or(c.QueryParam("language"), course.DefaultLanguage)
	session, end := h.session(c)
	defer end()
	repl, refusal := h.grader.StartREPL(ctx, who.Owner(), session, language)
	if refusal != nil {
		// A browser cannot read why a handshake was refused, so it is told here.
		socket.SendError(refusal)
		listen(socket, func(request) error { return refusal })
		return nil
	}
	defer repl.Close()

	p := &prompt{socket: socket, repl: repl, language: language, steps: make(chan func(), maxSteps)}
	p.untilReset, p.cancel = context.WithCancel(ctx)
	p.check = func(source course.Source) error {
		_, err := h.courses.Program(ctx, who, 0, course.Run{Source: source, Language: language})
		return err
	}
	var worker sync.WaitGroup
	defer worker.Wait()
	defer close(p.steps)
	worker.Go(func() {
		for step := range p.steps {
			step()
		}
	})
	_ = socket.Send(map[string]string{"type": "ready", "language": language})
	listen(socket, p.handle)
	return nil
}

func (p *prompt) handle(message request) error {
	switch message.Type {
	case "execute":
		return p.enter(message)
	case "reset":
		return p.reset()
	case "input":
		p.awaitEntry()
		_, err := p.repl.Write([]byte(message.Content))
		return err
	case "interrupt":
		p.awaitEntry()
		p.repl.Interrupt()
		return nil
	}
	return unknownType(message.Type, "execute, input, interrupt and reset")
}

var errTooManySteps = classroom.Errorf(classroom.Throttled, "%d entries are already waiting. Wait for their results.", maxSteps-1)

func (p *prompt) enter(message request) error {
	if message.Code == nil {
		return classroom.Errorf(classroom.Invalid, `There is nothing to execute: send "code".`)
	}
	if message.Language != "" && message.Language != p.language {
		return classroom.Errorf(classroom.Invalid, "This REPL runs %s, not %.40q. Name the language in the address: /ws/repl?language=javascript.", p.language, message.Language)
	}
	if err := p.check(course.Source{Code: message.Code}); err != nil {
		return err
	}
	// The last place is kept for the reset that ends the wait.
	if len(p.steps) >= maxSteps-1 {
		return errTooManySteps
	}
	ctx, code, stream := p.untilReset, *message.Code, message.Stream
	p.unanswered.Add(1)
	p.steps <- func() {
		entry, err := p.execute(ctx, code, stream)
		p.unanswered.Add(-1)
		if err != nil && ctx.Err() != nil {
			entry, err = grader.Entry{Stderr: "The code was stopped by a reset.\n", VariablesLost: true}, nil
		}
		if err != nil {
			p.socket.SendError(err)
			return
		}
		_ = p.socket.Send(struct {
			notice
			grader.Entry
		}{notice{"result"}, entry})
	}
	return nil
}

func (p *prompt) execute(ctx context.Context, code string, stream bool) (grader.Entry, error) {
	if err := ctx.Err(); err != nil {
		return grader.Entry{}, err
	}
	var stdout, stderr io.Writer
	if stream {
		out := newOutput(p.socket.Send)
		defer out.close()
		stdout, stderr = out.stream("stdout"), out.stream("stderr")
	}
	return p.repl.Execute(ctx, code, stdout, stderr)
}

func (p *prompt) reset() error {
	if len(p.steps) == maxSteps {
		return errTooManySteps
	}
	// A reset starts a new interpreter, which costs as much as a run.
	if err := p.socket.AllowRun(); err != nil {
		return err
	}
	p.cancel()
	p.untilReset, p.cancel = context.WithCancel(p.socket.Context())
	p.steps <- func() {
		p.repl.Reset()
		_ = p.socket.Send(notice{"reset_complete"})
	}
	return nil
}

// awaitEntry covers the moment between accepting an entry and its reaching the
// REPL, in which what a quick client sends next would find nothing running.
func (p *prompt) awaitEntry() {
	for p.unanswered.Load() > 0 && p.socket.Context().Err() == nil {
		if _, err := p.repl.Write(nil); err == nil {
			return
		}
		time.Sleep(time.Millisecond)
	}
}
