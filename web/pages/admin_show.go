package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/internal/page"
)

func (s site) showAdmin(c echo.Context) error {
	f, err := s.framer.Frame(c, 0)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, adminPage(f, s.Isolation, s.Pool.Stats(), s.History))
}
