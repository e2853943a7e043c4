// Package replay has the page that shows how a draft was written, and the requests
// that feed it and the workspace's History. The rules are those of the classroom's package replay.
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
	f := feed{replays, func(c echo.Context) (draft.Address, error) { return address(c, c.Param("id")) }}
	return append(FeedUnder("/exercises/:id", replays, f.address),
		door.Route{Method: http.MethodGet, Path: "/replay", Access: door.SignedIn, Handler: s.show},
		door.Route{Method: http.MethodGet, Path: "/api/exercises/:id/replay/starter", Access: door.SignedIn, JSON: door.Gives(f.starter)},
		door.Route{Method: http.MethodGet, Path: "/api/exercises/:id/replay/submissions/:submission", Access: door.SignedIn, JSON: door.Gives(f.submitted)},
	)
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

func sectionOf(f page.Frame, s replay.Subject) string {
	if s.OwnerID == f.Person.ID {
		return "/progress"
	}
	return "/class"
}
