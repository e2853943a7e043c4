// Package traces has the pages that show what the assistant did.
package traces

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/trace"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

const address = "/traces"

type site struct {
	store  *trace.Store
	framer page.Framer
}

// Routes returns the list and the page of one trace.
func Routes(store *trace.Store, framer page.Framer) []door.Route {
	s := site{store, framer}
	return []door.Route{
		{Method: http.MethodGet, Path: address, Access: door.SignedIn, Handler: s.list},
		{Method: http.MethodGet, Path: address + "/:id", Access: door.SignedIn, Handler: s.show},
	}
}

func (s site) list(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	before, _ := strconv.ParseInt(c.QueryParam("before"), 10, 64) // Anything else is the first page.
	found, more, err := s.store.List(c.Request().Context(), f.Person, before)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, listPage(f, found, more))
}

func (s site) show(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	found, err := s.store.Trace(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, found.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, showPage(f, found))
}

func duration(seconds float64) string {
	if seconds < 1 {
		return fmt.Sprintf("%.0f ms", seconds*1000)
	}
	return page.Tenths(seconds) + " s"
}

// tokens marks an estimate.
func tokens(n int, of trace.Tokens) string {
	if of.Estimated {
		return fmt.Sprint("≈ ", n)
	}
	return strconv.Itoa(n)
}

func count(t trace.Trace, kind trace.StepKind) string {
	n := 0
	for _, step := range t.Steps {
		if step.Kind == kind {
			n++
		}
	}
	return strconv.Itoa(n)
}

// words name a kind of step, and its input and output.
var words = map[trace.StepKind]struct{ step, input, output string }{
	trace.Model:    {"Model call", "Sent", "Reply"},
	trace.Run:      {"Run", "Code", "Output"},
	trace.Tool:     {"Tool call", "Arguments", "Result"},
	trace.Approval: {"Approval", "Arguments", "Decision"},
}
