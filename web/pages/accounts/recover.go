package accounts

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showStaff(c echo.Context) error {
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	staff, err := s.Recovery.Staff(c.Request().Context(), f.Person)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, staffPage(f, staff))
}

func (s site) makeRecoveryLink(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	link, err := s.Recovery.ForStaff(c.Request().Context(), f.Person, id)
	if err != nil {
		return err
	}
	server, _ := page.ServerAddress(c, s.ClassURL)
	address := server + page.In(0, "/account/recover", "token", link.Token)
	return page.Render(c, http.StatusOK, recoveryLinkPage(f, link, address))
}

// showRecovery spends nothing, since mail and chat programs open the links that pass through them.
func (s site) showRecovery(c echo.Context) error {
	token := c.QueryParam("token")
	who, err := s.Recovery.Holder(c.Request().Context(), token)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, recoveryPage(who.Name, token, ""))
}

func (s site) useRecovery(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	ctx, token := c.Request().Context(), form.Get("token")
	who, err := s.Recovery.Holder(ctx, token)
	if err != nil {
		return err
	}
	again := func(problem string) templ.Component { return recoveryPage(who.Name, token, problem) }
	password, err := newPassword(form)
	if err != nil {
		return page.Refuse(c, err, again)
	}
	session, err := s.Recovery.Use(ctx, token, account.Credentials{Password: password, Address: door.Address(c)})
	if err != nil {
		return page.Refuse(c, err, again)
	}
	enter(c, session)
	return page.Done(c, "/account", "Your new password is set. Next time, sign in as shown below.")
}
