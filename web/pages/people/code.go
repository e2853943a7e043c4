package people

import (
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/web/internal/page"
)

func showCode(c echo.Context, v visit) error { return v.render(c, codePage(v)) }

func (s site) changeCode(c echo.Context, v visit) (err error) {
	ctx, message := c.Request().Context(), ""
	switch v.form.Get("do") {
	case "open":
		message, err = "New students can join.", s.Roster.SetJoinable(ctx, v.Person, v.Course.ID, true)
	case "close":
		message, err = "The class is closed to new students.", s.Roster.SetJoinable(ctx, v.Person, v.Course.ID, false)
	case "change":
		message = "The class has a new code. Its members can sign in with the old one too."
		_, err = s.Roster.ChangeCode(ctx, v.Person, v.Course.ID)
	default:
		err = classroom.Errorf(classroom.Invalid, "Choose whether to open, close or change the code.")
	}
	if err != nil {
		return refuse(c, v, err, showCode)
	}
	return page.Done(c, v.Link("/people/code"), message)
}
