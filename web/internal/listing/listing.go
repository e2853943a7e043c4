// Package listing shows a submission's files with the comments on their lines, and
// takes the forms that change those. The page around them is left to its callers.
package listing

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/comment"
	"sparkler/exercises"
	"sparkler/web/internal/page"
)

// maxChoice is the most characters of a saved comment that its menu shows.
const maxChoice = 90

// View is a submission's code on one page.
type View struct {
	// Address is the page's. The forms go to addresses under it.
	Address  string
	Files    []exercises.File
	Comments []comment.Comment
	Staff    bool
	Writing  Form
	// Reuse offers the Saved comments, and to add to them.
	Reuse bool
	Saved []string
}

// Form is a comment that is being written: a new one on a line, or the one with id.
type Form struct {
	id      int64
	file    string
	line    int
	body    string
	keep    bool
	problem string
}

// Asked returns the form that the address asks for, as a line's number does without the page's script.
func Asked(c echo.Context) Form {
	line, _ := strconv.Atoi(c.QueryParam("line"))
	return Form{file: c.QueryParam("file"), line: line}
}

func commentAnchor(id int64) string { return "comment-" + page.Number(id) }

func lineAnchor(file string, line int) string {
	return "line-" + strconv.Itoa(line) + "-" + url.PathEscape(file)
}

// commentsByLine sorts out the comments on one file.
func (v View) commentsByLine(file string) map[int][]comment.Comment {
	byLine := map[int][]comment.Comment{}
	for _, c := range v.Comments {
		if c.File == file {
			byLine[c.Line] = append(byLine[c.Line], c)
		}
	}
	return byLine
}

// homeless reports whether a refused form has no place on the page, as when its comment has been deleted.
func (v View) homeless() bool {
	w := v.Writing
	if w.id != 0 {
		return !slices.ContainsFunc(v.Comments, func(c comment.Comment) bool { return c.ID == w.id && c.Editable })
	}
	return w.problem != "" && !slices.ContainsFunc(v.Files, func(f exercises.File) bool {
		lines, _ := comment.Lines(f.Content)
		return f.Name == w.file && w.line >= 1 && w.line <= len(lines)
	})
}

func choice(body string) string {
	letters := []rune(strings.Join(strings.Fields(body), " "))
	if len(letters) > maxChoice {
		return string(letters[:maxChoice]) + "…"
	}
	return string(letters)
}
