package assignments

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// extensionForm is the extension form: its fields as they were typed, and whom it can be for.
type extensionForm struct {
	url.Values
	students []assignment.Student
}

// student returns the one whom the form is for, if it names any.
func (f extensionForm) student() (assignment.Student, bool) {
	i := slices.IndexFunc(f.students, func(s assignment.Student) bool { return page.Number(s.ID) == f.Get("student") })
	if i < 0 {
		return assignment.Student{}, false
	}
	return f.students[i], true
}

// solutionsOut reports whether the form's student has been shown the solutions or, if it names none, anybody has.
func (f extensionForm) solutionsOut(now time.Time) bool {
	shown := func(s assignment.Student) bool { return s.Terms.SolutionsShown(now) }
	if student, ok := f.student(); ok {
		return shown(student)
	}
	return slices.ContainsFunc(f.students, shown)
}

func (f extensionForm) options() []option {
	options := []option{{"", "Choose a student"}}
	for _, s := range f.students {
		options = append(options, option{page.Number(s.ID), studentName(s)})
	}
	return options
}

func (s site) showExtensions(c echo.Context, f page.Frame, a assignment.Assignment) error {
	students, err := s.store.Students(c.Request().Context(), f.Person, a.ID)
	if err != nil {
		return err
	}
	shown := extensionForm{url.Values{"student": {c.QueryParam("student")}}, students}
	if student, ok := shown.student(); ok {
		e := student.Extension
		shown.Set("due", typed(e.Due, student.Terms.Zone))
		shown.Set("closes", typed(e.Closes, student.Terms.Zone))
		shown.Set("extra_attempts", unlessZero(float64(e.ExtraAttempts)))
		shown.Set("reason", e.Reason)
	}
	return page.Render(c, http.StatusOK, extensionsPage(f, a, shown, s.db.Now(), ""))
}

func (s site) extend(c echo.Context, f page.Frame, a assignment.Assignment) error {
	ctx := c.Request().Context()
	fields, err := page.Form(c)
	if err != nil {
		return err
	}
	students, err := s.store.Students(ctx, f.Person, a.ID)
	if err != nil {
		return err
	}
	sent := extensionForm{fields, students}
	again := func(problem string) templ.Component { return extensionsPage(f, a, sent, s.db.Now(), problem) }
	dates, note, err := assignment.ParseDates("", sent.Get("due"), sent.Get("closes"), f.Course.Zone())
	if err != nil {
		return page.Refuse(c, err, again)
	}
	e := assignment.Extension{Due: dates.Due, Closes: dates.Closes, Reason: sent.Get("reason")}
	// The store refuses a 0, as it does anybody who is not a student here.
	e.PersonID, _ = strconv.ParseInt(sent.Get("student"), 10, 64)
	if e.ExtraAttempts, err = whole(sent.Get("extra_attempts"), "The number of extra attempts"); err == nil {
		err = s.store.Extend(ctx, f.Person, a.ID, e)
	}
	if err != nil {
		return page.Refuse(c, err, again)
	}
	student, _ := sent.student()
	return page.Done(c, address(a.ID)+"/extensions", strings.TrimSpace("Saved the extension for "+student.Name+". "+note))
}

func (s site) revoke(c echo.Context, f page.Frame, a assignment.Assignment) error {
	student, err := door.PathID(c, "student")
	if err != nil {
		return err
	}
	if err := s.store.Revoke(c.Request().Context(), f.Person, a.ID, student); err != nil {
		return err
	}
	return page.Done(c, address(a.ID)+"/extensions", "Removed the extension.")
}
