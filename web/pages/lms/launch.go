package lms

import (
	"encoding/hex"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	ties "sparkler/classroom/lti"
	"sparkler/classroom/term"
	"sparkler/web/door"
	"sparkler/web/internal/page"
	"sparkler/web/lti"
)

func (s site) showKeys(c echo.Context) error {
	set, err := s.tool.PublicKeys(c.Request().Context())
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, set)
}

func (s site) register(c echo.Context) error {
	p, err := s.tool.RegisterItself(c.Request().Context(), c.QueryParams(), server(c))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, registeredPage(p))
}

// stateCookie names the cookie that ties a login to its browser. Each has its own, since a page may hold several launches.
func stateCookie(state string) string {
	return "sparkler_lti_" + hex.EncodeToString(account.HashToken(state)[:8])
}

func hasState(c echo.Context, state string) bool {
	cookie, err := c.Cookie(stateCookie(state))
	return err == nil && cookie.Value == state
}

// login goes by way of continueLogin, to learn whether the cookie is kept before the
// platform is asked. A platform may answer only once, which a new window would then need.
func (s site) login(c echo.Context) error {
	if _, err := page.Form(c); err != nil {
		return err
	}
	fields := url.Values{}
	for _, name := range []string{"iss", "client_id", "login_hint", "lti_message_hint"} {
		if value := c.Request().Form.Get(name); value != "" {
			fields.Set(name, value)
		}
	}
	state, err := s.tool.Login(c.Request().Context(), fields)
	if err != nil {
		return err
	}
	door.SetFrameCookie(c, stateCookie(state), "/lti", state, int(lti.LoginLife.Seconds()))
	fields.Set("state", state)
	return c.Redirect(http.StatusSeeOther, continuePath+"?"+fields.Encode())
}

func (s site) continueLogin(c echo.Context) error {
	fields, state := c.QueryParams(), c.QueryParam("state")
	address, err := s.tool.Authorization(c.Request().Context(), state, fields, server(c))
	if err != nil {
		return err
	}
	if hasState(c, state) {
		return c.Redirect(http.StatusSeeOther, address)
	}
	fields.Del("state")
	return page.Render(c, http.StatusOK, newWindowPage(lti.LoginPath+"?"+fields.Encode()))
}

func (s site) launch(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	ctx, state := c.Request().Context(), form.Get("state")
	sameBrowser := hasState(c, state)
	if sameBrowser {
		door.SetFrameCookie(c, stateCookie(state), "/lti", "", -1)
	}
	var a ties.Arrival
	l, err := s.tool.Verify(ctx, form, sameBrowser)
	if err == nil {
		if a, err = s.tool.Arrive(ctx, l); err != nil {
			// Whoever used the browser before is no longer there.
			door.SetLaunch(c, account.Session{})
		}
	}
	if err != nil {
		return page.Refuse(c, err, refusedPage)
	}
	return s.lead(c, a)
}

// lead answers with the page that an arrival leads to.
func (s site) lead(c echo.Context, a ties.Arrival) error {
	door.AllowFraming(c, a.Framers...)
	door.SetLaunch(c, a.Session)
	switch {
	case a.SetUp != "":
		return s.showSetUp(c, a.SetUp, nil, nil)
	case a.Pick != "":
		return s.showPicker(c, a.Pick, nil)
	}
	address := page.In(a.CourseID, "/")
	if a.Target.Slug != "" {
		address = page.In(a.CourseID, "/exercises/"+a.Target.Slug)
	} else if a.Target.AssignmentID != 0 {
		address += "#assignment-" + page.Number(a.Target.AssignmentID)
	}
	if a.Session.Token == "" {
		return page.Render(c, http.StatusOK, ownSignInPage(a.Session.Person.Name, address))
	}
	return c.Redirect(http.StatusSeeOther, address)
}

// show renders a page, as the refusal of its form if there is a failure.
func show(c echo.Context, failure error, view func(problem string) templ.Component) error {
	if failure != nil {
		return page.Refuse(c, failure, view)
	}
	return page.Render(c, http.StatusOK, view(""))
}

func (s site) showSetUp(c echo.Context, ticket string, typed url.Values, failure error) error {
	o, err := s.tool.Offer(c.Request().Context(), ticket)
	if err != nil {
		return err
	}
	if typed == nil {
		typed = url.Values{"start": {"builtin"}, "title": {o.Title}}
	}
	door.AllowFraming(c, o.Framers...)
	return show(c, failure, func(problem string) templ.Component { return setUpPage(ticket, o, typed, problem) })
}

func (s site) setUp(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	choice := ties.Choice{
		Builtin: form.Get("start") == "builtin", CopyOf: number(form.Get("start")), FirstDate: form.Get("first_date"),
		Settings: term.Settings{Title: form.Get("title"), TimeZone: form.Get("time_zone")}, Code: form.Get("code"),
	}
	var a ties.Arrival
	if form.Has("code") && choice.Code == "" {
		err = classroom.Errorf(classroom.Invalid, "Enter the connection code.")
	} else {
		a, err = s.tool.SetUp(c.Request().Context(), form.Get("ticket"), choice)
	}
	if err != nil {
		return s.showSetUp(c, form.Get("ticket"), form, err)
	}
	return s.lead(c, a)
}

func (s site) showPicker(c echo.Context, ticket string, failure error) error {
	m, err := s.tool.Menu(c.Request().Context(), ticket)
	if err != nil {
		return err
	}
	door.AllowFraming(c, m.Framers...)
	return show(c, failure, func(problem string) templ.Component { return pickPage(ticket, m, problem) })
}

func (s site) pick(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	var targets []ties.Target
	for _, text := range form["target"] {
		targets = append(targets, ties.ParseTarget(text))
	}
	l, items, err := s.tool.Pick(c.Request().Context(), form.Get("ticket"), targets)
	if err != nil {
		return s.showPicker(c, form.Get("ticket"), err)
	}
	token, err := s.tool.Links(c.Request().Context(), l, items, server(c))
	if err != nil {
		return err
	}
	door.AllowFraming(c, l.Framers...)
	door.AllowForms(c, l.Framers...)
	return page.Render(c, http.StatusOK, returnPage(l.Request.ReturnURL, token))
}

func (s site) visit(c echo.Context) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	a, err := s.tool.Visit(c.Request().Context(), form.Get("ticket"))
	if err != nil {
		return err
	}
	return s.lead(c, a)
}
