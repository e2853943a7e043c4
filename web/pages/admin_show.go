package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

func (s site) showAdmin(c echo.Context) error {
	f, err := s.frame(c, 0)
	if err != nil {
		return err
	}
	return render(c, http.StatusOK, adminPage(f, s.Isolation, s.Pool.Stats()))
}
