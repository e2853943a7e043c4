package assignments

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// newForm offers an assignment's own exercises, and then those that are in none.
func (s site) newForm(c echo.Context, f page.Frame, a assignment.Assignment, fields url.Values) (form, error) {
	choices, err := s.store.Choices(c.Request().Context(), f.Person, f.Course.ID)
	own := make([]course.Entry, len(a.Exercises))
	for i, item := range a.Exercises {
		own[i] = item.Entry
	}
	choices.Exercises = slices.Concat(own, choices.Exercises)
	return form{Values: fields, Choices: choices, id: a.ID, address: door.Computer(c).Address.String()}, err
}

func (s site) showNew(c echo.Context) error {
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	return s.showEdit(c, f, assignment.Assignment{})
}

func (s site) showEdit(c echo.Context, f page.Frame, a assignment.Assignment) error {
	shown, err := s.newForm(c, f, a, fieldsOf(a, f.Course.Zone()))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, editPage(f, shown, ""))
}

func (s site) create(c echo.Context) error {
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	return s.save(c, f, assignment.Assignment{}, func(a assignment.Assignment) (int64, string, error) {
		id, err := s.store.Create(c.Request().Context(), f.Person, a)
		if a.Published {
			return id, "Published. Students see it from its opening time.", err
		}
		return id, "Saved as a draft. Students see nothing of it until you publish it.", err
	})
}

func (s site) update(c echo.Context, f page.Frame, old assignment.Assignment) error {
	return s.save(c, f, old, func(a assignment.Assignment) (int64, string, error) {
		return a.ID, "Saved.", s.store.Update(c.Request().Context(), f.Person, a)
	})
}

// save reads the posted form and has it stored, or shows it again as it was typed.
func (s site) save(c echo.Context, f page.Frame, old assignment.Assignment, store func(assignment.Assignment) (id int64, report string, err error)) error {
	fields, err := page.Form(c)
	if err != nil {
		return err
	}
	sent, err := s.newForm(c, f, old, fields)
	if err != nil {
		return err
	}
	again := func(problem string) templ.Component { return editPage(f, sent, problem) }
	a, notes, err := sent.read(f.Course)
	if err != nil {
		return page.Refuse(c, err, again)
	}
	id, report, err := store(a)
	if err != nil {
		return page.Refuse(c, err, again)
	}
	return page.Done(c, address(id), strings.TrimSpace(report+" "+notes))
}
