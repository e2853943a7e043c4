package gradebook

import (
	"bytes"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/gradebook"
	"sparkler/classroom/sheet"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// maxNameRunes bounds what a download's name says of its content.
const maxNameRunes = 80

func (s site) showExport(c echo.Context) error {
	ch, err := readChoice(c)
	if err != nil {
		return err
	}
	export, err := s.book.Export(c.Request().Context(), door.Person(c), ch.Filter)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, ch.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, exportPage(f, export, ch))
}

func (s site) downloadGrades(c echo.Context) error {
	ch, err := readChoice(c)
	if err != nil {
		return err
	}
	missing, err := oneOf(c, "missing", "empty", "zero")
	if err != nil {
		return err
	}
	export, err := s.book.Export(c.Request().Context(), door.Person(c), ch.Filter)
	if err != nil {
		return err
	}
	layout := gradebook.Layout{Format: sheet.Format(c.QueryParam("format")), PerExercise: ch.by == "exercise", MissingAsZero: missing == "zero"}
	// The file is small, and half of it would pass for the whole.
	var file bytes.Buffer
	if err := export.Write(&file, layout); err != nil {
		return err
	}
	ending, contentType := "grades.csv", "text/csv; charset=utf-8"
	switch layout.Format {
	case sheet.XLSX:
		ending, contentType = "grades.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	case sheet.Canvas, sheet.Moodle:
		ending = "grades-" + string(layout.Format) + ".csv"
	}
	page.Download(c, fileName(export.View, ch, ending), contentType)
	return c.Blob(http.StatusOK, contentType, file.Bytes())
}

func (s site) downloadSubmissions(c echo.Context) error {
	ch, err := readChoice(c)
	if err != nil {
		return err
	}
	attempts, err := oneOf(c, "attempts", "counted", "all")
	if err != nil {
		return err
	}
	scope, err := oneOf(c, "scope", "filtered", "course")
	if err != nil {
		return err
	}
	if scope == "course" {
		ch.Filter = gradebook.Filter{CourseID: ch.CourseID, Everything: true}
	}
	archive, err := s.book.Archive(c.Request().Context(), door.Person(c), ch.Filter, attempts == "all")
	if err != nil {
		return err
	}
	page.Download(c, fileName(archive.View, ch, "submissions.zip"), "application/zip")
	c.Response().WriteHeader(http.StatusOK)
	if err = archive.Write(c.Request().Context(), c.Response()); err != nil {
		// Cutting the connection has the browser report a failed download, and not keep half an archive.
		_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Unix(1, 0))
	}
	return err
}

// fileName names a download for its course and filters, in letters, digits and hyphens.
func fileName(v gradebook.View, ch choice, ending string) string {
	about := v.Course.Title + " " + ch.Slug
	if ch.Slug == "" && ch.assignment() != "" && len(v.Groups) == 1 {
		about += v.Groups[0].Title
	}
	if i := slices.IndexFunc(v.Sections, func(s gradebook.Section) bool { return s.ID == ch.SectionID }); i >= 0 {
		about += " " + v.Sections[i].Name
	}
	runes := []rune(about)
	words := strings.FieldsFunc(string(runes[:min(len(runes), maxNameRunes)]), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return strings.Join(append(words, ending), "-")
}

// keyless is a student whom an LMS cannot tell from the file, and why.
type keyless struct {
	gradebook.Student
	reason string
}

func withoutKey(e gradebook.Export, format sheet.Format) (students []keyless) {
	for _, r := range e.Rows {
		if reason := sheet.MissingKey(format, r.Student.Student); reason != "" {
			students = append(students, keyless{r.Student, reason})
		}
	}
	return students
}

func unsettled(e gradebook.Export) (students int) {
	for _, r := range e.Rows {
		if r.Total.Waiting || r.Total.Held {
			students++
		}
	}
	return students
}

func unmarked(e gradebook.Export) (students int) {
	for _, r := range e.Rows {
		if r.Total.Unmarked {
			students++
		}
	}
	return students
}

func describeView(v gradebook.View) string {
	exercises := 0
	for _, g := range v.Groups {
		exercises += len(g.Exercises)
	}
	return page.Count(v.Matched, "student") + " and " + page.Count(exercises, "exercise")
}
