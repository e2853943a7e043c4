// Package console serves the WebSockets on which code runs while somebody
// watches and types: /ws/terminal for the pages, /ws/execute and /ws/repl for
// programs. Running is left to package grader, and docs/api.md lists the messages.
package console

import (
	"crypto/rand"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/live"
	"sparkler/grader"
	"sparkler/vmm/pool"
	"sparkler/web/door"
)

type handlers struct {
	courses *course.Catalog
	grader  *grader.Grader
	live    *live.Hub
	pool    *pool.Pool
	desks   *desks
}

// Routes returns the routes of the WebSockets.
func Routes(courses *course.Catalog, g *grader.Grader, hub *live.Hub, p *pool.Pool, now func() time.Time) []door.Route {
	h := handlers{courses, g, hub, p, &desks{grader: g, now: now, all: map[string]map[string]*desk{}}}
	return []door.Route{
		{Method: http.MethodGet, Path: "/ws/execute", Access: door.SignedIn, Handler: h.execute, MaxBody: door.ProgramBody, Keys: door.RunKeys},
		{Method: http.MethodGet, Path: "/ws/repl", Access: door.SignedIn, Handler: h.repl, MaxBody: door.ProgramBody, Keys: door.RunKeys},
		{Method: http.MethodGet, Path: "/ws/terminal", Access: door.SignedIn, Handler: h.terminal, MaxBody: door.ProgramBody, InExam: door.Seated},
		{Method: http.MethodGet, Path: "/terminal/file", Access: door.SignedIn, Handler: h.download, RunsCode: true, InExam: door.Seated},
	}
}

// request is any message from a client.
type request struct {
	Type string `json:"type"`
	course.Run
	Content string `json:"content"`
	Stream  bool   `json:"stream"`
	// Copy says that the code is somebody else's, so that the run is not the caller's work.
	Copy bool `json:"copy"`

	// These are for /ws/terminal alone.
	Mode     grader.Mode `json:"mode"`
	Pictures bool        `json:"pictures"`
	Load     string      `json:"load"`
	Restore  []string    `json:"restore"`
	Rows     uint16      `json:"rows"`
	Cols     uint16      `json:"cols"`
	End      int64       `json:"end"`
}

// notice is a message that has only its type.
type notice struct {
	Type string `json:"type"`
}

// session names the caller's sandbox, and returns what to do when the
// connection ends. A person's tabs share one, which outlives them. A key may
// stand for many unrelated users, so each of its connections has its own.
func (h handlers) session(c echo.Context) (name string, end func()) {
	name = "editor/" + door.Person(c).Workplace()
	if !door.ByKey(c) {
		return name, func() {}
	}
	name += "/" + rand.Text()
	return name, func() { h.grader.EndSession(name) }
}

// listen passes each message to handle until the socket ends, and tells the client of every refusal.
func listen(socket *door.Socket, handle func(request) error) {
	for {
		var message request
		err := socket.Receive(&message)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			err = handle(message)
		}
		if err != nil {
			socket.SendError(err)
		}
	}
}

func unknownType(got, known string) error {
	return classroom.Errorf(classroom.Invalid, "Unknown message type %.40q. The types are %s.", got, known)
}

func closed(done <-chan struct{}) bool {
	select {
	case <-done:
		return true
	default:
		return false
	}
}
