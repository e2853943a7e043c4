package exams

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/classroom/exam"
	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// paperView is the student's page of an exam.
type paperView struct {
	exam.Paper
	frame    page.Frame
	computer exam.Computer
	// receipts are the sitting's, newest first.
	receipts []submission.Receipt
	// turnedAway says that the student asked for a page which is closed.
	turnedAway bool
}

func (s site) viewPaper(c echo.Context) (v paperView, err error) {
	ctx, who := c.Request().Context(), door.Person(c)
	id, err := door.PathID(c, "id")
	if err != nil {
		return v, err
	}
	if v.Paper, err = s.hall.Paper(ctx, who, id, door.Computer(c)); err != nil || v.Course.Role.Staff() {
		return v, err
	}
	v.computer, v.turnedAway = door.NameComputer(c), c.QueryParams().Has("closed")
	if v.frame, err = s.framer.Frame(c, v.Course.ID); err != nil || len(v.Exercises) == 0 {
		return v, err
	}
	v.receipts, err = s.submissions.List(ctx, who, submission.Filter{CourseID: v.Course.ID})
	return v, err
}

func (s site) showPaper(c echo.Context) error {
	v, err := s.viewPaper(c)
	if err != nil {
		return err
	}
	if v.Course.Role.Staff() {
		return c.Redirect(http.StatusSeeOther, roomAddress(v.ID))
	}
	return page.Render(c, http.StatusOK, paperPage(v, ""))
}

func (s site) enter(c echo.Context) error {
	v, err := s.viewPaper(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	who := door.Person(c)
	err = s.hall.Enter(c.Request().Context(), who, v.ID, v.computer, form.Get("password"))
	if err != nil && v.Course.Role.Staff() {
		return err
	} else if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component { return paperPage(v, problem) })
	}
	door.CloseEndedSockets(c, who.ID)
	return c.Redirect(http.StatusSeeOther, Address(v.ID))
}

func (s site) handIn(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	if err := s.hall.HandIn(c.Request().Context(), door.Person(c), id); err != nil {
		return err
	}
	door.CloseEndedSockets(c, door.Person(c).ID)
	return c.Redirect(http.StatusSeeOther, Address(id))
}

// latest returns the sitting's last submission to an exercise.
func (v paperView) latest(item assignment.Item) (submission.Receipt, bool) {
	i := slices.IndexFunc(v.receipts, func(r submission.Receipt) bool {
		return r.Exercise.ID == item.ID && !r.SubmittedAt.Before(v.Sitting.Started)
	})
	if i < 0 {
		return submission.Receipt{}, false
	}
	return v.receipts[i], true
}

func (v paperView) barred() string {
	if err := v.Bar.Err(v.computer); err != nil {
		return err.Error()
	}
	return ""
}

var endings = map[exam.Ending]string{
	exam.TimeUp:   "Your time ran out",
	exam.HandedIn: "You handed in",
	exam.Stopped:  "An invigilator ended your exam",
}

var decisions = map[exam.Decision]struct{ label, tone string }{
	exam.Waiting:  {"Waiting for the instructor", "warn"},
	exam.Accepted: {"Accepted", "good"},
	exam.Declined: {"Declined", "plain"},
}
