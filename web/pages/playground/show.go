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

func (s site) link(c echo.Context) error {
	p, err := s.project(c)
	if err != nil {
		return err
	}
	var answer struct {
		// URL is empty while the project is not shared.
		URL       string `json:"url"`
		LocalOnly bool   `json:"local_only"`
	}
	if p.Link != "" {
		answer.URL, answer.LocalOnly = page.ServerAddress(c, s.ClassURL)
		answer.URL += sharedPath(p.Link)
	}
	return c.JSON(http.StatusOK, answer)
}

func (s site) setLink(c echo.Context) error {
	p, err := s.project(c)
	if err != nil {
		return err
	}
	var request struct {
		Shared *bool `json:"shared"`
	}
	switch err = door.ReadJSON(c, &request); {
	case err != nil:
	case request.Shared == nil:
		err = classroom.Errorf(classroom.Invalid, `Send "shared" as true or false.`)
	case *request.Shared:
		err = s.Projects.Share(c.Request().Context(), door.Person(c), p.ID)
	default:
		err = s.Projects.Unshare(c.Request().Context(), door.Person(c), p.ID)
	}
	if err != nil {
		return err
	}
	return s.link(c)
}
