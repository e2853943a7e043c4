package pages

import (
	"html"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/exercises/notebook"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

const (
	notebookTextBody = 512 << 10
	// maxNotebookText is in bytes, and so above the page's limit in characters.
	maxNotebookText = 96 << 10
	// Students write these texts, and the work on tables, links and nesting grows faster than their length.
	maxTableCells, maxLinks = 50_000, 1000
)

var deeplyNested = regexp.MustCompile(`(?m)^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){20}`)

// markdownRoom is what one request may still have rendered.
type markdownRoom struct{ cells, links int }

// takes reports whether text fits, as if all its lines were rows of its widest table.
func (r *markdownRoom) takes(text string) bool {
	widest, lines := 0, 0
	for line := range strings.Lines(text) {
		widest, lines = max(widest, strings.Count(line, "|")), lines+1
	}
	left := markdownRoom{r.cells - widest*lines, r.links - strings.Count(text, "](")}
	if left.cells < 0 || left.links < 0 || deeplyNested.MatchString(text) {
		return false
	}
	*r = left
	return true
}

type markdownTexts struct {
	Texts []string `json:"texts"`
}

type renderedTexts struct {
	HTML []string `json:"html"`
}

// renderNotebookText turns a notebook's Markdown cells into sanitised HTML.
func renderNotebookText(c echo.Context, read door.Body[markdownTexts]) (none renderedTexts, err error) {
	request, err := read()
	if err != nil {
		return none, err
	}
	if len(request.Texts) > notebook.MaxCells {
		return none, classroom.Errorf(classroom.TooLarge, "Send at most %d texts at once.", notebook.MaxCells)
	}
	rendered, room := make([]string, len(request.Texts)), markdownRoom{maxTableCells, maxLinks}
	for i, text := range request.Texts {
		if len(text) > maxNotebookText {
			return none, classroom.Errorf(classroom.TooLarge, "A text may have %d KB at most.", maxNotebookText>>10)
		}
		if !room.takes(text) {
			rendered[i] = "<pre>" + html.EscapeString(text) + "</pre>"
			continue
		}
		var out strings.Builder
		if err := page.Markdown(text, "").Render(c.Request().Context(), &out); err != nil {
			return none, err
		}
		rendered[i] = out.String()
	}
	return renderedTexts{rendered}, nil
}
