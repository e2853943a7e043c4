package people

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/roster"
	"sparkler/web/internal/page"
)

func (s site) showList(c echo.Context, v visit) error {
	section, err := number(c.QueryParam("section"))
	if err != nil {
		return err
	}
	filter := roster.Filter{Search: c.QueryParam("q"), SectionID: section}
	list, err := s.Roster.List(c.Request().Context(), v.Person, v.Course.ID, filter)
	if err != nil {
		return err
	}
	ticked := map[string]bool{}
	for _, id := range v.form["person"] {
		ticked[id] = true
	}
	return v.render(c, listPage(v, filter, list, ticked))
}

func (s site) move(c echo.Context, v visit) error {
	people, err := numbers(v.form["person"])
	if err != nil {
		return err
	}
	section, err := number(v.form.Get("to"))
	if err != nil {
		return err
	}
	moved, err := s.Roster.Move(c.Request().Context(), v.Person, v.Course.ID, people, roster.Move(v.form.Get("move")), section)
	if err != nil {
		return refuse(c, v, err, s.showList)
	}
	back := v.Link("/people", "q", c.QueryParam("q"), "section", c.QueryParam("section"))
	return page.Done(c, back, fmt.Sprintf("Changed the sections of %s.", page.Count(moved, "student")))
}

// filtered returns an address that keeps the list's filter.
func (v visit) filtered(path string, f roster.Filter) string {
	return v.Link(path, "q", f.Search, "section", page.Number(f.SectionID))
}
