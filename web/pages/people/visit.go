package people

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// visit is a request from one of a course's staff.
type visit struct {
	page.Frame
	// id is the path's, if it has one.
	id   int64
	form url.Values
	// problem and status say why the form was refused.
	problem string
	status  int
	// address is the server's, and localOnly says that only this computer can open it.
	address   string
	localOnly bool
}

type handler func(echo.Context, visit) error

func (s site) staff(h handler) echo.HandlerFunc       { return s.open(h, false) }
func (s site) instructors(h handler) echo.HandlerFunc { return s.open(h, true) }

// open checks the role before it reads the form, so that nobody else's upload is parsed.
func (s site) open(h handler, instructorsOnly bool) echo.HandlerFunc {
	as := s.Framer.Courses.AsStaff
	if instructorsOnly {
		as = s.Framer.Courses.AsInstructor
	}
	return func(c echo.Context) error {
		courseID, err := door.CourseID(c)
		if err != nil {
			return err
		}
		if _, err := as(c.Request().Context(), door.Person(c), courseID); err != nil {
			return err
		}
		var v visit
		if c.Param("id") != "" {
			if v.id, err = door.PathID(c, "id"); err != nil {
				return err
			}
		}
		if v.form, err = page.Form(c); err != nil {
			return err
		}
		if v.Frame, err = s.Framer.Frame(c, courseID); err != nil {
			return err
		}
		v.address, v.localOnly = page.ServerAddress(c, s.ClassURL)
		return h(c, v)
	}
}

// refuse shows a page again, with what is wrong with its form. A failure of
// Sparkler's own becomes an error page instead.
func refuse(c echo.Context, v visit, err error, again handler) error {
	status, shown := door.Explain(err)
	if shown.Code == classroom.Internal {
		return err
	}
	v.status, v.problem = status, shown.Message
	return again(c, v)
}

func (v visit) render(c echo.Context, shown templ.Component) error {
	return page.Render(c, cmp.Or(v.status, http.StatusOK), shown)
}

func (v visit) instructs() bool { return v.Course.Role == course.Instructor }

// typed returns what was sent in a field, or else what is stored.
func (v visit) typed(field, stored string) string {
	if v.form.Has(field) {
		return v.form.Get(field)
	}
	return stored
}

// memberLink leads to a member's page, or to a part below it.
func (v visit) memberLink(id int64, below string) string {
	return v.Link("/people/" + page.Number(id) + below)
}

// number reads an id from a form or query, where nothing means 0.
func number(text string) (int64, error) {
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0, classroom.Errorf(classroom.Invalid, "%.40q is not a number.", text)
	}
	return n, nil
}

func numbers(texts []string) (ids []int64, err error) {
	ids = make([]int64, len(texts))
	for i, text := range texts {
		if ids[i], err = number(text); err != nil {
			return nil, err
		}
	}
	return ids, nil
}
