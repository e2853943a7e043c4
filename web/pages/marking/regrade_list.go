package marking

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) list(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	backlogs, err := s.regrades.Backlogs(ctx, who, courseID)
	if err != nil {
		return err
	}
	regrades, err := s.regrades.List(ctx, who, courseID)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, listPage(f, backlogs, regrades))
}
