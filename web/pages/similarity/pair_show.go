package similarity

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/comment"
	"sparkler/classroom/similarity"
	"sparkler/exercises/notebook"
	engine "sparkler/grader/similarity"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showPair(c echo.Context) error {
	ch, err := readChoice(c)
	if err != nil {
		return err
	}
	a, err := door.PathID(c, "a")
	if err != nil {
		return err
	}
	b, err := door.PathID(c, "b")
	if err != nil {
		return err
	}
	found, err := s.finder.Compare(c.Request().Context(), door.Person(c), ch.Scope, a, b)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, found.Exercise.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, pairPage(f, found, ch))
}

// side is one half of a comparison.
type side struct {
	*similarity.Work
	// name and other start the anchors of this side and of the one across.
	name, other string
	// own and across hold each match's span on the two sides.
	own, across []engine.Span
}

func sidesOf(c similarity.Comparison) [2]side {
	var a, b []engine.Span
	for _, m := range c.Matches {
		a, b = append(a, m.A), append(b, m.B)
	}
	return [2]side{{c.A, "a", "b", a, b}, {c.B, "b", "a", b, a}}
}

// line is a line of code, with the indexes of the matches that start on it.
type line struct {
	text    string
	matched bool
	starts  []int
}

// lines returns a file's lines, and what follows the last that is listed.
func (s side) lines(file int) ([]line, string) {
	content := s.Files[file].Content
	if notebook.Is(s.Files[file].Name) {
		content = notebook.Script(content)
	}
	texts, rest := comment.Lines(content)
	lines := make([]line, len(texts))
	for i, text := range texts {
		lines[i].text = text
	}
	for match, span := range s.own {
		if span.File != file || span.First > len(lines) {
			continue
		}
		lines[span.First-1].starts = append(lines[span.First-1].starts, match)
		for i := span.First - 1; i < min(span.Last, len(lines)); i++ {
			lines[i].matched = true
		}
	}
	return lines, rest
}

func anchor(side string, match int) string { return fmt.Sprintf("%s-%d", side, match+1) }

func describe(span engine.Span) string {
	if span.First == span.Last {
		return fmt.Sprint("line ", span.First)
	}
	return fmt.Sprintf("lines %d to %d", span.First, span.Last)
}
