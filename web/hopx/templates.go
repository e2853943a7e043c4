package hopx

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/web/door"
)

func (s server) templateRoutes() []door.Route {
	return []door.Route{
		s.control(http.MethodGet, "/v1/templates", func(c echo.Context, _ sandbox.Owner) error {
			var data []object
			for _, t := range sandbox.Ready {
				data = append(data, describeTemplate(t))
			}
			return c.JSON(http.StatusOK, object{"data": data})
		}),
		s.control(http.MethodGet, "/v1/templates/:id", func(c echo.Context, _ sandbox.Owner) error {
			for _, t := range sandbox.Ready {
				if t.ID == c.Param("id") || t.Name == c.Param("id") {
					return c.JSON(http.StatusOK, describeTemplate(t))
				}
			}
			return classroom.Errorf(classroom.NotFound, "There is no template %.60q.", c.Param("id"))
		}),
	}
}

func describeTemplate(t sandbox.Template) object {
	return object{"id": t.ID, "name": t.Name, "display_name": t.Name, "status": "active", "is_active": true, "is_public": true, "features": []string{}, "tags": []string{}}
}
