package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/web/door"
)

// orCourseList sends somebody who is in no course to the page that says what to
// do about it, where show would tell them that there is no such course.
func (s site) orCourseList(show echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		refusal := show(c)
		if classroom.CodeOf(refusal) != classroom.NotFound {
			return refusal
		}
		if theirs, err := s.Courses.Courses(c.Request().Context(), door.Person(c)); err != nil || len(theirs) > 0 {
			return refusal
		}
		return c.Redirect(http.StatusSeeOther, "/courses")
	}
}
