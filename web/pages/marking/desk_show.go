package marking

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/marking"
	"sparkler/web/door"
	"sparkler/web/internal/listing"
	"sparkler/web/internal/page"
)

// deskView is one submission with the form that marks it.
type deskView struct {
	marking.Desk
	frame page.Frame
	code  listing.View
	form  marking.MarkForm
	// unsaved says that form is one that was refused.
	unsaved bool
	problem string
	// item is a new item that was refused.
	item url.Values
}

func (v deskView) address() string { return deskAddress(v.Work.ID) }

// helping reports whether the marker has gone on from their own part to the others'.
func (v deskView) helping() bool {
	return v.LeftFor(v.frame.Person.ID) == 0 && v.Script.MarkerID != v.frame.Person.ID && !v.Script.Marked
}

func (v deskView) nextLink() string {
	query := []string{"after", page.Number(v.Work.ID)}
	if v.helping() {
		query = append(query, "helping", "yes")
	}
	return v.frame.Link(pilePath(v.Slug)+"/next", query...)
}

func (v deskView) asked() bool { return slices.ContainsFunc(v.Asked, marking.Request.Open) }

func (s site) viewDesk(c echo.Context) (v deskView, err error) {
	ctx, who := c.Request().Context(), door.Person(c)
	id, err := door.PathID(c, "id")
	if err != nil {
		return v, err
	}
	if v.Desk, err = s.marks.Open(ctx, who, id); err != nil {
		return v, err
	}
	from := v.Earlier
	if v.Mark != nil {
		from, v.form.Revision = v.Mark, v.Mark.Revision
	}
	if from != nil {
		if v.form.Items, v.form.Note = from.Items, from.Note; from.Adjustment != 0 {
			v.form.Adjustment = marking.Decimal(from.Adjustment)
		}
	}
	v.code = listing.View{Address: v.address(), Files: v.Work.Files, Staff: true, Reuse: true}
	for _, saved := range v.Saved {
		v.code.Saved = append(v.code.Saved, saved.Body)
	}
	if v.code.Comments, err = s.comments.List(ctx, who, id); err != nil {
		return v, err
	}
	v.frame, err = s.framer.Frame(c, v.CourseID)
	return v, err
}

func (s site) showDesk(c echo.Context) error {
	v, err := s.viewDesk(c)
	if err != nil {
		return err
	}
	v.code.Writing = listing.Asked(c)
	return page.Render(c, http.StatusOK, deskPage(v))
}

// refuseDesk shows the desk again, once restore has put back what was typed.
func (s site) refuseDesk(c echo.Context, refusal error, restore func(*deskView)) error {
	v, err := s.viewDesk(c)
	if err != nil {
		return err
	}
	return page.Refuse(c, refusal, func(problem string) templ.Component {
		v.problem = problem
		restore(&v)
		return deskPage(v)
	})
}

// readDesk reads a form that was sent from a submission's desk.
func (s site) readDesk(c echo.Context) (id int64, p marking.Place, form url.Values, err error) {
	if id, err = door.PathID(c, "id"); err != nil {
		return 0, p, nil, err
	}
	if p, err = s.marks.PlaceOf(c.Request().Context(), door.Person(c), id); err != nil {
		return 0, p, nil, err
	}
	form, err = page.Form(c)
	return id, p, form, err
}

func (s site) saveMark(c echo.Context) error {
	id, p, form, err := s.readDesk(c)
	if err != nil {
		return err
	}
	typed := marking.MarkForm{
		Adjustment: form.Get("adjustment"), Note: form.Get("note"), Revision: form.Get("revision"), KeepNote: form.Has("keep"), Answer: form.Get("answer"),
	}
	for _, text := range form["item"] {
		item, _ := strconv.ParseInt(text, 10, 64) // What is no number is refused as item 0.
		typed.Items = append(typed.Items, item)
	}
	if err := s.marks.Save(c.Request().Context(), door.Person(c), id, typed); err != nil {
		return s.refuseDesk(c, err, func(v *deskView) {
			// The refusal has told of the other mark, so the next save may replace it.
			if classroom.CodeOf(err) == classroom.Conflict {
				typed.Revision = v.form.Revision
			}
			v.form, v.unsaved = typed, true
		})
	}
	switch {
	case typed.Answer != "":
		return page.Done(c, page.In(p.CourseID, pilePath(p.Slug)), "The mark is saved, and the answer is sent.")
	case form.Has("stay"):
		return page.Done(c, deskAddress(id), "The mark is saved.")
	}
	return s.goOn(c, p, id, form.Has("helping"), "The last mark is saved. ")
}

func (s site) removeMark(c echo.Context) error {
	id, _, form, err := s.readDesk(c)
	if err != nil {
		return err
	}
	if err := s.marks.Unmark(c.Request().Context(), door.Person(c), id, form.Get("revision")); err != nil {
		return s.refuseDesk(c, err, func(*deskView) {})
	}
	return page.Done(c, deskAddress(id), "The mark is removed.")
}

func (s site) addItem(c echo.Context) error {
	id, p, form, err := s.readDesk(c)
	if err != nil {
		return err
	}
	if err := s.marks.AddItem(c.Request().Context(), door.Person(c), p, form.Get("title"), form.Get("points")); err != nil {
		return s.refuseDesk(c, err, func(v *deskView) { v.item = form })
	}
	return page.Done(c, deskAddress(id), "The item is in the rubric, for every marker. Tick it where it applies.")
}

// company is what the desk's script learns while it is open.
type company struct {
	Others   []string `json:"others"`
	Revision string   `json:"revision"`
	Author   string   `json:"author"`
}

func companyOf(c marking.Company) company {
	answer := company{Others: append([]string{}, c.Others...)}
	if c.Mark != nil {
		answer.Revision, answer.Author = c.Mark.Revision, c.Mark.Author
	}
	return answer
}

func (s site) stay(c echo.Context) (none company, err error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return none, err
	}
	found, err := s.marks.Stay(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return none, err
	}
	return companyOf(found), nil
}

func (s site) commentForms() listing.Forms {
	return listing.Forms{
		Comments: s.comments, Address: deskAddress,
		Page: func(c echo.Context) (func(listing.Form) templ.Component, error) {
			v, err := s.viewDesk(c)
			return func(typed listing.Form) templ.Component {
				v.code.Writing = typed
				return deskPage(v)
			}, err
		},
		Keep: func(c echo.Context, id int64, body string) error {
			p, err := s.marks.PlaceOf(c.Request().Context(), door.Person(c), id)
			if err != nil {
				return err
			}
			return s.marks.Keep(c.Request().Context(), door.Person(c), p, body)
		},
	}
}
