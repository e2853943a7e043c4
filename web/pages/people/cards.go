package people

import (
	"github.com/labstack/echo/v4"

	"sparkler/classroom/roster"
)

// makeCards asks for confirmation, until the form carries the proof of it.
func (s site) makeCards(c echo.Context, v visit) (err error) {
	var chosen roster.Selection
	if chosen.People, err = numbers(v.form["person"]); err != nil {
		return err
	}
	if chosen.SectionID, err = number(v.form.Get("section")); err != nil {
		return err
	}
	ctx := c.Request().Context()
	confirm := func(c echo.Context, v visit) error {
		reset, err := s.Roster.PreviewReset(ctx, v.Person, v.Course.ID, chosen)
		if err != nil {
			return refuse(c, v, err, s.showList)
		}
		return v.render(c, resetPage(v, reset))
	}
	if !v.form.Has("proof") {
		return confirm(c, v)
	}
	cards, err := s.Roster.ResetPasswords(ctx, v.Person, v.Course.ID, chosen, v.form.Get("proof"))
	if err != nil {
		return refuse(c, v, err, confirm)
	}
	return v.render(c, cardsPage(v, cards, ""))
}
