package listing

import (
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/comment"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// Forms takes the comments that are written on one kind of page.
type Forms struct {
	Comments *comment.Store
	// Address is that of a submission's page.
	Address func(submissionID int64) string
	// Page reads the page again, to show it with a refused form. It gives nil to somebody who has no forms.
	Page func(echo.Context) (func(Form) templ.Component, error)
	// Keep saves a comment for reuse. It is nil where the page does not offer that.
	Keep func(c echo.Context, submissionID int64, body string) error
}

func readComment(c echo.Context) (submissionID int64, typed Form, err error) {
	if submissionID, err = door.PathID(c, "id"); err != nil {
		return 0, typed, err
	}
	if c.Param("comment") != "" {
		if typed.id, err = door.PathID(c, "comment"); err != nil {
			return 0, typed, err
		}
	}
	form, err := page.Form(c)
	typed.file, typed.body, typed.keep = form.Get("file"), form.Get("body"), form.Has("keep")
	typed.line, _ = strconv.Atoi(form.Get("line")) // What is no number is refused as line 0.
	return submissionID, typed, err
}

// Add handles a new comment.
func (f Forms) Add(c echo.Context) error {
	id, typed, err := readComment(c)
	if err != nil {
		return err
	}
	if typed.keep && f.Keep != nil {
		if err := f.Keep(c, id, typed.body); err != nil {
			return f.refuse(c, typed, err)
		}
	}
	added, err := f.Comments.Add(c.Request().Context(), door.Person(c), id, typed.file, typed.line, typed.body)
	if err != nil {
		return f.refuse(c, typed, err)
	}
	return c.Redirect(http.StatusSeeOther, f.Address(id)+"#"+commentAnchor(added))
}

// Edit handles a changed comment.
func (f Forms) Edit(c echo.Context) error {
	id, typed, err := readComment(c)
	if err != nil {
		return err
	}
	if err := f.Comments.Edit(c.Request().Context(), door.Person(c), id, typed.id, typed.body); err != nil {
		return f.refuse(c, typed, err)
	}
	return c.Redirect(http.StatusSeeOther, f.Address(id)+"#"+commentAnchor(typed.id))
}

// Delete handles the removal of a comment.
func (f Forms) Delete(c echo.Context) error {
	id, typed, err := readComment(c)
	if err != nil {
		return err
	}
	old, err := f.Comments.Delete(c.Request().Context(), door.Person(c), id, typed.id)
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, f.Address(id)+"#"+lineAnchor(old.File, old.Line))
}

func (f Forms) refuse(c echo.Context, typed Form, refusal error) error {
	again, err := f.Page(c)
	if err != nil {
		return err
	}
	if again == nil {
		return refusal
	}
	return page.Refuse(c, refusal, func(problem string) templ.Component {
		typed.problem = problem
		return again(typed)
	})
}
