package playground

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/playground"
	"sparkler/exercises"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// maxListedLines bounds the numbered lines of a stranger's page, since each takes some markup. The rest are plain text.
const maxListedLines = 10_000

func sharedPath(link string) string { return "/shared/" + url.PathEscape(link) }

func readerOf(c echo.Context) playground.Reader {
	return playground.Reader{Person: door.Person(c), Address: door.Address(c)}
}

func (s site) follow(c echo.Context) (playground.Shared, error) {
	c.Response().Header().Set("X-Robots-Tag", "noindex, nofollow")
	return s.Projects.Shared(c.Request().Context(), readerOf(c), c.Param("link"))
}

func (s site) shared(c echo.Context) error {
	shared, err := s.follow(c)
	if err != nil {
		return err
	}
	f, err := s.frame(c)
	if err != nil {
		return err
	}
	if f.Person.ID == 0 {
		return page.Render(c, http.StatusOK, listingPage(f, shared, sharedPath(c.Param("link"))))
	}
	return page.Render(c, http.StatusOK, sharedPage(f, shared, sharedPath(c.Param("link")), door.StyleNonce(c)))
}

type sharedDraft struct {
	Name     string           `json:"name"`
	Language string           `json:"language"`
	Files    []exercises.File `json:"files"`
	Draft    string           `json:"draft"`
	Version  int64            `json:"version"`
	Fixed    bool             `json:"fixed"`
}

// sharedFiles answers as for a draft that is fixed: one that the editor neither changes nor follows.
func (s site) sharedFiles(c echo.Context) (none sharedDraft, err error) {
	shared, err := s.follow(c)
	if err != nil {
		return none, err
	}
	return sharedDraft{Name: shared.Name, Language: shared.Language, Files: shared.Files, Draft: "shared", Fixed: true}, nil
}

func (s site) copy(c echo.Context) error {
	id, err := s.Projects.Copy(c.Request().Context(), readerOf(c), c.Param("link"))
	if err != nil {
		return err
	}
	return c.Redirect(http.StatusSeeOther, pathOf(id))
}

func (s site) turnOff(c echo.Context) error {
	if err := s.Projects.TurnOff(c.Request().Context(), readerOf(c), c.Param("link")); err != nil {
		return err
	}
	return page.Done(c, home, "The link is turned off. The project itself is unchanged.")
}

// listedLines splits a file, whose lines end in LF, into its share of the numbered lines and the rest.
func listedLines(content string, files int) (lines []string, rest string) {
	most := maxListedLines / files
	lines = strings.SplitN(strings.TrimSuffix(content, "\n"), "\n", most+1)
	if len(lines) > most {
		return lines[:most], lines[most]
	}
	return lines, ""
}
