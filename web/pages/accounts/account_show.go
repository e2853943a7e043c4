package accounts

import (
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// The parts of the account's page that have a form.
const (
	waysPart     = "ways"
	passwordPart = "password"
	keysPart     = "keys"
)

type accountView struct {
	page.Frame
	account.Overview
	// issuer is the provider's, or empty without single sign-on.
	issuer string
	// refused is the part whose form is shown again, with what was typed and the problem.
	refused, problem string
	typed            url.Values
}

func (v accountView) problemIn(part string) string {
	if part == v.refused {
		return v.problem
	}
	return ""
}

func (v accountView) canLink() bool {
	for _, link := range v.Links {
		if link.Issuer == v.issuer {
			return false
		}
	}
	return v.issuer != ""
}

func hostOf(issuer string) string {
	if u, err := url.Parse(issuer); err == nil {
		return u.Host
	}
	return issuer
}

func (s site) frame(c echo.Context) (page.Frame, error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return page.Frame{}, err
	}
	return s.Framer.Frame(c, courseID)
}

// back returns the address of one of these pages in the course that the request is in.
func back(c echo.Context, path string) string {
	courseID, _ := door.CourseID(c) // A bad one is left out.
	return page.In(courseID, path)
}

func (s site) view(c echo.Context) (v accountView, err error) {
	if v.Frame, err = s.frame(c); err != nil {
		return v, err
	}
	if s.Provider != nil {
		v.issuer = s.Provider.Issuer()
	}
	v.Overview, err = s.Accounts.Overview(c.Request().Context(), v.Person)
	return v, err
}

func (s site) showAccount(c echo.Context) error {
	v, err := s.view(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, accountPage(v))
}

// refuse shows the account's page again, with a problem in one of its parts.
func (s site) refuse(c echo.Context, part string, cause error) error {
	v, err := s.view(c)
	if err != nil {
		return err
	}
	return page.Refuse(c, cause, func(problem string) templ.Component {
		v.refused, v.problem, v.typed = part, problem, c.Request().PostForm
		return accountPage(v)
	})
}

// enter hands the browser a session, and closes the sockets of any that it replaced.
func enter(c echo.Context, session account.Session) {
	door.SetSession(c, session)
	door.CloseEndedSockets(c, session.Person.ID)
}

// newPassword returns the password that was typed twice.
func newPassword(form url.Values) (string, error) {
	if form.Get("password") != form.Get("again") {
		return "", classroom.Errorf(classroom.Invalid, "The two new passwords differ. Type the same one twice.")
	}
	return form.Get("password"), nil
}

func (s site) changePassword(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	password, err := newPassword(form)
	if err != nil {
		return s.refuse(c, passwordPart, err)
	}
	proof := account.Proof{Session: door.SessionToken(c), Password: form.Get("current")}
	session, err := s.Accounts.ChangePassword(c.Request().Context(), door.Person(c), proof, password)
	if err != nil {
		return s.refuse(c, passwordPart, err)
	}
	enter(c, session)
	return page.Done(c, back(c, "/account"), "Your new password is set, and you are signed out everywhere else.")
}

func (s site) signOutEverywhere(c echo.Context) error {
	who := door.Person(c)
	if err := s.Accounts.SignOutEverywhere(c.Request().Context(), who); err != nil {
		return err
	}
	door.CloseEndedSockets(c, who.ID)
	door.ClearSession(c)
	return page.Render(c, http.StatusOK, signedOutPage())
}
