// Package packages has the pages on which an instructor installs packages for a
// course's exercises, and watches that happen. The rules are left to package template.
package packages

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/template"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// shownLines is how much of a log's end a page shows.
const shownLines = 200

type site struct {
	catalog *template.Catalog
	framer  page.Framer
}

// visit is a request by one of a course's instructors.
type visit struct {
	echo.Context
	site
	ctx   context.Context
	desk  template.Desk
	frame page.Frame
}

// Routes returns the pages under /courses/:id/packages.
func Routes(catalog *template.Catalog, framer page.Framer) []door.Route {
	s := site{catalog, framer}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		s.route(get, "", func(v visit) error { return v.list(template.Packages{}, nil) }),
		s.route(post, "", visit.create),
		s.route(get, "/:name", func(v visit) error { return v.show(nil, nil) }),
		s.route(post, "/:name", visit.change),
	}
}

func (s site) route(method, path string, handle func(visit) error) door.Route {
	return door.Route{Method: method, Path: "/courses/:id/packages" + path, Access: door.SignedIn, Handler: func(c echo.Context) error {
		v := visit{Context: c, site: s, ctx: c.Request().Context()}
		id, err := door.PathID(c, "id")
		if err != nil {
			return err
		}
		if v.desk, err = s.catalog.DeskOf(v.ctx, door.Person(c), id); err != nil {
			return err
		}
		if v.frame, err = s.framer.Frame(c, id); err != nil {
			return err
		}
		return handle(v)
	}}
}

func address(f page.Frame, parts ...string) string {
	return strings.Join(append([]string{"/courses", page.Number(f.Course.ID), "packages"}, parts...), "/")
}

// shownBuild is the build whose state stands for a template's. A failure changes nothing for exercises while there is a version.
func shownBuild(t template.Template) template.Build {
	if current, ok := t.Current(); ok && t.Builds[0].State == template.Failed {
		return current
	}
	return t.Builds[0]
}

// answer shows a page, with the refusal of its form if there was one.
func (v visit) answer(refusal error, content func(problem string) templ.Component) error {
	if refusal != nil {
		return page.Refuse(v.Context, refusal, content)
	}
	return page.Render(v.Context, http.StatusOK, content(""))
}

// means says what keeps packages from being installed, if anything does.
type means struct {
	noNetwork bool
	noBuilds  error
}

func (v visit) means() means { return means{!v.catalog.HasNetwork(), v.catalog.CanBuild()} }

func (m means) suffice() bool { return m == means{} }

func (v visit) list(typed template.Packages, refusal error) error {
	own, others, err := v.desk.List(v.ctx)
	if err != nil {
		return err
	}
	return v.answer(refusal, func(problem string) templ.Component { return listPage(v.frame, v.means(), own, others, typed, problem) })
}

func (v visit) create() error {
	form, err := page.Form(v.Context)
	if err != nil {
		return err
	}
	typed := template.Packages{Name: form.Get("name"), Python: form.Get("python"), JavaScript: form.Get("javascript")}
	t, err := v.desk.Install(v.ctx, typed, false)
	if err != nil {
		return v.list(typed, err)
	}
	return v.Redirect(http.StatusSeeOther, address(v.frame, t.Name))
}

// view is a template with the end of its latest log.
type view struct {
	template.Listed
	latest template.Build
	log    string
}

func (v visit) view() (view, error) {
	t, err := v.desk.Get(v.ctx, v.Param("name"))
	if err != nil {
		return view{}, err
	}
	log, _, err := v.catalog.Log(t.Builds[0], 0)
	lines := slices.Collect(strings.Lines(log))
	return view{t, t.Builds[0], strings.Join(lines[max(len(lines)-shownLines, 0):], "")}, err
}

func (v visit) show(typed *template.Packages, refusal error) error {
	t, err := v.view()
	if err != nil {
		return err
	}
	if t.latest.Finished() && v.Request().Header.Get("HX-Request") != "" {
		v.Response().Header().Set("HX-Refresh", "true")
	}
	if typed == nil {
		typed = &template.Packages{Python: strings.Join(t.latest.Design.Python, "\n"), JavaScript: strings.Join(t.latest.Design.JavaScript, "\n")}
	}
	return v.answer(refusal, func(problem string) templ.Component { return showPage(v.frame, v.means(), t, *typed, problem) })
}

func (v visit) change() error {
	form, err := page.Form(v.Context)
	if err != nil {
		return err
	}
	t, err := v.desk.Get(v.ctx, v.Param("name"))
	if err != nil {
		return err
	}
	var typed *template.Packages
	switch form.Get("do") {
	case "stop":
		err = v.desk.Stop(v.ctx, t.Name)
	case "rebuild":
		err = v.desk.Rebuild(v.ctx, t.Name)
	case "delete":
		if err = v.desk.Delete(v.ctx, t.Name); err == nil {
			return page.Done(v.Context, address(v.frame), "The template "+t.Name+" is deleted.")
		}
	default:
		typed = &template.Packages{Name: t.Name, Python: form.Get("python"), JavaScript: form.Get("javascript")}
		_, err = v.desk.Install(v.ctx, *typed, true)
	}
	if err != nil {
		return v.show(typed, err)
	}
	return v.Redirect(http.StatusSeeOther, address(v.frame, t.Name))
}
