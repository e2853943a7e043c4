package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/internal/page"
)

func (s site) showJoin(c echo.Context) error {
	typed, err := readForm(c)
	if err != nil {
		return err
	}
	waiting, err := s.Accounts.NeedsSetup(c.Request().Context())
	if err != nil {
		return err
	}
	if waiting {
		return page.Render(c, http.StatusOK, awaitingSetupPage())
	}
	return page.Render(c, http.StatusOK, joinPage(typed))
}

func (s site) join(c echo.Context) error {
	typed, err := readForm(c)
	if err != nil {
		return err
	}
	session, err := s.Accounts.Join(c.Request().Context(), typed.Credentials)
	if err != nil {
		return refuse(c, joinPage, typed, err)
	}
	return admit(c, session, typed)
}
