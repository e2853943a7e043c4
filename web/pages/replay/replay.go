// Package replay has the page that shows how a draft was written, and the two
// requests that feed it. The rules are those of the classroom's package replay.
package replay

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/draft"
	"sparkler/classroom/replay"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type site struct {
	page.Framer
	replays *replay.Store
	kept    replay.Retention
}

// Routes returns the package's rows of the route table.
func Routes(framer page.Framer, replays *replay.Store, kept replay.Retention) []door.Route {
	s := site{framer, replays, kept}
	return []door.Route{
		{Method: http.MethodGet, Path: "/replay", Access: door.SignedIn, Handler: s.show},
		{Method: http.MethodGet, Path: "/api/exercises/:id/replay", Access: door.SignedIn, Handler: s.outline},
		{Method: http.MethodGet, Path: "/api/exercises/:id/replay/edits", Access: door.SignedIn, Handler: s.edits},
	}
}

func address(c echo.Context, slug string) (at draft.Address, err error) {
	at.Slug = slug
	if echo.QueryParamsBinder(c).Int64("student", &at.StudentID).BindError() != nil {
		return at, classroom.Errorf(classroom.Invalid, `"student" must be a number.`)
	}
	at.CourseID, err = door.CourseID(c)
	return at, err
}

func (s site) show(c echo.Context) error {
	at, err := address(c, c.QueryParam("exercise"))
	if err != nil {
		return err
	}
	subject, err := s.replays.Subject(c.Request().Context(), door.Person(c), at)
	if err != nil {
		return err
	}
	f, err := s.Frame(c, subject.Exercise.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, replayPage(f, subject, s.kept, door.StyleNonce(c)))
}

func (s site) outline(c echo.Context) error {
	at, err := address(c, c.Param("id"))
	if err != nil {
		return err
	}
	outline, err := s.replays.Outline(c.Request().Context(), door.Person(c), at)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, outline)
}

func (s site) edits(c echo.Context) error {
	at, err := address(c, c.Param("id"))
	if err != nil {
		return err
	}
	var after int64
	if echo.QueryParamsBinder(c).MustInt64("after", &after).BindError() != nil {
		return classroom.Errorf(classroom.Invalid, `"after" must be a version's number.`)
	}
	edits, err := s.replays.Edits(c.Request().Context(), door.Person(c), at, c.QueryParam("draft"), after)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, map[string]any{"edits": edits})
}

func sectionOf(f page.Frame, s replay.Subject) string {
	if s.OwnerID == f.Person.ID {
		return "/progress"
	}
	return "/class"
}
