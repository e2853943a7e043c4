package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
)

func (s site) signOut(c echo.Context) error {
	if token := door.SessionToken(c); token != "" {
		if err := s.Accounts.SignOut(c.Request().Context(), token); err != nil {
			return err
		}
	}
	door.CloseEndedSockets(c, door.Person(c).ID)
	door.ClearSession(c)
	rememberCode(c, "")
	return c.Redirect(http.StatusSeeOther, "/signin")
}
