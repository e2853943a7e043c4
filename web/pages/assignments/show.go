package assignments

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/web/internal/page"
)

func (s site) list(c echo.Context) error {
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	plan, err := s.store.Plan(c.Request().Context(), f.Person, f.Course.ID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, listPage(f, plan.Assignments, s.db.Now()))
}

func (s site) show(c echo.Context, f page.Frame, a assignment.Assignment) error {
	turnout, err := s.store.Turnout(c.Request().Context(), f.Person, a.ID)
	if err != nil {
		return err
	}
	students, err := s.store.Students(c.Request().Context(), f.Person, a.ID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, showPage(f, a, students, turnout, s.db.Now()))
}

func (s site) publish(c echo.Context, f page.Frame, a assignment.Assignment) error {
	if err := s.store.Publish(c.Request().Context(), f.Person, a.ID, true); err != nil {
		return err
	}
	return page.Done(c, address(a.ID), "Published. Students see it from its opening time.")
}

func (s site) unpublish(c echo.Context, f page.Frame, a assignment.Assignment) error {
	if err := s.store.Publish(c.Request().Context(), f.Person, a.ID, false); err != nil {
		return err
	}
	return page.Done(c, address(a.ID), "It is a draft again. Students no longer see it, and their work is kept.")
}

func (s site) showDelete(c echo.Context, f page.Frame, a assignment.Assignment) error {
	if _, err := s.framer.Courses.AsInstructor(c.Request().Context(), f.Person, a.CourseID); err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, deletePage(f, a))
}

func (s site) delete(c echo.Context, f page.Frame, a assignment.Assignment) error {
	if err := s.store.Delete(c.Request().Context(), f.Person, a.ID); err != nil {
		return err
	}
	return page.Done(c, f.Link("/assignments"), "Deleted “"+a.Title+"”. Its exercises and submissions are kept.")
}
