// Package live serves the two WebSockets of a live class: a wall's, and an
// exercise page's. What they carry is left to package classroom/live, and
// docs/live.md lists the messages.
package live

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/live"
	"sparkler/web/door"
)

// Routes returns the routes of the WebSockets.
func Routes(hub *live.Hub) []door.Route {
	wall := func(c echo.Context) (*live.View, error) {
		id, err := door.PathID(c, "id")
		if err != nil {
			return nil, err
		}
		return hub.Wall(c.Request().Context(), door.Person(c), id)
	}
	desk := func(c echo.Context) (*live.View, error) {
		courseID, err := door.CourseID(c)
		if err != nil {
			return nil, err
		}
		return hub.Desk(c.Request().Context(), door.Person(c), courseID, c.Param("id"))
	}
	return []door.Route{
		{Method: http.MethodGet, Path: "/ws/live/:id", Access: door.SignedIn, Handler: serve(wall)},
		{Method: http.MethodGet, Path: "/ws/exercises/:id/live", Access: door.SignedIn, Handler: serve(desk)},
	}
}

func serve(open func(echo.Context) (*live.View, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		view, err := open(c)
		if err != nil {
			return err
		}
		defer view.Close()
		socket, err := door.Upgrade(c)
		if err != nil {
			return err
		}
		listening := make(chan struct{})
		go func() {
			defer close(listening)
			listen(socket, view)
		}()
		socket.SendError(view.Run(socket.Context(), func(update live.Update) error {
			return socket.Send(struct {
				Type string `json:"type"`
				live.Update
			}{"state", update})
		}))
		socket.Close()
		<-listening
		return nil
	}
}

// answer ends a request that has an id.
type answer struct {
	Type    string         `json:"type"`
	ID      int64          `json:"id"`
	Result  any            `json:"result,omitempty"`
	Message string         `json:"message,omitempty"`
	Code    classroom.Code `json:"code,omitempty"`
}

// listen carries out the page's requests, one at a time, until the socket ends.
func listen(socket *door.Socket, view *live.View) {
	for {
		var text json.RawMessage
		var head struct {
			Type string
			ID   int64
		}
		err := socket.Receive(&text)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil && json.Unmarshal(text, &head) != nil {
			err = classroom.Errorf(classroom.Invalid, `A message is an object with a "type" that is a string, and perhaps an "id" that is a whole number.`)
		}
		if err != nil {
			socket.SendError(err)
			continue
		}
		result, err := view.Do(socket.Context(), head.Type, text)
		if err != nil {
			_, shown := door.Explain(err)
			if shown.Code == classroom.Internal {
				socket.SendError(err) // That logs it.
			}
			_ = socket.Send(answer{Type: "error", ID: head.ID, Message: shown.Message, Code: shown.Code})
		} else if head.ID != 0 {
			_ = socket.Send(answer{Type: "done", ID: head.ID, Result: result})
		}
	}
}
