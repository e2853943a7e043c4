package lms

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	ties "sparkler/classroom/lti"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showCourse(c echo.Context) error { return s.renderCourse(c, "", nil) }

func (s site) renderCourse(c echo.Context, code string, failure error) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	all, err := s.tool.Ties(c.Request().Context(), door.Person(c), courseID)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	if column := c.QueryParam("column"); column != "" {
		for _, tie := range all {
			if i := slices.IndexFunc(tie.Reports, func(r ties.Report) bool { return r.ID == number(column) }); i >= 0 {
				return show(c, nil, func(string) templ.Component { return columnPage(f, tie, tie.Reports[i]) })
			}
		}
		return classroom.Errorf(classroom.NotFound, "The course has no such column.")
	}
	return show(c, failure, func(problem string) templ.Component { return coursePage(f, all, code, problem) })
}

func (s site) makeCode(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	code, err := s.tool.ConnectionCode(c.Request().Context(), door.Person(c), courseID)
	return s.renderCourse(c, code, err)
}

// act makes a handler of an action on the LMS course or the column with the form's id.
func (s site) act(action func(ctx context.Context, who account.Person, courseID, id int64) (done string, err error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		courseID, err := door.CourseID(c)
		if err != nil {
			return err
		}
		form, err := page.Form(c)
		if err != nil {
			return err
		}
		done, err := action(c.Request().Context(), door.Person(c), courseID, number(form.Get("id")))
		if err != nil {
			return s.renderCourse(c, "", err)
		}
		return page.Done(c, page.In(courseID, coursePath), done)
	}
}

func (s site) sync(ctx context.Context, who account.Person, courseID, id int64) (string, error) {
	done, err := s.tool.Sync(ctx, who, courseID, id)
	return fmt.Sprintf("The roster is synced: %s added, %d removed.", page.Count(done.Added, "student"), done.Removed), err
}

func (s site) disconnect(ctx context.Context, who account.Person, courseID, id int64) (string, error) {
	return "The LMS course is disconnected.", s.tool.Disconnect(ctx, who, courseID, id)
}

func (s site) resend(ctx context.Context, who account.Person, courseID, id int64) (string, error) {
	n, err := s.tool.Resend(ctx, who, courseID, id)
	return fmt.Sprintf("Sending %s again.", page.Count(int(n), "grade")), err
}

func (s site) forget(ctx context.Context, who account.Person, courseID, id int64) (string, error) {
	return "No more grades go to that column, unless the LMS names it again.", s.tool.Forget(ctx, who, courseID, id)
}

// statuses are in the order in which they need an instructor.
var statuses = []ties.Status{ties.Failed, ties.Held, ties.Sending, ties.Arrived, ties.NoGrade}

var tones = map[ties.Status]string{ties.Failed: "bad", ties.Held: "warn", ties.Sending: "info", ties.Arrived: "good"}

func byStatus(deliveries []ties.Delivery) []ties.Delivery {
	return slices.SortedStableFunc(slices.Values(deliveries), func(a, b ties.Delivery) int {
		return cmp.Compare(slices.Index(statuses, a.Status), slices.Index(statuses, b.Status))
	})
}
