package courses

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/term"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// instructorFrame is the frame of the course in the path, for its instructors alone.
func (s site) instructorFrame(c echo.Context) (page.Frame, error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return page.Frame{}, err
	}
	if _, err := s.courses.AsInstructor(c.Request().Context(), door.Person(c), id); err != nil {
		return page.Frame{}, err
	}
	return s.framer.Frame(c, id)
}

func (s site) showSettings(c echo.Context) error {
	f, err := s.instructorFrame(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, settingsPage(f, term.Settings{Title: f.Course.Title, TimeZone: f.Course.TimeZone}, ""))
}

func (s site) saveSettings(c echo.Context) error {
	f, err := s.instructorFrame(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	typed := readSettings(form)
	if err := s.terms.Update(c.Request().Context(), f.Person, f.Course.ID, typed); err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return settingsPage(f, typed, problem) })
	}
	return page.Done(c, address(f.Course.ID, "settings"), "The settings are saved.")
}
