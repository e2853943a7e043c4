package wall

import (
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/live"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// The form's field "on" is one of these, followed by a slug or an id.
const onExercise, onAssignment = "exercise:", "assignment:"

// choices is what the page for starting a class shows.
type choices struct {
	live.Offer
	frame   page.Frame
	running []live.Class
	typed   url.Values
}

func (s site) choices(c echo.Context) (shown choices, err error) {
	ctx, who := c.Request().Context(), door.Person(c)
	courseID, err := door.CourseID(c)
	if err != nil {
		return shown, err
	}
	in, err := s.framer.Courses.Course(ctx, who, courseID)
	if err != nil {
		return shown, err
	}
	if shown.frame, err = s.framer.Frame(c, in.ID); err != nil {
		return shown, err
	}
	if shown.running = s.hub.Running(who, in); in.Role.Staff() {
		shown.Offer, err = s.hub.Offer(ctx, who, in.ID)
	}
	return shown, err
}

// showStart also is where the QR code leads, so it sends a student on to the class.
func (s site) showStart(c echo.Context) error {
	shown, err := s.choices(c)
	f, running := shown.frame, shown.running
	switch {
	case err != nil:
		return err
	case !f.Course.Role.Staff():
		if running = s.hub.Admit(c.Request().Context(), f.Person, f.Course); len(running) > 0 {
			return c.Redirect(http.StatusSeeOther, f.Link("/exercises/"+running[0].Current.Slug))
		}
		return c.Redirect(http.StatusSeeOther, f.Link("/"))
	case len(running) == 1 && running[0].SectionID == 0:
		// No other class can be started beside it.
		return c.Redirect(http.StatusSeeOther, address(running[0].ID))
	}
	shown.typed = c.QueryParams()
	return page.Render(c, http.StatusOK, startPage(shown, ""))
}

func (s site) start(c echo.Context) error {
	shown, err := s.choices(c)
	if err != nil {
		return err
	}
	if shown.typed, err = page.Form(c); err != nil {
		return err
	}
	id, err := s.hub.Begin(c.Request().Context(), door.Person(c), shown.frame.Course.ID, readPlan(shown.typed))
	if classroom.CodeOf(err) == classroom.Forbidden {
		return err
	}
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return startPage(shown, problem) })
	}
	return c.Redirect(http.StatusSeeOther, address(id))
}

// readPlan turns what is no number into an id that nothing has.
func readPlan(form url.Values) (plan live.Plan) {
	id := func(text string) int64 {
		n, err := strconv.ParseInt(cmp.Or(text, "0"), 10, 64)
		if err != nil {
			return -1
		}
		return n
	}
	if assignment, whole := strings.CutPrefix(form.Get("on"), onAssignment); whole {
		plan.AssignmentID = id(assignment)
	} else {
		plan.Slug = strings.TrimPrefix(form.Get("on"), onExercise)
	}
	plan.SectionID = id(form.Get("section"))
	return plan
}
