package records

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/record"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showMerge(c echo.Context) error {
	from, f, err := s.student(c, s.records.ToMerge)
	if err != nil {
		return err
	}
	if !c.QueryParams().Has("into") {
		return s.choose(c, f, from, nil)
	}
	plan, err := s.plan(c, from, c.QueryParam("into"))
	if err != nil {
		return s.choose(c, f, from, err)
	}
	return page.Render(c, http.StatusOK, mergePage(f, plan, ""))
}

func (s site) merge(c echo.Context) error {
	from, f, err := s.student(c, s.records.ToMerge)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	plan, err := s.plan(c, from, form.Get("into"))
	if err != nil {
		return s.choose(c, f, from, err)
	}
	if form.Get("confirm") != "yes" {
		return page.Refuse(c, errUnconfirmed, func(problem string) templ.Component { return mergePage(f, plan, problem) })
	}
	if plan, err = s.records.Merge(c.Request().Context(), door.Person(c), from.Course.ID, from.ID, plan.Into.ID); err != nil {
		return err
	}
	return page.Done(c, link(f, plan.Into, ""), from.Name+" is merged into "+plan.Into.Name+", who now has the work of both.")
}

func (s site) plan(c echo.Context, from record.Student, into string) (record.Plan, error) {
	id, err := strconv.ParseInt(into, 10, 64)
	if err != nil {
		return record.Plan{}, classroom.Errorf(classroom.Invalid, "Choose the student's other account.")
	}
	return s.records.Plan(c.Request().Context(), door.Person(c), from.Course.ID, from.ID, id)
}

// choose asks for the other account, and says why if the last choice was refused.
func (s site) choose(c echo.Context, f page.Frame, from record.Student, refusal error) error {
	others, err := s.records.Candidates(c.Request().Context(), door.Person(c), from.Course.ID, from.ID)
	if err != nil {
		return err
	}
	show := func(problem string) templ.Component { return choicePage(f, from, others, problem) }
	if refusal != nil {
		return page.Refuse(c, refusal, show)
	}
	return page.Render(c, http.StatusOK, show(""))
}

func describe(c record.Candidate) string {
	text := c.Name + " ("
	if c.Known != "" {
		text += c.Known + ", "
	}
	if c.Removed {
		text += "removed, "
	}
	return text + page.Count(c.Submissions, "submission") + ")"
}
