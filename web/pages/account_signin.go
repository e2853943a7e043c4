package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showSignIn(c echo.Context) error {
	typed, err := s.readForm(c)
	if err != nil {
		return err
	}
	if remembered, err := c.Cookie(codeCookie); err == nil && typed.Code == "" {
		typed.Code = remembered.Value
	}
	return page.Render(c, http.StatusOK, signInPage(typed))
}

func (s site) signIn(c echo.Context) error {
	typed, err := s.readForm(c)
	if err != nil {
		return err
	}
	session, err := s.Accounts.SignIn(c.Request().Context(), typed.Credentials)
	if err != nil {
		return refuse(c, signInPage, typed, err)
	}
	return s.admit(c, session, typed)
}

// showSignedIn ends a sign-in that a workspace opened in a second tab.
func showSignedIn(c echo.Context) error {
	return page.Render(c, http.StatusOK, signedInPage(door.Person(c).Name))
}
