package accounts

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/web/door"
	"sparkler/web/internal/page"
	"sparkler/web/openid"
)

const (
	ssoPath      = "/signin/sso"
	callbackPath = ssoPath + "/callback"
	joinPath     = ssoPath + "/join"
	// ssoCookie holds a sealed flow while the browser is at the provider, and then perhaps a sealed newcomer.
	ssoCookie = "sparkler_sso"
	// maxNext keeps that cookie within what browsers store.
	maxNext = 400
)

const noticeOfVoiding = "From now on, sign in this way: your sign-in card or earlier password no longer works. You can set a new password on your account's page."

func (s site) withProvider(handler echo.HandlerFunc) echo.HandlerFunc {
	if s.Provider != nil {
		return handler
	}
	return func(echo.Context) error {
		return classroom.Errorf(classroom.NotFound, "This server has no single sign-on. Sign in with your password.")
	}
}

// keep stores a sealed text in the browser, or removes it when it is empty.
func keep(c echo.Context, sealed string) {
	life := int(openid.Life.Seconds())
	if sealed == "" {
		life = -1
	}
	door.SetCookie(c, ssoCookie, ssoPath, sealed, life)
}

func kept(c echo.Context) string {
	if cookie, err := c.Cookie(ssoCookie); err == nil {
		return cookie.Value
	}
	return ""
}

// start returns the provider's address for an errand. The callback is on the
// host that the browser used, which alone has its cookie; the provider accepts only a registered one.
func (s site) start(c echo.Context, errand openid.Errand) (string, error) {
	errand.Callback = c.Scheme() + "://" + c.Request().Host + callbackPath
	address, sealed, err := s.Provider.Start(c.Request().Context(), errand)
	if err == nil {
		keep(c, sealed)
	}
	return address, err
}

func failed(c echo.Context, errand openid.Errand, err error) error {
	return page.Refuse(c, err, func(problem string) templ.Component { return failedPage(errand, problem) })
}

// startSignIn is reached by a link, because the pages' policy lets no form lead to another site.
func (s site) startSignIn(c echo.Context) error {
	errand := openid.Errand{Next: page.LocalPath(c.QueryParam("next"))}
	if len(errand.Next) > maxNext {
		errand.Next = "/"
	}
	address, err := s.start(c, errand)
	if err != nil {
		return failed(c, errand, err)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

// startLink needs a form, for the password. So it ends on a page of ours, which moves on by itself.
func (s site) startLink(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	proof := account.Proof{Session: door.SessionToken(c), Password: form.Get("confirm")}
	if err := s.Accounts.Confirm(c.Request().Context(), door.Person(c), proof); err != nil {
		return s.refuse(c, waysPart, err)
	}
	address, err := s.start(c, openid.Errand{Next: back(c, "/account"), Session: proof.Session})
	if err != nil {
		return s.refuse(c, waysPart, err)
	}
	c.Response().Header().Set("Refresh", "0; url="+address)
	return page.Render(c, http.StatusOK, leavingPage(address))
}

func (s site) callback(c echo.Context) error {
	ctx := c.Request().Context()
	claims, errand, err := s.Provider.Finish(ctx, kept(c), c.QueryParams(), door.Address(c))
	if err != nil {
		return failed(c, errand, err)
	}
	keep(c, "")
	if errand.Session != "" {
		who := door.Person(c)
		if who.ID == 0 || errand.Session != door.SessionToken(c) {
			return failed(c, errand, classroom.Errorf(classroom.Forbidden, "Nothing was linked, because this browser is no longer signed in as it was when the linking began."))
		}
		arrival, err := s.Links.Link(ctx, who, claims)
		if err != nil {
			return failed(c, errand, err)
		}
		enter(c, arrival.Session)
		message := "You can now sign in as " + claims.Label() + "."
		if arrival.PasswordVoided {
			message += " " + noticeOfVoiding
		}
		return page.Done(c, errand.Next, message)
	}

	arrival, err := s.Links.SignIn(ctx, claims)
	if err != nil {
		return failed(c, errand, err)
	}
	if arrival.Session.Token == "" {
		keep(c, s.Provider.Hold(openid.Newcomer{Claims: claims, Unmatched: arrival.Unmatched}))
		return c.Redirect(http.StatusSeeOther, page.In(0, joinPath, "code", codeIn(errand.Next)))
	}
	enter(c, arrival.Session)
	if arrival.PasswordVoided {
		if codeIn(errand.Next) != "" {
			// A roster has let them in, so there is nothing left to join.
			errand.Next = "/"
		}
		return page.Done(c, errand.Next, noticeOfVoiding)
	}
	return c.Redirect(http.StatusSeeOther, s.Framer.Landing(ctx, arrival.Session, errand.Next))
}

func (s site) unlink(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	if err := s.Links.Unlink(c.Request().Context(), door.Person(c), id); err != nil {
		return s.refuse(c, waysPart, err)
	}
	return page.Done(c, back(c, "/account"), "Single sign-on is unlinked.")
}
