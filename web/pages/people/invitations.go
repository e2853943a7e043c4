package people

import (
	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/web/internal/page"
)

func (s site) showInvitations(c echo.Context, v visit) error { return s.listInvitations(c, v, "") }

// listInvitations shows the link of an invitation that has just been made, unless token is empty.
func (s site) listInvitations(c echo.Context, v visit, token string) error {
	invitations, err := s.Roster.Invitations(c.Request().Context(), v.Person, v.Course.ID)
	if err != nil {
		return err
	}
	return v.render(c, invitationsPage(v, invitations, token))
}

func (s site) invite(c echo.Context, v visit) error {
	token, err := s.Roster.Invite(c.Request().Context(), v.Person, v.Course.ID, course.Role(v.form.Get("role")), v.form.Get("note"))
	if err != nil {
		return refuse(c, v, err, s.showInvitations)
	}
	v.form = nil
	return s.listInvitations(c, v, token)
}

func (s site) withdraw(c echo.Context, v visit) error {
	if err := s.Roster.Withdraw(c.Request().Context(), v.Person, v.Course.ID, v.id); err != nil {
		return refuse(c, v, err, s.showInvitations)
	}
	return page.Done(c, v.Link("/people/invitations"), "The invitation is withdrawn.")
}
