package gradebook

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/audit"
	"sparkler/classroom/gradebook"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showAudit(c echo.Context) (err error) {
	var filter audit.Filter
	if filter.CourseID, err = door.CourseID(c); err != nil {
		return err
	}
	if echo.QueryParamsBinder(c).Int64("student", &filter.SubjectID).Int64("before", &filter.Before).BindError() != nil {
		return classroom.Errorf(classroom.Invalid, `"student" and "before" must be numbers.`)
	}
	ctx, who := c.Request().Context(), door.Person(c)
	entries, err := s.book.Log(ctx, who, filter)
	if err != nil {
		return err
	}
	students, err := s.book.Students(ctx, who, filter.CourseID)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, filter.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, auditPage(f, filter, entries, students))
}

func isStudent(students []gradebook.Student, id int64) bool {
	return slices.ContainsFunc(students, func(s gradebook.Student) bool { return s.ID == id })
}

func actor(name string) string { return cmp.Or(name, "somebody who was erased") }

func auditLink(f page.Frame, subjectID, before int64) string {
	return choice{}.link(f, "/audit", "student", idOrEmpty(subjectID), "before", idOrEmpty(before))
}
