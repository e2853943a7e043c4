package pages

import (
	"net/http"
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
)

// renderNotebookText turns a notebook's Markdown cells into sanitised HTML.
func renderNotebookText(c echo.Context) error {
	var request struct {
		Texts []string `json:"texts"`
	}
	if err := door.ReadJSON(c, &request); err != nil {
		return err
	}
	if len(request.Texts) > notebook.MaxCells {
		return classroom.Errorf(classroom.TooLarge, "Send at most %d texts at once.", notebook.MaxCells)
	}
	rendered := make([]string, len(request.Texts))
	for i, text := range request.Texts {
		if len(text) > maxNotebookText {
			return classroom.Errorf(classroom.TooLarge, "A text may have %d KB at most.", maxNotebookText>>10)
		}
		var html strings.Builder
		if err := page.Markdown(text, "").Render(c.Request().Context(), &html); err != nil {
			return err
		}
		rendered[i] = html.String()
	}
	return c.JSON(http.StatusOK, map[string][]string{"html": rendered})
}
