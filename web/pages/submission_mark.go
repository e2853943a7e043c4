package pages

import (
	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// plea is a request for a second look that was refused.
type plea struct{ reason, problem string }

func (s site) askSecondLook(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	refusal := s.Marking.Ask(c.Request().Context(), door.Person(c), id, form.Get("reason"))
	if refusal == nil {
		return page.Done(c, submissionAddress(id), "Your request was sent. The answer will appear on this page, and your course page will point to it.")
	}
	v, err := s.viewSubmission(c)
	if err != nil {
		return err
	}
	if v.marking == nil || !v.isOwn() {
		return refusal
	}
	return page.Refuse(c, refusal, func(problem string) templ.Component {
		v.plea = plea{form.Get("reason"), problem}
		return submissionPage(v)
	})
}
