package courses

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/term"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func readNext(form url.Values) term.Next {
	return term.Next{Settings: readSettings(form), FirstDate: form.Get("first_date"), Staff: form.Has("staff")}
}

func (s site) showCopy(c echo.Context) error { return s.renderCopy(c, readNext(c.QueryParams()), nil) }

func (s site) renderCopy(c echo.Context, typed term.Next, refusal error) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	original, err := s.terms.Original(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, id)
	if err != nil {
		return err
	}
	if refusal != nil {
		return page.Refuse(c, refusal, func(problem string) templ.Component { return copyPage(f, original, typed, problem) })
	}
	typed.TimeZone = cmp.Or(typed.TimeZone, original.TimeZone)
	return page.Render(c, http.StatusOK, copyPage(f, original, typed, ""))
}

func (s site) previewCopy(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	typed := readNext(c.QueryParams())
	preview, err := s.terms.Preview(c.Request().Context(), door.Person(c), id, typed)
	if err != nil {
		return s.renderCopy(c, typed, err)
	}
	f, err := s.framer.Frame(c, id)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, previewPage(f, preview))
}

func (s site) copy(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	typed := readNext(form)
	made, err := s.terms.Copy(c.Request().Context(), door.Person(c), id, typed)
	if err != nil {
		return s.renderCopy(c, typed, err)
	}
	return page.Done(c, page.In(made, "/assignments"), "This is the new course. Check its dates against the term's holidays, then bring the class in under People.")
}

// choices are a copy's settings as a form's names and values.
func choices(next term.Next) []string {
	fields := []string{"title", next.Title, "time_zone", next.TimeZone, "first_date", next.FirstDate}
	if next.Staff {
		fields = append(fields, "staff", "on")
	}
	return fields
}

func contents(o term.Original) string {
	return page.Count(o.Exercises, "exercise") + ", " + page.Count(o.Assignments, "assignment") + " and " + page.Count(o.Sections, "section")
}

func staffNames(o term.Original) string {
	names := make([]string, len(o.Staff))
	for i, who := range o.Staff {
		names[i] = who.Name
	}
	return strings.Join(names, ", ")
}

// distance writes how far the dates move, in weeks where they keep their weekdays.
func distance(days int) string {
	direction := " later"
	if days < 0 {
		days, direction = -days, " earlier"
	}
	if days%7 == 0 {
		return page.Count(days/7, "week") + direction
	}
	return page.Count(days, "day") + direction
}
