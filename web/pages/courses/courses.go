// Package courses has the pages on which a person switches between courses, and
// on which an instructor makes one, changes its settings or copies it to a new
// term. The rules are left to package term.
package courses

import (
	"net/http"
	"net/url"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/classroom/term"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type site struct {
	terms   *term.Store
	courses *course.Catalog
	framer  page.Framer
}

// Routes returns the pages under /courses.
func Routes(terms *term.Store, framer page.Framer) []door.Route {
	s := site{terms, framer.Courses, framer}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: "/courses", Access: door.SignedIn, Handler: s.list},
		{Method: get, Path: "/courses/new", Access: door.SignedIn, Handler: s.showNew},
		{Method: post, Path: "/courses", Access: door.SignedIn, Handler: s.create},
		{Method: get, Path: "/courses/:id/settings", Access: door.SignedIn, Handler: s.showSettings},
		{Method: post, Path: "/courses/:id/settings", Access: door.SignedIn, Handler: s.saveSettings},
		{Method: get, Path: "/courses/:id/copy", Access: door.SignedIn, Handler: s.showCopy},
		{Method: get, Path: "/courses/:id/copy/preview", Access: door.SignedIn, Handler: s.previewCopy},
		{Method: post, Path: "/courses/:id/copy", Access: door.SignedIn, Handler: s.copy},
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
	return page.Render(c, http.StatusOK, listPage(f))
}

func address(courseID int64, action string) string {
	return "/courses/" + page.Number(courseID) + "/" + action
}

func readSettings(form url.Values) term.Settings {
	return term.Settings{Title: form.Get("title"), TimeZone: form.Get("time_zone")}
}
