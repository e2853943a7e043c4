// Package assignments has the staff's pages for assignments and extensions. The
// rules are package assignment's, and what students see is package pages'.
package assignments

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// maxForm has room for the three fields of each exercise in a large course.
const maxForm = 1 << 20

type site struct {
	db     *db.DB
	store  *assignment.Store
	framer page.Framer
}

// Routes returns the pages.
func Routes(d *db.DB, framer page.Framer) []door.Route {
	s := site{d, assignment.New(d, framer.Courses), framer}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: "/assignments", Access: door.SignedIn, Handler: s.list, Keys: door.ReadKeys},
		{Method: get, Path: "/assignments/new", Access: door.SignedIn, Handler: s.showNew},
		{Method: post, Path: "/assignments", Access: door.SignedIn, Handler: s.create, MaxBody: maxForm},
		{Method: get, Path: "/assignments/:id", Access: door.SignedIn, Handler: s.with(s.show), Keys: door.ReadKeys},
		{Method: get, Path: "/assignments/:id/edit", Access: door.SignedIn, Handler: s.with(s.showEdit)},
		{Method: post, Path: "/assignments/:id", Access: door.SignedIn, Handler: s.with(s.update), MaxBody: maxForm},
		{Method: post, Path: "/assignments/:id/publish", Access: door.SignedIn, Handler: s.with(s.publish)},
		{Method: post, Path: "/assignments/:id/unpublish", Access: door.SignedIn, Handler: s.with(s.unpublish)},
		{Method: get, Path: "/assignments/:id/delete", Access: door.SignedIn, Handler: s.with(s.showDelete)},
		{Method: post, Path: "/assignments/:id/delete", Access: door.SignedIn, Handler: s.with(s.delete)},
		{Method: get, Path: "/assignments/:id/extensions", Access: door.SignedIn, Handler: s.with(s.showExtensions), Keys: door.ReadKeys},
		{Method: post, Path: "/assignments/:id/extensions", Access: door.SignedIn, Handler: s.with(s.extend)},
		{Method: post, Path: "/assignments/:id/extensions/:student/delete", Access: door.SignedIn, Handler: s.with(s.revoke)},
	}
}

// with gives a handler the assignment that its path names, and a frame in its course.
func (s site) with(handle func(echo.Context, page.Frame, assignment.Assignment) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		id, err := door.PathID(c, "id")
		if err != nil {
			return err
		}
		a, err := s.store.Get(c.Request().Context(), door.Person(c), id)
		if err != nil {
			return err
		}
		f, err := s.framer.Frame(c, a.CourseID)
		if err != nil {
			return err
		}
		return handle(c, f, a)
	}
}

// frame is for a page that is about the course which the query names.
func (s site) frame(c echo.Context) (page.Frame, error) {
	id, err := door.CourseID(c)
	if err != nil {
		return page.Frame{}, err
	}
	in, err := s.framer.Courses.AsStaff(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return page.Frame{}, err
	}
	return s.framer.Frame(c, in.ID)
}

func head(title string) page.Head { return page.Head{Title: title, Section: "/assignments"} }

func address(id int64) string { return "/assignments/" + page.Number(id) }

func instructs(f page.Frame) bool { return f.Course.Role == course.Instructor }
