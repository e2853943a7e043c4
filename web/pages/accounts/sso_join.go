package accounts

import (
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/web/door"
	"sparkler/web/internal/page"
	"sparkler/web/openid"
)

// codeIn returns the class code of somebody who set out from a class's link.
func codeIn(next string) string {
	if u, err := url.Parse(next); err == nil && u.Path == "/join" {
		return u.Query().Get("code")
	}
	return ""
}

func (s site) showJoin(c echo.Context) error {
	newcomer, err := s.Provider.Resume(kept(c))
	if err != nil {
		return failed(c, openid.Errand{}, err)
	}
	return page.Render(c, http.StatusOK, joinPage(newcomer, account.Credentials{Code: c.QueryParam("code"), Name: newcomer.Claims.Name}, ""))
}

func (s site) join(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	newcomer, err := s.Provider.Resume(kept(c))
	if err != nil {
		return failed(c, openid.Errand{}, err)
	}
	typed := account.Credentials{Code: form.Get("code"), Name: form.Get("name"), Address: door.Address(c)}
	session, err := s.Links.Join(c.Request().Context(), newcomer.Claims, typed)
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return joinPage(newcomer, typed, problem) })
	}
	keep(c, "")
	enter(c, session)
	return c.Redirect(http.StatusSeeOther, "/")
}
