package people

import (
	"fmt"
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/classroom/roster"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// invited is somebody who has opened an invitation.
type invited struct {
	roster.Offer
	// who is the zero Person for a stranger.
	who         account.Person
	usesCard    bool
	token, name string
}

func (s site) readInvitation(c echo.Context) (in invited, err error) {
	if _, err := page.Form(c); err != nil {
		return in, err
	}
	in = invited{who: door.Person(c), token: c.FormValue("token"), name: c.FormValue("name")}
	if in.Offer, err = s.Roster.Offer(c.Request().Context(), in.token); err != nil {
		return in, err
	}
	in.usesCard, err = s.Accounts.UsesCard(c.Request().Context(), in.who.ID)
	return in, err
}

func (s site) showInvitation(c echo.Context) error {
	in, err := s.readInvitation(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, acceptPage(in, ""))
}

func (s site) accept(c echo.Context) error {
	in, err := s.readInvitation(c)
	if err != nil {
		return err
	}
	typed := account.Credentials{Name: in.name, Password: c.FormValue("password"), Address: door.Address(c)}
	welcome, err := s.Roster.Accept(c.Request().Context(), in.who, in.token, typed)
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return acceptPage(in, problem) })
	}
	if welcome.Session.Token != "" {
		door.SetSession(c, welcome.Session)
	}
	return page.Done(c, page.In(welcome.CourseID, "/people"), fmt.Sprintf(
		"You are now an %s of this course. Note how to sign in again: the class code %s, the name “%s” and your password.",
		welcome.Role, welcome.Code, welcome.SignInName))
}
