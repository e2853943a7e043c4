package marking

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/regrade"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) apply(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	if err := s.regrades.Apply(c.Request().Context(), door.Person(c), id, form.Get("preview"), regrade.Scope(form.Get("scope"))); err != nil {
		return s.render(c, err)
	}
	return page.Done(c, address(id), "The regrade has been applied.")
}

func (s site) retry(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	if err := s.regrades.Retry(c.Request().Context(), door.Person(c), id); err != nil {
		return s.render(c, err)
	}
	return c.Redirect(http.StatusSeeOther, address(id))
}

func (s site) cancel(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	if err := s.regrades.Cancel(c.Request().Context(), door.Person(c), id); err != nil {
		return s.render(c, err)
	}
	return c.Redirect(http.StatusSeeOther, address(id))
}
