package tutor

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/tutoring"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func address(assignmentID int64) string {
	return "/assignments/" + page.Number(assignmentID) + "/tutor"
}

func (s site) overview(c echo.Context) (f page.Frame, o tutoring.Overview, err error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return f, o, err
	}
	if o, err = s.Store.Overview(c.Request().Context(), door.Person(c), id); err != nil {
		return f, o, err
	}
	f, err = s.framer.Frame(c, o.Assignment.CourseID)
	return f, o, err
}

func (s site) showOverview(c echo.Context) error {
	f, o, err := s.overview(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, overviewPage(f, o, o.Setting, s.Assistant.On(), ""))
}

func (s site) set(c echo.Context) error {
	f, o, err := s.overview(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	typed := tutoring.Setting{On: form.Has("on"), PerStudent: form.Get("per_student"), PerClass: form.Get("per_class")}
	switch err := s.Store.Set(c.Request().Context(), f.Person, o.Assignment.ID, typed); {
	case classroom.CodeOf(err) == classroom.Forbidden:
		return err
	case err != nil:
		return page.Refuse(c, err, func(problem string) templ.Component { return overviewPage(f, o, typed, s.Assistant.On(), problem) })
	}
	return page.Done(c, address(o.Assignment.ID), "Saved.")
}

func (s site) showTranscript(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	student, err := door.PathID(c, "student")
	if err != nil {
		return err
	}
	t, err := s.Store.Transcript(c.Request().Context(), door.Person(c), id, student)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, t.Assignment.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, transcriptPage(f, t))
}
