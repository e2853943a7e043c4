package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
)

func (h handlers) hints(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	hints, err := h.Submissions.Hints(c.Request().Context(), door.Person(c), courseID, c.Param("id"))
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, hints)
}
