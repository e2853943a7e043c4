package bench

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/classroom/account"
)

// student has an exercise page open, with its three sockets.
type student struct {
	id     int64
	script script
	editor editor

	mu      sync.Mutex
	console *websocket.Conn // the last one opened
	endings chan ending

	runs       []time.Duration
	failedRuns []error
}

// ending is the last message of a run.
type ending struct{ Type, Message string }

// arrive opens the page. Its sockets stay open, under background, until ctx ends.
func arrive(ctx context.Context, background *sync.WaitGroup, host string, courseID int64, session account.Session, keys script) (*student, error) {
	b, inCourse := newBrowser(host, session.Token), fmt.Sprint("?course=", courseID)
	s := &student{id: session.Person.ID, script: keys, endings: make(chan ending, 1)}
	s.editor = editor{browser: b, path: "/exercises/" + slug + "/draft" + inCourse}
	if err := s.editor.open(ctx); err != nil {
		return s, err
	}
	for path, use := range map[string]func(*websocket.Conn){
		"/ws/exercises/" + slug + "/live" + inCourse: func(socket *websocket.Conn) { follow(socket, nil, nil) },
		"/ws/execute" + inCourse:                     s.hearRuns,
	} {
		socket, err := b.dial(ctx, path)
		if err != nil {
			return s, err
		}
		background.Go(func() { b.keep(ctx, path, socket, use) })
	}
	return s, nil
}

func (s *student) hearRuns(socket *websocket.Conn) {
	s.mu.Lock()
	s.console = socket
	s.mu.Unlock()
	for {
		var message ending
		err := receive(socket, &message)
		if err != nil {
			message = ending{"error", "the connection was lost"}
		}
		if message.Type == "complete" || message.Type == "error" {
			select {
			case s.endings <- message:
			default:
			}
		}
		if err != nil {
			return
		}
	}
}

// run runs the whole lines that have been typed by now.
func (s *student) run(ctx context.Context, start time.Time) {
	began, starter := time.Now(), s.editor.opened.Files[0]
	code := starter.Content.String() + s.script.text(s.script.pressedBy(time.Since(start)))
	code = code[:strings.LastIndexByte(code, '\n')+1]
	select {
	case <-s.endings: // A connection that was lost between runs.
	default:
	}
	err := errors.New("there was no connection")
	s.mu.Lock()
	if s.console != nil {
		err = s.console.WriteJSON(map[string]any{
			"type": "execute", "language": "python", "exercise": slug,
			"files": []map[string]string{{"name": starter.Name, "content": code}},
		})
	}
	s.mu.Unlock()
	if err == nil {
		select {
		case <-ctx.Done():
			err = errors.New("it did not end")
		case end := <-s.endings:
			if end.Type == "error" {
				err = errors.New(end.Message)
			}
		}
	}
	if err != nil {
		s.failedRuns = append(s.failedRuns, err)
	} else {
		s.runs = append(s.runs, time.Since(began))
	}
}
