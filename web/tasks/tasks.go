// Package tasks serves the assistant's JSON routes. The rules are package callback's.
package tasks

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/assistant"
	"sparkler/assistant/callback"
	"sparkler/classroom"
	"sparkler/web/door"
)

const (
	address = "/api/assistant/tasks"
	// maxBody has room for the largest inputs in base64.
	maxBody = 24 << 20
	maxWait = 60
)

type handlers struct{ desk *callback.Desk }

// Routes returns the routes.
func Routes(desk *callback.Desk) []door.Route {
	h := handlers{desk}
	return []door.Route{
		{Method: http.MethodPost, Path: address, Access: door.SignedIn, JSON: door.Takes(h.start), MaxBody: maxBody, RunsCode: true, Keys: door.RunKeys},
		{Method: http.MethodGet, Path: address + "/:id", Access: door.SignedIn, JSON: door.Gives(h.get), Keys: door.RunKeys},
		{Method: http.MethodDelete, Path: address + "/:id", Access: door.SignedIn, JSON: door.Gives(h.stop), Keys: door.RunKeys},
		{Method: http.MethodPost, Path: address + "/:id/calls/:call", Access: door.SignedIn, JSON: door.Takes(h.respond), MaxBody: assistant.MaxResult, Keys: door.RunKeys},
	}
}

func patience(c echo.Context) (time.Duration, error) {
	seconds, err := strconv.ParseUint(cmp.Or(c.QueryParam("wait"), "30"), 10, 8)
	if err != nil || seconds > maxWait {
		return 0, classroom.Errorf(classroom.Invalid, "wait must be a whole number of seconds from 0 to %d.", maxWait)
	}
	return time.Duration(seconds) * time.Second, nil
}

func (h handlers) start(c echo.Context, body door.Body[callback.Request]) (callback.Status, error) {
	// Students have no keys, and so no way to the model but the tutor.
	if !door.ByKey(c) {
		return callback.Status{}, classroom.Errorf(classroom.Forbidden, "The assistant's API takes an API key.")
	}
	wait, waitErr := patience(c)
	request, err := body()
	if err = cmp.Or(waitErr, err); err != nil {
		return callback.Status{}, err
	}
	task, err := h.desk.Start(door.Person(c), request, door.Background(c))
	if err != nil {
		return callback.Status{}, err
	}
	return task.Wait(c.Request().Context(), wait), nil
}

func (h handlers) find(c echo.Context) (*callback.Task, time.Duration, error) {
	task, err := h.desk.Task(door.Person(c), c.Param("id"))
	wait, waitErr := patience(c)
	return task, wait, cmp.Or(err, waitErr)
}

func (h handlers) get(c echo.Context) (callback.Status, error) {
	task, wait, err := h.find(c)
	if err != nil {
		return callback.Status{}, err
	}
	return task.Wait(c.Request().Context(), wait), nil
}

func (h handlers) stop(c echo.Context) (callback.Status, error) {
	task, _, err := h.find(c)
	if err != nil {
		return callback.Status{}, err
	}
	return task.Stop(c.Request().Context()), nil
}

func (h handlers) respond(c echo.Context, body door.Body[callback.Response]) (callback.Status, error) {
	task, wait, err := h.find(c)
	if err != nil {
		return callback.Status{}, err
	}
	id, idErr := door.PathID(c, "call")
	response, err := body()
	if err = cmp.Or(idErr, err); err == nil {
		err = task.Respond(id, response)
	}
	if err != nil {
		return callback.Status{}, err
	}
	return task.Wait(c.Request().Context(), wait), nil
}
