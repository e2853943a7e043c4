package records

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

var errUnconfirmed = classroom.Errorf(classroom.Invalid, "Nothing has changed. Tick the box to confirm.")

func (s site) showErase(c echo.Context) error {
	student, f, err := s.student(c, s.records.Student)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, erasePage(f, student, ""))
}

func (s site) erase(c echo.Context) error {
	student, f, err := s.student(c, s.records.Student)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	if form.Get("confirm") != "yes" {
		return page.Refuse(c, errUnconfirmed, func(problem string) templ.Component { return erasePage(f, student, problem) })
	}
	overwritten, err := s.records.Erase(c.Request().Context(), door.Person(c), student.Course.ID, student.ID)
	if err != nil {
		return err
	}
	message := student.Name + " is erased from this course. Backups made before now still hold their data."
	if !overwritten {
		message += " The database was busy, so traces may stay on the server's disk until it is next restarted."
	}
	return page.Done(c, f.Link("/people"), message)
}
