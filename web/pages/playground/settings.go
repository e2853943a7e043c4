package playground

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/playground"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) framed(c echo.Context) (page.Frame, playground.Project, error) {
	p, err := s.project(c)
	if err != nil {
		return page.Frame{}, p, err
	}
	f, err := s.frame(c)
	return f, p, err
}

func (s site) settings(c echo.Context) error {
	f, p, err := s.framed(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, settingsPage(f, p, p.Name, ""))
}

func (s site) rename(c echo.Context) error {
	f, p, err := s.framed(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	if err := s.Projects.Rename(c.Request().Context(), door.Person(c), p.ID, form.Get("name")); err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return settingsPage(f, p, form.Get("name"), problem) })
	}
	return page.Done(c, f.Link(home), "The project is renamed.")
}

func (s site) delete(c echo.Context) error {
	f, p, err := s.framed(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	err = classroom.Errorf(classroom.Invalid, "Nothing was deleted. Tick the box to confirm.")
	if form.Get("confirm") == "yes" {
		err = s.Projects.Delete(c.Request().Context(), door.Person(c), p.ID)
	}
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return settingsPage(f, p, p.Name, problem) })
	}
	return page.Done(c, f.Link(home), "“"+p.Name+"” is deleted.")
}
