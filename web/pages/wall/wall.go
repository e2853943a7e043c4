// Package wall has the pages on which staff start, watch and end a live class.
// The class is left to package live, and what moves on the wall to its script.
package wall

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/live"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// section is the navigation's entry that these pages belong to.
const section = "/live"

type site struct {
	hub      *live.Hub
	framer   page.Framer
	classURL string
}

// Routes returns the pages under /live. classURL is the server's address as other computers reach it, or empty.
func Routes(hub *live.Hub, framer page.Framer, classURL string) []door.Route {
	s := site{hub, framer, classURL}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: "/live", Access: door.SignedIn, Handler: s.showStart},
		{Method: post, Path: "/live", Access: door.SignedIn, Handler: s.start},
		{Method: get, Path: "/live/:id", Access: door.SignedIn, Handler: s.show},
		{Method: post, Path: "/live/:id/end", Access: door.SignedIn, Handler: s.end},
	}
}

func address(id int64) string { return "/live/" + page.Number(id) }

func (s site) show(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	class, err := s.hub.Class(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return err
	}
	if class.ID == 0 {
		return page.Done(c, page.In(class.CourseID, section), "That class has ended.")
	}
	f, err := s.framer.Frame(c, class.CourseID)
	if err != nil {
		return err
	}
	way, err := s.invitation(c, f.Course)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, wallPage(f, class, way, door.StyleNonce(c)))
}

func (s site) end(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	in, err := s.hub.End(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return err
	}
	return page.Done(c, page.In(in.ID, section), "The class has ended. Students keep their work, and can go on with it.")
}
