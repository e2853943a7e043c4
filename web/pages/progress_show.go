package pages

import (
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/submission"
	"sparkler/web/door"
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
	f, err := s.frame(c, filter.CourseID)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, progressPage(f, progress, history))
}

func attempted(p submission.Progress) []submission.Standing {
	return slices.DeleteFunc(slices.Clone(p.Exercises), func(e submission.Standing) bool { return e.Attempts == 0 })
}

// sectionOf says where a person's work belongs: one's own under Progress, a student's under Class.
func (f frame) sectionOf(personID int64) string {
	if personID == f.person.ID {
		return "/progress"
	}
	return "/class"
}
