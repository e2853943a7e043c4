package people

import (
	"github.com/labstack/echo/v4"

	"sparkler/web/internal/page"
)

func (s site) showSections(c echo.Context, v visit) error {
	sections, err := s.Roster.Sections(c.Request().Context(), v.Person, v.Course.ID)
	if err != nil {
		return err
	}
	return v.render(c, sectionsPage(v, sections))
}

func (s site) sectionChanged(c echo.Context, v visit, err error, message string) error {
	if err != nil {
		return refuse(c, v, err, s.showSections)
	}
	return page.Done(c, v.Link("/people/sections"), message)
}

func (s site) addSection(c echo.Context, v visit) error {
	_, err := s.Roster.AddSection(c.Request().Context(), v.Person, v.Course.ID, v.form.Get("section"))
	return s.sectionChanged(c, v, err, "The section is made. To fill it, select students under Members.")
}

func (s site) renameSection(c echo.Context, v visit) error {
	err := s.Roster.RenameSection(c.Request().Context(), v.Person, v.Course.ID, v.id, v.form.Get("name"))
	return s.sectionChanged(c, v, err, "The section is renamed.")
}

func (s site) deleteSection(c echo.Context, v visit) error {
	err := s.Roster.DeleteSection(c.Request().Context(), v.Person, v.Course.ID, v.id)
	return s.sectionChanged(c, v, err, "The section is deleted. Its students are still in the course.")
}
