package pages

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showJoin(c echo.Context) error {
	typed, err := s.readForm(c)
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
	if who := door.Person(c); who.ID != 0 {
		card, err := s.Accounts.UsesCard(c.Request().Context(), who.ID)
		if err != nil {
			return err
		}
		return page.Render(c, http.StatusOK, joinAsPage(who.Name, card, typed))
	}
	return page.Render(c, http.StatusOK, joinPage(typed))
}

func (s site) join(c echo.Context) error {
	typed, err := s.readForm(c)
	if err != nil {
		return err
	}
	// A form with a name is for that name, whoever left this browser signed in.
	if door.Person(c).ID != 0 && !c.Request().Form.Has("name") {
		return s.joinAs(c, typed)
	}
	session, err := s.Accounts.Join(c.Request().Context(), typed.Credentials)
	if err != nil {
		return refuse(c, joinPage, typed, err)
	}
	return s.admit(c, session, typed)
}

func (s site) joinAs(c echo.Context, typed form) error {
	ctx, who := c.Request().Context(), door.Person(c)
	card, err := s.Accounts.UsesCard(ctx, who.ID)
	if err != nil {
		return err
	}
	admission, err := s.Accounts.JoinAs(ctx, who, typed.Credentials)
	if err != nil {
		return refuse(c, func(f form) templ.Component { return joinAsPage(who.Name, card, f) }, typed, err)
	}
	if admission.Session.Token != "" {
		door.SetSession(c, admission.Session)
	}
	message := "You are in this course already."
	if admission.SignInName != "" {
		message = "You have joined. With this course's code, you sign in as “" + admission.SignInName + "”."
	}
	return page.Done(c, page.In(admission.CourseID, "/"), message)
}
