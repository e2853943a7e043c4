package marking

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/marking"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// blankItems is how many empty rows the form offers.
const blankItems = 6

func describe(r *marking.Rubric) string {
	start, names := "zero", ""
	if r.FromFull {
		start = "the full mark"
	}
	if r.Anonymous {
		names = " Markers do not see names."
	}
	return fmt.Sprintf("Out of %s, starting from %s. The mark gives %s%% of the score.%s", marking.Decimal(r.OutOf), start, marking.Decimal(r.Share), names)
}

func formOf(r *marking.Rubric) marking.RubricForm {
	if r == nil {
		r = &marking.Rubric{OutOf: 10, Share: 50, SecondLooks: true}
	}
	form := marking.RubricForm{
		OutOf: marking.Decimal(r.OutOf), Share: marking.Decimal(r.Share), FromFull: r.FromFull, Anonymous: r.Anonymous, SecondLooks: r.SecondLooks,
	}
	for _, item := range r.Items {
		form.Items = append(form.Items, marking.ItemForm{ID: item.ID, Title: item.Title, Points: marking.Decimal(item.Points)})
	}
	form.Items = append(form.Items, make([]marking.ItemForm, min(blankItems, marking.MaxItems-len(form.Items)))...)
	return form
}

func itemField(name string, row int) string { return name + "-" + strconv.Itoa(row+1) }

func readRubric(form url.Values) marking.RubricForm {
	typed := marking.RubricForm{
		OutOf: form.Get("out_of"), Share: form.Get("share"), FromFull: form.Get("start") == "full",
		Anonymous: form.Has("anonymous"), SecondLooks: form.Has("second_looks"),
	}
	for row := 0; form.Has(itemField("title", row)); row++ {
		id, _ := strconv.ParseInt(form.Get(itemField("id", row)), 10, 64) // A new item has none.
		typed.Items = append(typed.Items, marking.ItemForm{
			ID: id, Title: form.Get(itemField("title", row)), Points: form.Get(itemField("points", row)), Remove: form.Has(itemField("remove", row)),
		})
	}
	return typed
}

// viewRubric admits instructors alone.
func (s site) viewRubric(c echo.Context) (pileView, error) {
	v, err := s.viewPile(c)
	if err == nil {
		_, err = s.framer.Courses.AsInstructor(c.Request().Context(), door.Person(c), v.CourseID)
	}
	return v, err
}

func (s site) editRubric(c echo.Context) error {
	v, err := s.viewRubric(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, rubricPage(v, formOf(v.Rubric)))
}

func (s site) saveRubric(c echo.Context) error {
	p, err := placeOf(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	typed := readRubric(form)
	moved, refusal := s.marks.SetRubric(c.Request().Context(), door.Person(c), p, typed)
	if refusal == nil {
		done, address := "The rubric is saved.", pilePath(p.Slug)
		if moved > 0 {
			done += " " + page.Count(moved, "mark") + " changed with it."
		}
		if form.Has("more") {
			address += "/rubric"
		}
		return page.Done(c, page.In(p.CourseID, address), done)
	}
	v, err := s.viewRubric(c)
	if err != nil {
		return err
	}
	return page.Refuse(c, refusal, func(problem string) templ.Component {
		v.problem = problem
		return rubricPage(v, typed)
	})
}
