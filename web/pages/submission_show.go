package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showSubmission(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	shown, err := s.Submissions.Get(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, shown.Exercise.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, submissionPage(f, shown))
}
