package records

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showExport(c echo.Context) error {
	student, f, err := s.student(c, s.records.Student)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, exportPage(f, student))
}

func (s site) export(c echo.Context) error {
	student, _, err := s.student(c, s.records.Student)
	if err != nil {
		return err
	}
	archive, err := s.records.Export(c.Request().Context(), door.Person(c), student.Course.ID, student.ID)
	if err != nil {
		return err
	}
	words := strings.FieldsFunc(student.Name, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	page.Download(c, strings.Join(append(words, "data.zip"), "-"), "application/zip")
	return archive.Write(c.Request().Context(), c.Response())
}
