package gradebook

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/gradebook"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// overrideForm is the page's two forms, with what was typed in them.
type overrideForm struct {
	frame    page.Frame
	student  gradebook.Student
	standing gradebook.Standing

	grade, reason, removalReason string
	problem, removalProblem      string
}

func (s site) overrideForm(c echo.Context, p gradebook.Place) (form overrideForm, err error) {
	if form.student, form.standing, err = s.book.Standing(c.Request().Context(), door.Person(c), p); err != nil {
		return form, err
	}
	if form.standing.Overridden {
		form.grade = points(form.standing.Points)
		if form.standing.Exercise.Points == 0 {
			form.grade = exact(form.standing.Score)
		}
	}
	form.frame, err = s.framer.Frame(c, p.CourseID)
	return form, err
}

func (s site) showOverride(c echo.Context) error {
	p, err := readPlace(c)
	if err != nil {
		return err
	}
	form, err := s.overrideForm(c, p)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, overridePage(form))
}

func (s site) setOverride(c echo.Context) error {
	p, err := readPlace(c)
	if err != nil {
		return err
	}
	typed, err := page.Form(c)
	if err != nil {
		return err
	}
	grade, reason := typed.Get("grade"), typed.Get("reason")
	refusal := s.book.SetOverride(c.Request().Context(), door.Person(c), p, grade, reason)
	return s.answerOverride(c, p, refusal, "The override is saved.", func(form *overrideForm, problem string) {
		form.grade, form.reason, form.problem = grade, reason, problem
	})
}

func (s site) removeOverride(c echo.Context) error {
	p, err := readPlace(c)
	if err != nil {
		return err
	}
	typed, err := page.Form(c)
	if err != nil {
		return err
	}
	reason := typed.Get("why")
	refusal := s.book.RemoveOverride(c.Request().Context(), door.Person(c), p, reason)
	return s.answerOverride(c, p, refusal, "The override is removed.", func(form *overrideForm, problem string) {
		form.removalReason, form.removalProblem = reason, problem
	})
}

// answerOverride leads back to the student's page, or shows the refused form as refill leaves it.
func (s site) answerOverride(c echo.Context, p gradebook.Place, refusal error, done string, refill func(*overrideForm, string)) error {
	form, err := s.overrideForm(c, p)
	if err != nil {
		return err
	}
	if refusal == nil {
		return page.Done(c, studentLink(form.frame, p.StudentID)+"#exercise-"+p.Slug, done)
	}
	return page.Refuse(c, refusal, func(problem string) templ.Component {
		refill(&form, problem)
		return overridePage(form)
	})
}

func gradeLabel(worth float64) string {
	if worth == 0 {
		return "Percentage"
	}
	return "Points, out of " + points(worth)
}
