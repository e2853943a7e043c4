package playground

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/playground"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// newProject is the form that makes a project.
type newProject struct{ name, language, problem string }

func (s site) projects(c echo.Context) (page.Frame, []playground.Project, error) {
	projects, err := s.Projects.List(c.Request().Context(), door.Person(c))
	if err != nil {
		return page.Frame{}, nil, err
	}
	f, err := s.frame(c)
	return f, projects, err
}

func (s site) list(c echo.Context) error {
	f, projects, err := s.projects(c)
	if err != nil {
		return err
	}
	var form newProject
	if len(projects) > 0 {
		form.language = projects[0].Language
	}
	return page.Render(c, http.StatusOK, listPage(f, projects, form))
}

func (s site) create(c echo.Context) error {
	f, projects, err := s.projects(c)
	if err != nil {
		return err
	}
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	name, language := form.Get("name"), form.Get("language")
	id, err := s.Projects.Create(c.Request().Context(), door.Person(c), name, language)
	if err != nil {
		return page.Refuse(c, err, func(problem string) templ.Component {
			return listPage(f, projects, newProject{name, language, problem})
		})
	}
	return c.Redirect(http.StatusSeeOther, f.Link(pathOf(id)))
}

func (s site) download(c echo.Context) error {
	// A refusal must come before the headers that make the answer a file.
	if _, err := s.Projects.List(c.Request().Context(), door.Person(c)); err != nil {
		return err
	}
	page.Download(c, "projects.zip", "application/zip")
	return s.Projects.WriteZip(c.Request().Context(), door.Person(c), c.Response())
}
