// Package drafts serves the requests and the WebSocket by which an editor loads
// and saves a draft. The rules are package draft's, and the
// protocol is in docs/drafts.md.
package drafts

import (
	"errors"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/draft"
	"sparkler/web/door"
)

// Routes returns the routes of exercises' drafts.
func Routes(store *draft.Store) []door.Route {
	routes := RoutesUnder("/exercises/:id", store, address)
	for i := range routes {
		routes[i].InExam = door.Seated
	}
	return routes
}

// RoutesUnder returns the routes of the drafts below a path, whose requests address reads.
func RoutesUnder(path string, store *draft.Store, address func(echo.Context) (draft.Address, error)) []door.Route {
	h := handlers{store, address}
	return []door.Route{
		{Method: http.MethodGet, Path: "/api" + path + "/draft", Access: door.SignedIn, JSON: door.Gives(h.open)},
		{Method: http.MethodPost, Path: "/api" + path + "/draft", Access: door.SignedIn, JSON: door.Takes(h.save), MaxBody: draft.MaxBatchBytes},
		{Method: http.MethodGet, Path: "/ws" + path + "/draft", Access: door.SignedIn, Handler: h.socket},
	}
}

type handlers struct {
	store   *draft.Store
	address func(echo.Context) (draft.Address, error)
}

func address(c echo.Context) (at draft.Address, err error) {
	at.Slug = c.Param("id")
	if text := c.QueryParam("student"); text != "" {
		if at.StudentID, err = strconv.ParseInt(text, 10, 64); err != nil || at.StudentID <= 0 {
			return at, classroom.Errorf(classroom.Invalid, "\"student\" must be a person's number.")
		}
	}
	at.CourseID, err = door.CourseID(c)
	return at, err
}

func (h handlers) open(c echo.Context) (none draft.Snapshot, err error) {
	at, err := h.address(c)
	if err != nil {
		return none, err
	}
	return h.store.OpenAt(c.Request().Context(), door.Person(c), at)
}

func (h handlers) save(c echo.Context, read door.Body[draft.Batch]) (none draft.Answer, err error) {
	at, err := h.address(c)
	if err != nil {
		return none, err
	}
	batch, err := read()
	if err != nil {
		return none, err
	}
	answer, err := h.store.SaveAt(c.Request().Context(), door.Person(c), at, batch)
	if refusal, ok := errors.AsType[*draft.Refusal](err); ok {
		return none, sendRefusal(c, refusal)
	}
	return answer, err
}

// sendRefusal answers as the door does, and adds how much of the batch would pass.
func sendRefusal(c echo.Context, refusal *draft.Refusal) error {
	code := classroom.CodeOf(refusal)
	status, _ := door.Explain(refusal)
	if code == draft.OtherDraft || code == draft.Diverged {
		status = http.StatusConflict
	}
	return c.JSON(status, map[string]any{"error": refusal.Error(), "code": code, "acceptable": refusal.Acceptable})
}
