// Package errands has the pages on which staff have a model draft an exercise or
// answer a question about their course, and follow that work.
package errands

import (
	"context"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/assistant"
	"sparkler/assistant/drafting"
	"sparkler/assistant/inquiry"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/errand"
	"sparkler/classroom/gradebook"
	"sparkler/classroom/marking"
	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// Config is what the pages work with.
type Config struct {
	DB          *db.DB
	Assistant   *assistant.Assistant
	Crew        *errand.Crew
	Marks       *marking.Store
	Submissions *submission.Queue
	Framer      page.Framer
}

// Routes returns the pages.
func Routes(config Config) []door.Route {
	d, courses, g := config.DB, config.Framer.Courses, config.Framer.Grader
	drafter := &drafting.Drafter{
		Assistant: config.Assistant, Library: authoring.New(d, courses, g), Courses: courses, Grader: g,
		Desk: errand.NewDesk[drafting.Report](d, courses, config.Crew, errand.Drafting),
	}
	clerk := &inquiry.Clerk{
		Assistant: config.Assistant, Courses: courses, Grades: gradebook.New(d, courses), Marks: config.Marks, Submissions: config.Submissions,
		Desk: errand.NewDesk[inquiry.Report](d, courses, config.Crew, errand.Inquiry),
	}
	drafts := site[drafting.Report]{
		Config: config, path: draftingPath, desk: drafter.Desk, admit: courses.AsInstructor, listPage: draftingPage, showPage: draftPage,
		start: func(c echo.Context, courseID int64, form url.Values) (int64, error) {
			return drafter.Start(c.Request().Context(), door.Person(c), courseID, form.Get("request"), form.Get("language"))
		},
	}
	questions := site[inquiry.Report]{
		Config: config, path: questionsPath, desk: clerk.Desk, admit: courses.AsStaff, listPage: questionsPage, showPage: answerPage,
		start: func(c echo.Context, courseID int64, form url.Values) (int64, error) {
			return clerk.Start(c.Request().Context(), door.Person(c), courseID, form.Get("request"))
		},
	}
	return append(drafts.routes(), questions.routes()...)
}

// site is the pages of one kind of errand.
type site[Report any] struct {
	Config
	path     string
	desk     *errand.Desk[Report]
	admit    func(context.Context, account.Person, int64) (course.Course, error)
	start    func(c echo.Context, courseID int64, form url.Values) (int64, error)
	listPage func(page.Frame, entry, []errand.Errand[Report]) templ.Component
	showPage func(page.Frame, errand.Errand[Report]) templ.Component
}

// entry is the form that starts an errand: what was typed, and why it was refused.
type entry struct {
	url.Values
	hasModel bool
	problem  string
}

func (s site[Report]) routes() []door.Route {
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: s.path, Access: door.SignedIn, Handler: s.list},
		{Method: post, Path: s.path, Access: door.SignedIn, Handler: s.begin, RunsCode: true},
		{Method: get, Path: s.path + "/:id", Access: door.SignedIn, Handler: s.show},
		{Method: post, Path: s.path + "/:id/stop", Access: door.SignedIn, Handler: s.stop},
	}
}

func address(path string, id int64) string { return path + "/" + page.Number(id) }

func (s site[Report]) earlier(c echo.Context) (f page.Frame, list []errand.Errand[Report], err error) {
	ctx, who := c.Request().Context(), door.Person(c)
	id, err := door.CourseID(c)
	if err != nil {
		return f, nil, err
	}
	in, err := s.admit(ctx, who, id)
	if err != nil {
		return f, nil, err
	}
	if list, err = s.desk.List(ctx, who, in.ID); err != nil {
		return f, nil, err
	}
	f, err = s.Framer.Frame(c, in.ID)
	return f, list, err
}

func (s site[Report]) list(c echo.Context) error {
	f, list, err := s.earlier(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, s.listPage(f, entry{Values: c.QueryParams(), hasModel: s.Assistant.On()}, list))
}

func (s site[Report]) begin(c echo.Context) error {
	f, list, err := s.earlier(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	id, err := s.start(c, f.Course.ID, form)
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component {
			return s.listPage(f, entry{form, s.Assistant.On(), problem}, list)
		})
	}
	return c.Redirect(http.StatusSeeOther, address(s.path, id))
}

// show also answers the page's polls, and has it load anew once the work has ended.
func (s site[Report]) show(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	e, err := s.desk.Get(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return err
	}
	f, err := s.Framer.Frame(c, e.CourseID)
	if err != nil {
		return err
	}
	if e.State != errand.Running && c.Request().Header.Get("HX-Request") != "" {
		c.Response().Header().Set("HX-Refresh", "true")
	}
	return page.Render(c, http.StatusOK, s.showPage(f, e))
}

func (s site[Report]) stop(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	if err := s.desk.Stop(c.Request().Context(), door.Person(c), id); err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, address(s.path, id))
}
