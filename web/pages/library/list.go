package library

import (
	"net/http"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// shelf is the library's page.
type shelf struct {
	current, archived []authoring.Entry
	// What was typed for a new exercise, and why a form was refused.
	title, language, problem string
}

func (s site) shelf(c echo.Context, in course.Course) (f page.Frame, sh shelf, err error) {
	list, err := s.library.List(c.Request().Context(), door.Person(c), in.ID)
	if err != nil {
		return f, sh, err
	}
	for _, e := range list {
		if e.Archived {
			sh.archived = append(sh.archived, e)
		} else {
			sh.current = append(sh.current, e)
		}
	}
	f, err = s.framer.Frame(c, in.ID)
	return f, sh, err
}

func (s site) showList(c echo.Context, in course.Course) error {
	f, sh, err := s.shelf(c, in)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, listPage(f, sh))
}

// refuse shows the library again, with why a form on it was refused.
func (s site) refuse(c echo.Context, in course.Course, cause error) error {
	f, sh, err := s.shelf(c, in)
	if err != nil {
		return err
	}
	sh.title, sh.language = c.Request().PostForm.Get("title"), c.Request().PostForm.Get("language")
	return page.Refuse(c, cause, func(problem string) templ.Component {
		sh.problem = problem
		return listPage(f, sh)
	})
}

func (s site) create(c echo.Context, in course.Course) error {
	form, err := page.Form(c)
	if err != nil {
		return err
	}
	slug, err := s.library.Create(c.Request().Context(), door.Person(c), in.ID, form.Get("title"), form.Get("language"))
	if err != nil {
		return s.refuse(c, in, err)
	}
	return c.Redirect(http.StatusSeeOther, page.In(in.ID, "/library/"+slug))
}

func (s site) duplicate(c echo.Context, in course.Course) error {
	slug, err := s.library.Duplicate(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
	if err != nil {
		return s.refuse(c, in, err)
	}
	return page.Done(c, page.In(in.ID, "/library/"+slug), "This is the copy. Students get it only once you publish it.")
}

func (s site) setPractice(c echo.Context, in course.Course) error {
	slug, open := c.Param("slug"), c.FormValue("practice") == "true"
	if err := s.library.SetPractice(c.Request().Context(), door.Person(c), in.ID, slug, open); err != nil {
		return s.refuse(c, in, err)
	}
	if open {
		return page.Done(c, page.In(in.ID, "/library"), "“"+slug+"” is open for practice.")
	}
	return page.Done(c, page.In(in.ID, "/library"), "“"+slug+"” is closed for practice. Students’ work on it is kept.")
}

func (s site) setArchived(c echo.Context, in course.Course) error {
	slug, archived := c.Param("slug"), c.FormValue("archived") == "true"
	if err := s.library.SetArchived(c.Request().Context(), door.Person(c), in.ID, slug, archived); err != nil {
		return s.refuse(c, in, err)
	}
	if archived {
		return page.Done(c, page.In(in.ID, "/library"), "“"+slug+"” is archived, with all work on it. You can restore it at the foot of this page.")
	}
	return page.Done(c, page.In(in.ID, "/library"), "“"+slug+"” is restored.")
}
