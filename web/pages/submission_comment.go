package pages

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/comment"
	"sparkler/exercises"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// commentForm is a comment that is being written: a new one on a line, or the one with id.
type commentForm struct {
	id      int64
	file    string
	line    int
	body    string
	problem string
}

func readComment(c echo.Context) (submissionID int64, typed commentForm, err error) {
	if submissionID, err = door.PathID(c, "id"); err != nil {
		return 0, typed, err
	}
	if c.Param("comment") != "" {
		if typed.id, err = door.PathID(c, "comment"); err != nil {
			return 0, typed, err
		}
	}
	form, err := page.Form(c)
	typed.file, typed.body = form.Get("file"), form.Get("body")
	typed.line, _ = strconv.Atoi(form.Get("line")) // What is no number is refused as line 0.
	return submissionID, typed, err
}

func (s site) addComment(c echo.Context) error {
	id, typed, err := readComment(c)
	if err != nil {
		return err
	}
	added, err := s.Comments.Add(c.Request().Context(), door.Person(c), id, typed.file, typed.line, typed.body)
	if err != nil {
		return s.refuseComment(c, typed, err)
	}
	return c.Redirect(http.StatusSeeOther, submissionAddress(id)+"#"+commentAnchor(added))
}

func (s site) editComment(c echo.Context) error {
	id, typed, err := readComment(c)
	if err != nil {
		return err
	}
	if err := s.Comments.Edit(c.Request().Context(), door.Person(c), id, typed.id, typed.body); err != nil {
		return s.refuseComment(c, typed, err)
	}
	return c.Redirect(http.StatusSeeOther, submissionAddress(id)+"#"+commentAnchor(typed.id))
}

func (s site) deleteComment(c echo.Context) error {
	id, typed, err := readComment(c)
	if err != nil {
		return err
	}
	old, err := s.Comments.Delete(c.Request().Context(), door.Person(c), id, typed.id)
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, submissionAddress(id)+"#"+lineAnchor(old.File, old.Line))
}

func (s site) refuseComment(c echo.Context, typed commentForm, refusal error) error {
	v, err := s.viewSubmission(c)
	if err != nil {
		return err
	}
	if !v.forStaff() {
		return refusal
	}
	return page.Refuse(c, refusal, func(problem string) templ.Component {
		typed.problem = problem
		v.writing = typed
		return submissionPage(v)
	})
}

func commentAnchor(id int64) string { return "comment-" + page.Number(id) }

func lineAnchor(file string, line int) string {
	return "line-" + strconv.Itoa(line) + "-" + url.PathEscape(file)
}

// commentsByLine sorts out the comments on one file.
func (v submissionView) commentsByLine(file string) map[int][]comment.Comment {
	byLine := map[int][]comment.Comment{}
	for _, c := range v.comments {
		if c.File == file {
			byLine[c.Line] = append(byLine[c.Line], c)
		}
	}
	return byLine
}

// homeless reports whether a refused form has no place on the page, as when its comment has been deleted.
func (v submissionView) homeless() bool {
	w := v.writing
	if w.id != 0 {
		return !slices.ContainsFunc(v.comments, func(c comment.Comment) bool { return c.ID == w.id && c.Editable })
	}
	return w.problem != "" && !slices.ContainsFunc(v.Files, func(f exercises.File) bool {
		lines, _ := comment.Lines(f.Content)
		return f.Name == w.file && w.line >= 1 && w.line <= len(lines)
	})
}
