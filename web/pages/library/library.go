// Package library serves the pages and the JSON routes with which staff write,
// upload and publish exercises. The rules are those of package authoring.
package library

import (
	"context"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/grader"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

const (
	// maxUpload holds the largest exercise, also as JSON.
	maxUpload = 128 << 20
	// maxPreview holds the longest description as JSON.
	maxPreview = 1 << 20
)

type site struct {
	library *authoring.Library
	courses *course.Catalog
	framer  page.Framer
}

// handler is given the caller's view of the course that the request names.
type handler func(c echo.Context, in course.Course) error

// Routes returns the library's routes.
func Routes(library *authoring.Library, courses *course.Catalog, g *grader.Grader) []door.Route {
	s := site{library, courses, page.Framer{Courses: courses, Grader: g}}
	const get, post, in = http.MethodGet, http.MethodPost, door.SignedIn
	return []door.Route{
		{Method: get, Path: "/library", Access: in, Handler: s.staff(s.showList), Keys: door.ReadKeys},
		{Method: post, Path: "/library", Access: in, Handler: s.instructors(s.create)},
		{Method: get, Path: "/library.zip", Access: in, Handler: s.staff(s.downloadAll), Keys: door.ReadKeys},
		{Method: post, Path: "/library/upload", Access: in, Handler: s.instructors(s.upload), MaxBody: maxUpload, RunsCode: true},
		{Method: get, Path: "/library/:slug", Access: in, Handler: s.staff(s.showEditor)},
		{Method: get, Path: "/library/:slug/student", Access: in, Handler: s.staff(s.showRehearsal)},
		{Method: get, Path: "/library/:slug/zip", Access: in, Handler: s.staff(s.download), Keys: door.ReadKeys},
		{Method: get, Path: "/library/:slug/image", Access: in, Handler: s.image, Keys: door.ReadKeys, InExam: door.Seated},
		{Method: post, Path: "/library/:slug/duplicate", Access: in, Handler: s.instructors(s.duplicate)},
		{Method: post, Path: "/library/:slug/practice", Access: in, Handler: s.instructors(s.setPractice)},
		{Method: post, Path: "/library/:slug/archive", Access: in, Handler: s.instructors(s.setArchived)},

		{Method: get, Path: "/api/library", Access: in, JSON: gives(s.courses.AsStaff, s.list), Keys: door.AuthorKeys | door.ReadKeys},
		{Method: post, Path: "/api/library", Access: in, JSON: takes(s.library.Destination, s.put), MaxBody: maxUpload, RunsCode: true, Keys: door.AuthorKeys},
		{Method: get, Path: "/api/library/:slug", Access: in, JSON: gives(s.courses.AsStaff, s.open), Keys: door.ReadKeys},
		{Method: post, Path: "/api/library/:slug/unsaved", Access: in, JSON: takes(s.courses.AsInstructor, s.keep), MaxBody: maxUpload},
		{Method: post, Path: "/api/library/:slug/discard", Access: in, JSON: gives(s.courses.AsInstructor, s.discard)},
		{Method: post, Path: "/api/library/:slug/versions", Access: in, JSON: takes(s.courses.AsInstructor, s.save), MaxBody: maxUpload},
		{Method: post, Path: "/api/library/:slug/outputs", Access: in, JSON: takes(s.courses.AsInstructor, s.outputs), MaxBody: maxUpload, RunsCode: true},
		{Method: post, Path: "/api/library/:slug/cases", Access: in, JSON: takes(s.courses.AsInstructor, s.cases), MaxBody: maxUpload, RunsCode: true},
		{Method: post, Path: "/api/library/:slug/check", Access: in, JSON: gives(s.courses.AsInstructor, s.check), RunsCode: true},
		{Method: post, Path: "/api/library/:slug/mutations", Access: in, JSON: gives(s.courses.AsInstructor, s.mutations), RunsCode: true},
		{Method: post, Path: "/api/library/:slug/publish", Access: in, JSON: takes(s.courses.AsInstructor, s.publish), Keys: door.AuthorKeys},
		{Method: post, Path: "/api/library/:slug/preview", Access: in, JSON: takes(s.courses.AsStaff, s.preview), MaxBody: maxPreview},
		{Method: post, Path: "/api/library/:slug/rehearsal", Access: in, JSON: takes(s.courses.AsStaff, s.rehearse), MaxBody: door.ProgramBody, RunsCode: true},
		{Method: get, Path: "/api/library/:slug/news", Access: in, JSON: door.Gives(s.news), InExam: door.Seated},
		{Method: post, Path: "/api/library/:slug/news", Access: in, JSON: door.Takes(s.see), InExam: door.Seated},
	}
}

// staff and instructors find the course, and so refuse others before a large body is read.
func (s site) staff(next handler) echo.HandlerFunc { return inCourse(s.courses.AsStaff, next) }

func (s site) instructors(next handler) echo.HandlerFunc {
	return inCourse(s.courses.AsInstructor, next)
}

// finder returns a course in which the caller has some role.
type finder func(context.Context, account.Person, int64) (course.Course, error)

func (find finder) named(c echo.Context) (course.Course, error) {
	id, err := door.CourseID(c)
	if err != nil {
		return course.Course{}, err
	}
	return find(c.Request().Context(), door.Person(c), id)
}

func inCourse(find finder, next handler) echo.HandlerFunc {
	return func(c echo.Context) error {
		in, err := find.named(c)
		if err != nil {
			return err
		}
		return next(c, in)
	}
}

// gives and takes are inCourse for the JSON routes.
func gives[Answer any](find finder, next func(echo.Context, course.Course) (Answer, error)) *door.Endpoint {
	return door.Gives(func(c echo.Context) (none Answer, err error) {
		in, err := find.named(c)
		if err != nil {
			return none, err
		}
		return next(c, in)
	})
}

func takes[Request, Answer any](find finder, next func(echo.Context, course.Course, Request) (Answer, error)) *door.Endpoint {
	return door.Takes(func(c echo.Context, read door.Body[Request]) (none Answer, err error) {
		in, err := find.named(c)
		if err != nil {
			return none, err
		}
		request, err := read()
		if err != nil {
			return none, err
		}
		return next(c, in, request)
	})
}

// version returns the query's "version", or 0.
func version(c echo.Context) (int64, error) {
	text := c.QueryParam("version")
	if text == "" {
		return 0, nil
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number <= 0 {
		return 0, classroom.Errorf(classroom.Invalid, `"version" must be a version's number.`)
	}
	return number, nil
}
