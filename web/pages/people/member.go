package people

import (
	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/classroom/roster"
	"sparkler/web/internal/page"
)

func (s site) showMember(c echo.Context, v visit) error {
	m, err := s.Roster.Member(c.Request().Context(), v.Person, v.Course.ID, v.id)
	if err != nil {
		return err
	}
	return v.render(c, memberPage(v, m))
}

// changed ends a form of a member's page.
func (s site) changed(c echo.Context, v visit, err error, message string) error {
	if err != nil {
		return refuse(c, v, err, s.showMember)
	}
	return page.Done(c, v.memberLink(v.id, ""), message)
}

func (s site) rename(c echo.Context, v visit) error {
	err := s.Roster.Rename(c.Request().Context(), v.Person, v.Course.ID, v.id, v.form.Get("name"))
	return s.changed(c, v, err, "The name is saved. Tell them the name to sign in with; their password is the same.")
}

func (s site) setDetails(c echo.Context, v visit) error {
	err := s.Roster.SetDetails(c.Request().Context(), v.Person, v.Course.ID, v.id, roster.Details{
		First: v.form.Get("first"), Last: v.form.Get("last"), Login: v.form.Get("login"), Email: v.form.Get("email"),
		Number: v.form.Get("number"), CanvasID: v.form.Get("canvas"),
	})
	return s.changed(c, v, err, "The roster fields are saved.")
}

func (s site) setRole(c echo.Context, v visit) error {
	role := course.Role(v.form.Get("role"))
	err := s.Roster.SetRole(c.Request().Context(), v.Person, v.Course.ID, v.id, role)
	if err == nil && v.id == v.Person.ID && !role.Staff() {
		return page.Done(c, v.Link("/"), "You are now a student of this course.")
	}
	return s.changed(c, v, err, "The role is saved.")
}

func (s site) remove(c echo.Context, v visit) error {
	return s.changed(c, v, s.Roster.Remove(c.Request().Context(), v.Person, v.Course.ID, v.id), "Removed from the course.")
}

func (s site) restore(c echo.Context, v visit) error {
	return s.changed(c, v, s.Roster.Restore(c.Request().Context(), v.Person, v.Course.ID, v.id), "Restored to the course.")
}
