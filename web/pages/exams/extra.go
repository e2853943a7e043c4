package exams

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/exam"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

const extraPath = "/extra-time"

// extraView is a course's students with their extra time.
type extraView struct {
	frame    page.Frame
	students []exam.Allowance
	typed    url.Values
}

func (s site) viewExtra(c echo.Context) (v extraView, err error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return v, err
	}
	if v.students, err = s.hall.Allowances(c.Request().Context(), door.Person(c), courseID); err != nil {
		return v, err
	}
	v.frame, err = s.framer.Frame(c, courseID)
	return v, err
}

func (s site) showExtra(c echo.Context) error {
	v, err := s.viewExtra(c)
	if err != nil {
		return err
	}
	v.typed = url.Values{"student": {c.QueryParam("student")}}
	return page.Render(c, http.StatusOK, extraPage(v, ""))
}

func (s site) setExtra(c echo.Context) error {
	v, err := s.viewExtra(c)
	if err != nil {
		return err
	}
	if v.typed, err = page.Form(c); err != nil {
		return err
	}
	// What is no number names no student, which is then said.
	student, _ := whole(v.typed, "student", "")
	percent, err := whole(v.typed, "percent", "The extra time")
	if err == nil {
		err = s.hall.SetExtraTime(c.Request().Context(), v.frame.Person, v.frame.Course.ID, int64(student), percent)
	}
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return extraPage(v, problem) })
	}
	if percent == 0 {
		return page.Done(c, v.frame.Link(extraPath), "Removed. A clock that is already running keeps its time.")
	}
	return page.Done(c, v.frame.Link(extraPath), "Saved. It holds in every exam of this course.")
}

func (v extraView) granted() []exam.Allowance {
	return slices.DeleteFunc(slices.Clone(v.students), func(a exam.Allowance) bool { return a.Percent == 0 })
}
