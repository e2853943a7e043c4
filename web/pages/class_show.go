package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type class struct {
	students []submission.Totals
	held     []submission.Receipt
	// joinURL is where students go, and localOnly says that only this computer can.
	joinURL   string
	localOnly bool
}

func (s site) showClass(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	var shown class
	if shown.students, err = s.Submissions.Class(ctx, who, courseID); err != nil {
		return err
	}
	if shown.held, err = s.Submissions.Held(ctx, who, courseID); err != nil {
		return err
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	address, localOnly := page.ServerAddress(c, s.ClassURL)
	shown.joinURL, shown.localOnly = address+"/join", localOnly
	return page.Render(c, http.StatusOK, classPage(f, shown))
}
