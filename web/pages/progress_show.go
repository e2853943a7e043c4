package pages

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showProgress(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	var filter submission.Filter
	var err error
	if filter.CourseID, err = door.CourseID(c); err != nil {
		return err
	}
	if echo.QueryParamsBinder(c).Int64("student", &filter.PersonID).Int64("before", &filter.Before).BindError() != nil {
		return classroom.Errorf(classroom.Invalid, `"student" and "before" must be numbers.`)
	}
	progress, err := s.Submissions.Progress(ctx, who, filter.CourseID, filter.PersonID)
	if err != nil {
		return err
	}
	history, err := s.Submissions.List(ctx, who, filter)
	if err != nil {
		return err
	}
	comments, err := s.Comments.Counts(ctx, who, progress.PersonID)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, filter.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, progressPage(f, progress, history, comments))
}

func attempted(p submission.Progress) []submission.Standing {
	return slices.DeleteFunc(slices.Clone(p.Exercises), func(e submission.Standing) bool { return e.Attempts == 0 })
}

// sectionOf says where a person's work belongs: one's own under Progress, a student's under Class.
func sectionOf(f page.Frame, personID int64) string {
	if personID == f.Person.ID {
		return "/progress"
	}
	return "/class"
}
