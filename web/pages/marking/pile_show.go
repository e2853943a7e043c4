package marking

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/classroom/marking"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) listPiles(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	piles, others, err := s.marks.Piles(c.Request().Context(), door.Person(c), courseID)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, pilesPage(f, piles, others))
}

// pileView is an exercise's marking, with any form of it that was refused.
type pileView struct {
	marking.Pile
	frame   page.Frame
	typed   url.Values
	problem string
}

func (v pileView) link(rest string, query ...string) string {
	return v.frame.Link(pilePath(v.Slug)+rest, query...)
}

func (v pileView) instructs() bool { return v.Course.Role == course.Instructor }

func placeOf(c echo.Context) (marking.Place, error) {
	courseID, err := door.CourseID(c)
	return marking.Place{CourseID: courseID, Slug: c.Param("id")}, err
}

func (s site) viewPile(c echo.Context) (v pileView, err error) {
	p, err := placeOf(c)
	if err != nil {
		return v, err
	}
	if v.Pile, err = s.marks.Pile(c.Request().Context(), door.Person(c), p); err != nil {
		return v, err
	}
	v.frame, err = s.framer.Frame(c, v.CourseID)
	return v, err
}

func (s site) showPile(c echo.Context) error {
	v, err := s.viewPile(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, pilePage(v))
}

// changePile handles a form of the pile's page. Its change says what was done.
func (s site) changePile(change func(echo.Context, marking.Place, url.Values) (string, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		p, err := placeOf(c)
		if err != nil {
			return err
		}
		form, err := page.Form(c)
		if err != nil {
			return err
		}
		done, refusal := change(c, p, form)
		if refusal == nil {
			return page.Done(c, page.In(p.CourseID, pilePath(p.Slug)), done)
		}
		v, err := s.viewPile(c)
		if err != nil {
			return err
		}
		return page.Refuse(c, refusal, func(problem string) templ.Component {
			v.typed, v.problem = form, problem
			return pilePage(v)
		})
	}
}

const partsField = "parts-"

func (s site) divide(c echo.Context, p marking.Place, form url.Values) (string, error) {
	parts := map[int64]string{}
	for name := range form {
		if id, err := strconv.ParseInt(strings.TrimPrefix(name, partsField), 10, 64); err == nil {
			parts[id] = form.Get(name)
		}
	}
	return "The unmarked work is divided as shown under Markers.", s.marks.Divide(c.Request().Context(), door.Person(c), p, parts)
}

func (s site) release(c echo.Context, p marking.Place, form url.Values) (string, error) {
	released, done := form.Get("released") == "yes", "The marks are held again."
	if released {
		done = "The marks are released."
	}
	return done, s.marks.Release(c.Request().Context(), door.Person(c), p, released, form.Has("whole"))
}

func (s site) keep(c echo.Context, p marking.Place, form url.Values) (string, error) {
	return "The comment is saved for reuse.", s.marks.Keep(c.Request().Context(), door.Person(c), p, form.Get("body"))
}

func (s site) forget(c echo.Context, p marking.Place, _ url.Values) (string, error) {
	id, err := door.PathID(c, "saved")
	if err != nil {
		return "", err
	}
	return "The saved comment is deleted. Where it was used, it stays.", s.marks.Forget(c.Request().Context(), door.Person(c), p, id)
}

func (s site) removeRubric(c echo.Context, p marking.Place, _ url.Values) (string, error) {
	return "The rubric is removed.", s.marks.RemoveRubric(c.Request().Context(), door.Person(c), p)
}

func (s site) next(c echo.Context) error {
	p, err := placeOf(c)
	if err != nil {
		return err
	}
	after, _ := strconv.ParseInt(c.QueryParam("after"), 10, 64) // What is no number starts from the top.
	return s.goOn(c, p, after, c.QueryParam("helping") != "", "")
}

// goOn leads to the next unmarked work, or back to the pile when there is none.
func (s site) goOn(c echo.Context, p marking.Place, after int64, helping bool, done string) error {
	id, err := s.marks.Next(c.Request().Context(), door.Person(c), p, after, helping)
	switch {
	case err != nil:
		return err
	case id == 0:
		return page.Done(c, page.In(p.CourseID, pilePath(p.Slug)), done+"Nothing is left for you to mark.")
	case id == after:
		done = "This is the last one that is left for you."
	}
	return page.Done(c, deskAddress(id), strings.TrimSpace(done))
}
