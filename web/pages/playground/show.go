package playground

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) show(c echo.Context) error {
	f, p, err := s.framed(c)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, projectPage(f, p, s.Framer.Courses.SourceLimit, door.StyleNonce(c)))
}

type projectLink struct {
	// URL is empty while the project is not shared.
	URL       string `json:"url"`
	LocalOnly bool   `json:"local_only"`
}

func (s site) link(c echo.Context) (none projectLink, err error) {
	p, err := s.project(c)
	if err != nil {
		return none, err
	}
	var answer projectLink
	if p.Link != "" {
		answer.URL, answer.LocalOnly = page.ServerAddress(c, s.ClassURL)
		answer.URL += sharedPath(p.Link)
	}
	return answer, nil
}

type sharing struct {
	Shared *bool `json:"shared"`
}

func (s site) setLink(c echo.Context, read door.Body[sharing]) (none projectLink, err error) {
	p, err := s.project(c)
	if err != nil {
		return none, err
	}
	request, err := read()
	switch {
	case err != nil:
	case request.Shared == nil:
		err = classroom.Errorf(classroom.Invalid, `Send "shared" as true or false.`)
	case *request.Shared:
		err = s.Projects.Share(c.Request().Context(), door.Person(c), p.ID)
	default:
		err = s.Projects.Unshare(c.Request().Context(), door.Person(c), p.ID)
	}
	if err != nil {
		return none, err
	}
	return s.link(c)
}
