package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) retrySubmission(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	if err := s.Submissions.Requeue(c.Request().Context(), door.Person(c), id); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, "/submissions/"+page.Number(id))
}
