// Package records has the pages on which staff merge, export and
// erase a student. Each says what will happen before it does; the rules are package record's.
package records

import (
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/classroom/record"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type site struct {
	page.Framer
	records *record.Store
}

// Routes returns the package's rows of the route table.
func Routes(framer page.Framer, records *record.Store) []door.Route {
	s := site{framer, records}
	return []door.Route{
		{Method: http.MethodGet, Path: "/people/:id/merge", Access: door.SignedIn, Handler: s.showMerge},
		{Method: http.MethodPost, Path: "/people/:id/merge", Access: door.SignedIn, Handler: s.merge, Keys: door.NoKeys},
		{Method: http.MethodGet, Path: "/people/:id/export", Access: door.SignedIn, Handler: s.showExport},
		{Method: http.MethodPost, Path: "/people/:id/export", Access: door.SignedIn, Handler: s.export},
		{Method: http.MethodGet, Path: "/people/:id/erase", Access: door.SignedIn, Handler: s.showErase},
		{Method: http.MethodPost, Path: "/people/:id/erase", Access: door.SignedIn, Handler: s.erase},
	}
}

// student returns the student whom the address names, and the frame of their course.
func (s site) student(c echo.Context, find func(context.Context, account.Person, int64, int64) (record.Student, error)) (record.Student, page.Frame, error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return record.Student{}, page.Frame{}, err
	}
	id, err := door.PathID(c, "id")
	if err != nil {
		return record.Student{}, page.Frame{}, err
	}
	student, err := find(c.Request().Context(), door.Person(c), courseID, id)
	if err != nil {
		return record.Student{}, page.Frame{}, err
	}
	f, err := s.Frame(c, student.Course.ID)
	return student, f, err
}

func link(f page.Frame, s record.Student, action string, query ...string) string {
	return f.Link("/people/"+page.Number(s.ID)+action, query...)
}

// holding is one kind of thing that a course holds on a student.
type holding struct {
	label string
	count func(record.Student) int
}

var holdings = []holding{
	{"Submissions", func(s record.Student) int { return s.Submissions }},
	{"Drafts", func(s record.Student) int { return s.Drafts }},
	{"Comments", func(s record.Student) int { return s.Comments }},
	{"Overrides", func(s record.Student) int { return s.Overrides }},
	{"Extensions", func(s record.Student) int { return s.Extensions }},
	{"Log entries", func(s record.Student) int { return s.LogEntries }},
}
