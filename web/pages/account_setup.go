package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/internal/page"
)

func (s site) showSetup(c echo.Context) error {
	token := c.QueryParam("token")
	if err := s.Accounts.CheckSetupToken(c.Request().Context(), token); err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, setupPage(form{token: token}))
}

func (s site) setUp(c echo.Context) error {
	typed, err := s.readForm(c)
	if err != nil {
		return err
	}
	session, err := s.Accounts.SetUp(c.Request().Context(), typed.token, typed.Name, typed.Password)
	if err != nil {
		return refuse(c, setupPage, typed, err)
	}
	if err := s.Terms.AdoptZone(c.Request().Context(), session.Person, c.FormValue("time_zone")); err != nil {
		return err
	}
	return s.admit(c, session, typed)
}
