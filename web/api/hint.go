package api

import (
	"github.com/labstack/echo/v4"

	"sparkler/classroom/submission"
	"sparkler/web/door"
)

func (h handlers) hints(c echo.Context) (none submission.Hints, err error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return none, err
	}
	return h.Submissions.Hints(c.Request().Context(), door.Person(c), courseID, c.Param("id"))
}
