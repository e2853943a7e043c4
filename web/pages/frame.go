package pages

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/grader"
	"sparkler/web/door"
)

// frame is what surrounds every page. The zero frame is a stranger's.
type frame struct {
	person  account.Person
	courses []course.Course
	// course is the one that the page is about.
	course    course.Course
	languages []grader.Language
}

// frame returns the caller's frame in one of their courses, or their first when courseID is 0.
func (s site) frame(c echo.Context, courseID int64) (frame, error) {
	f := frame{person: door.Person(c), languages: s.Grader.Languages()}
	var err error
	f.courses, err = s.Courses.Courses(c.Request().Context(), f.person)
	if i := slices.IndexFunc(f.courses, func(in course.Course) bool { return courseID == 0 || in.ID == courseID }); i >= 0 {
		f.course = f.courses[i]
	}
	return f, err
}

// link returns an address in the frame's course. Its query is given as names and values.
func (f frame) link(path string, query ...string) string {
	values := url.Values{}
	if len(f.courses) > 0 && f.course.ID != f.courses[0].ID {
		values.Set("course", number(f.course.ID))
	}
	for pair := range slices.Chunk(query, 2) {
		values.Set(pair[0], pair[1])
	}
	return (&url.URL{Path: path, RawQuery: values.Encode()}).String()
}

func (f frame) exerciseLink(e course.Entry) string { return f.link("/exercises/" + e.Slug) }

func (f frame) language(id string) grader.Language {
	if i := slices.IndexFunc(f.languages, func(l grader.Language) bool { return l.ID == id }); i >= 0 {
		return f.languages[i]
	}
	return grader.Language{ID: id, Name: id}
}

// render answers with a whole page or not at all, so that a failure can still become an error page.
func render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(c.Request().Context(), &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

func number(id int64) string { return strconv.FormatInt(id, 10) }
