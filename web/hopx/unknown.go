package hopx

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/web/door"
)

// unknownRoutes answer for the rest of /v1, where the SDKs could not read an error page.
func (s server) unknownRoutes() (routes []door.Route) {
	refuse := func(c echo.Context) error {
		return classroom.Errorf(classroom.NotFound, "Sparkler's sandbox API has no route %s %.200q.", c.Request().Method, c.Request().URL.Path)
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		routes = append(routes,
			s.control(method, "/v1/*", func(c echo.Context, _ sandbox.Owner) error { return refuse(c) }),
			s.agent(method, "/*", 0, func(c echo.Context, _ *sandbox.Sandbox) error { return refuse(c) }))
	}
	return routes
}
