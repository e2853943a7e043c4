// Package playground has the pages of people's own projects and of the links to
// them. The rules are those of the classroom's package playground.
package playground

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/draft"
	"sparkler/classroom/playground"
	"sparkler/classroom/replay"
	"sparkler/web/door"
	"sparkler/web/drafts"
	"sparkler/web/internal/page"
	replays "sparkler/web/pages/replay"
)

// Config is what the pages work with.
type Config struct {
	Projects *playground.Store
	Drafts   *draft.Store
	Replays  *replay.Store
	Framer   page.Framer
	// ClassURL is the server's address as other computers reach it, or empty.
	ClassURL string
}

type site struct{ Config }

const home = "/playground"

// Routes returns the package's rows of the route table.
func Routes(config Config) []door.Route {
	s := site{config}
	return slices.Concat(
		[]door.Route{
			{Method: http.MethodGet, Path: home, Access: door.SignedIn, Handler: s.list},
			{Method: http.MethodPost, Path: home, Access: door.SignedIn, Handler: s.create},
			{Method: http.MethodGet, Path: "/playground.zip", Access: door.SignedIn, Handler: s.download},
			{Method: http.MethodGet, Path: "/playground/:id", Access: door.SignedIn, Handler: s.show},
			{Method: http.MethodGet, Path: "/playground/:id/settings", Access: door.SignedIn, Handler: s.settings},
			{Method: http.MethodPost, Path: "/playground/:id/rename", Access: door.SignedIn, Handler: s.rename},
			{Method: http.MethodPost, Path: "/playground/:id/delete", Access: door.SignedIn, Handler: s.delete},
			{Method: http.MethodGet, Path: "/api/projects/:id/link", Access: door.SignedIn, JSON: door.Gives(s.link)},
			// A link would outlast the key that made it.
			{Method: http.MethodPost, Path: "/api/projects/:id/link", Access: door.SignedIn, JSON: door.Takes(s.setLink), Keys: door.NoKeys},
			{Method: http.MethodGet, Path: "/shared/:link", Access: door.Public, Handler: s.shared},
			{Method: http.MethodGet, Path: "/api/shared/:link", Access: door.Public, JSON: door.Gives(s.sharedFiles)},
			{Method: http.MethodPost, Path: "/shared/:link/copy", Access: door.SignedIn, Handler: s.copy},
			{Method: http.MethodPost, Path: "/shared/:link/off", Access: door.SignedIn, Handler: s.turnOff},
		},
		drafts.RoutesUnder("/projects/:id", s.Drafts, s.address),
		replays.FeedUnder("/projects/:id", s.Replays, s.address),
	)
}

func (s site) address(c echo.Context) (draft.Address, error) {
	id, err := door.PathID(c, "id")
	return s.Projects.Draft(id), err
}

func (s site) project(c echo.Context) (playground.Project, error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return playground.Project{}, err
	}
	return s.Projects.Project(c.Request().Context(), door.Person(c), id)
}

// frame stays in the course from which its person came, so that the navigation leads back there.
func (s site) frame(c echo.Context) (page.Frame, error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return page.Frame{}, err
	}
	f, err := s.Framer.Frame(c, courseID)
	if err == nil && f.Course.ID == 0 && len(f.Courses) > 0 {
		f.Course = f.Courses[0]
	}
	return f, err
}

func pathOf(id int64) string { return home + "/" + page.Number(id) }
