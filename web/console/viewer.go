package console

import (
	"context"
	"strconv"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/live"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/web/door"
)

const (
	// maxUnwatched is how long a process goes on after its page has gone.
	maxUnwatched = 2 * time.Minute
	// maxNameBytes bounds the names that a page gives its project and its terminal.
	maxNameBytes = 300
)

// viewer is one connection to /ws/terminal. It answers for its terminal, also
// after the socket has ended, until another connection takes that over.
type viewer struct {
	handlers
	socket        *door.Socket
	who           account.Person
	byKey         bool
	courseID      int64
	project, name string

	terminal *terminal // nil before the first
	showing  sync.WaitGroup
	// replaced closes when another connection has the terminal.
	replaced chan struct{}
	replace  func()
}

func (h handlers) terminal(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	v := &viewer{
		handlers: h, who: door.Person(c), byKey: door.ByKey(c), courseID: courseID,
		project: c.QueryParam("project"), name: c.QueryParam("terminal"), replaced: make(chan struct{}),
	}
	v.replace = sync.OnceFunc(func() { close(v.replaced) })
	if max(len(v.project), len(v.name)) > maxNameBytes {
		return classroom.Errorf(classroom.Invalid, "The name of a project or a terminal may have %d bytes.", maxNameBytes)
	}
	if v.socket, err = door.Upgrade(c); err != nil {
		return err
	}
	defer v.linger()
	shown, _ := strconv.ParseInt(c.QueryParam("shown"), 10, 64)
	v.attach(shown)
	listen(v.socket, v.handle)
	return nil
}

// attach takes over the terminal of the viewer's name, whose output goes on after the offset shown.
func (v *viewer) attach(shown int64) {
	t, former := v.desks.adopt(v)
	if t == nil {
		_ = v.socket.Send(notice{"idle"})
		if at := v.desks.find(v.who.Workplace(), v.project); at != nil {
			v.listFiles(at)
		}
		return
	}
	former.replace()
	v.terminal = t
	t.output.acknowledge(shown)
	_ = v.socket.Send(map[string]any{"type": "attached", "mode": t.mode, "end": t.output.length()})
	v.showing.Go(func() { v.show(t, shown) })
}

func (v *viewer) handle(message request) error {
	if closed(v.replaced) {
		return classroom.Errorf(classroom.Conflict, "This terminal has moved to another tab.")
	}
	switch message.Type {
	case "start":
		return v.start(message)
	case "files":
		return v.put(message)
	case "input", "resize", "shown", "cancel":
	default:
		return unknownType(message.Type, "start, input, resize, shown, files and cancel")
	}
	// Keys that are pressed as a program ends arrive after it, and are no mistake.
	t := v.terminal
	if t == nil {
		return nil
	}
	if <-t.started; t.console == nil {
		return nil
	}
	switch message.Type {
	case "input":
		v.desks.takePen(v, t.desk)
		_, err := t.console.Write([]byte(message.Content))
		return err
	case "resize":
		t.console.Resize(vmm.Window{Rows: message.Rows, Cols: message.Cols})
	case "shown":
		t.output.acknowledge(message.End)
	case "cancel":
		t.cancel()
	}
	return nil
}

// start begins a process in place of any that is running.
func (v *viewer) start(message request) error {
	v.end()
	v.showing.Wait()
	if err := v.socket.AllowRun(); err != nil {
		return err
	}
	program, err := v.courses.Program(v.socket.Context(), v.who, v.courseID, message.Run)
	if err != nil {
		return err
	}
	share := func() *live.Console { return nil }
	// A key's runs may be for anybody, and those of a copy are not the caller's work.
	if message.Mode == grader.RunMode && message.Exercise != "" && !message.Copy && !v.byKey {
		exercise, err := v.courses.Exercise(v.socket.Context(), v.who, v.courseID, message.Exercise)
		if err != nil {
			return err
		}
		share = func() *live.Console { return v.live.Console(v.who, exercise) }
	}
	// In an exam the desk goes by another name, and a submission would miss what Run has compiled.
	program.Pictures, program.Author = message.Pictures, v.who.Owner()
	t, ctx := newTerminal(v.socket.Context(), message.Mode)
	if err := v.desks.seat(v, t); err != nil {
		t.cancel()
		return err
	}
	v.terminal = t
	_ = v.socket.Send(notice{"started"})
	window := vmm.Window{Rows: message.Rows, Cols: message.Cols}
	go t.play(ctx, grader.Terminal{Mode: t.mode, Program: program, Load: message.Load, Window: window}, share)
	v.showing.Go(func() { v.show(t, 0) })
	return nil
}

// show sends a terminal's output after an offset, the files that it changes, and how it ended.
func (v *viewer) show(t *terminal, after int64) {
	ctx, cancel := context.WithCancel(v.socket.Context())
	printed := make(chan struct{}, 1)
	var watching sync.WaitGroup
	defer watching.Wait()
	defer cancel()
	watching.Go(func() { v.watchFiles(ctx, t.desk, printed) })
	watching.Go(func() {
		select {
		case <-v.replaced:
			_ = v.socket.Send(notice{"moved"})
			v.socket.Close()
		case <-ctx.Done():
		}
	})
	leaveLine := v.tellPlace(ctx)
	for {
		text, end, err := t.output.next(ctx, after)
		leaveLine()
		if err != nil {
			return
		}
		if text == "" {
			break
		}
		if after = end; v.socket.Send(map[string]any{"type": "output", "content": text, "end": end}) != nil {
			return
		}
		select {
		case printed <- struct{}{}:
		default:
		}
	}
	v.tellFiles(ctx, t.desk)
	if <-t.done; ctx.Err() != nil || !v.desks.clear(v, t) {
		return
	}
	switch {
	case t.ending != nil:
		_ = v.socket.Send(t.ending)
	case t.failure != nil:
		v.socket.SendError(t.failure)
		fallthrough
	default:
		_ = v.socket.Send(map[string]any{"type": "cancelled", "failed": t.failure != nil})
	}
}

// end stops the viewer's process, unless that has become another's.
func (v *viewer) end() {
	if v.terminal != nil && v.desks.clear(v, v.terminal) {
		v.terminal.stop()
	}
}

// linger keeps the terminal for a page that is being reloaded, or has lost its connection.
func (v *viewer) linger() {
	v.socket.Close()
	v.showing.Wait()
	defer v.end()
	if v.terminal == nil || !v.desks.holds(v, v.terminal) {
		return
	}
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for left := v.desks.now(); v.desks.now().Sub(left) < maxUnwatched; {
		select {
		case <-ticker.C:
		case <-v.replaced:
			return
		case <-v.socket.Stopping():
			return
		}
	}
}
