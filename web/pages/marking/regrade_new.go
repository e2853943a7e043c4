package marking

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showNew(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	backlog, err := s.regrades.Backlog(c.Request().Context(), door.Person(c), courseID, c.QueryParam("exercise"))
	if err != nil {
		return err
	}
	if backlog.OpenID != 0 {
		return c.Redirect(http.StatusSeeOther, address(backlog.OpenID))
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, newPage(f, backlog))
}

func (s site) begin(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	id, err := s.regrades.Begin(c.Request().Context(), door.Person(c), courseID, form.Get("exercise"))
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, address(id))
}
