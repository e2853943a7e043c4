package courses

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/term"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) creatorFrame(c echo.Context) (page.Frame, error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return page.Frame{}, err
	}
	if err := s.terms.CheckCreator(c.Request().Context(), door.Person(c)); err != nil {
		return page.Frame{}, err
	}
	return s.framer.Frame(c, courseID)
}

func (s site) showNew(c echo.Context) error {
	f, err := s.creatorFrame(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, newPage(f, term.Settings{}, false, ""))
}

func (s site) create(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	settings, builtin := readSettings(form), form.Has("builtin")
	id, refusal := s.terms.Create(c.Request().Context(), door.Person(c), settings, builtin)
	if refusal == nil {
		return page.Done(c, page.In(id, "/"), "The course is ready. Write exercises under Library, and bring the class in under People.")
	}
	f, err := s.creatorFrame(c)
	if err != nil {
		return err
	}
	return page.Refuse(c, refusal, func(problem string) templ.Component { return newPage(f, settings, builtin, problem) })
}
