// Package drafts serves the two requests by which an editor loads and saves a
// draft. The rules are package draft's, and the protocol is in docs/drafts.md.
package drafts

import (
	"errors"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/draft"
	"sparkler/web/door"
)

const path = "/api/exercises/:id/draft"

// Routes returns the routes of the caller's own drafts.
func Routes(store *draft.Store) []door.Route {
	h := handlers{store}
	return []door.Route{
		{Method: http.MethodGet, Path: path, Access: door.SignedIn, Handler: h.open},
		{Method: http.MethodPost, Path: path, Access: door.SignedIn, Handler: h.save, MaxBody: draft.MaxBatchBytes},
	}
}

type handlers struct {
	store *draft.Store
}

func (h handlers) open(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	snapshot, err := h.store.Open(c.Request().Context(), door.Person(c), courseID, c.Param("id"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, snapshot)
}

func (h handlers) save(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	var batch draft.Batch
	if err := door.ReadJSON(c, &batch); err != nil {
		return err
	}
	answer, err := h.store.Save(c.Request().Context(), door.Person(c), courseID, c.Param("id"), batch)
	if refusal, ok := errors.AsType[*draft.Refusal](err); ok {
		return sendRefusal(c, refusal)
	} else if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, answer)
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
