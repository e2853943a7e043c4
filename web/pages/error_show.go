package pages

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// ShowError answers with an error page. It is for door.Config.ErrorPage, and
// reads nothing from the database, which may be what failed.
func ShowError(c echo.Context, status int, message string) error {
	return page.Render(c, status, errorPage(errorTitle(status), message, door.RequestID(c)))
}

func errorTitle(status int) string {
	switch {
	case status == http.StatusNotFound:
		return "Page not found"
	case status == http.StatusForbidden:
		return "This page is not open to you"
	case status == http.StatusTooManyRequests:
		return "Wait a moment"
	case status >= http.StatusInternalServerError:
		return "Sparkler has a problem"
	}
	return "That did not work"
}
