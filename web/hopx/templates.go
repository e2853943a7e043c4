package hopx

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/vmm"
	"sparkler/web/door"
)

func (s server) templateRoutes() []door.Route {
	route := func(method, path string, handler func(context.Context, echo.Context, template.Owner) error) door.Route {
		return s.control(method, "/v1/templates"+path, func(c echo.Context, owner sandbox.Owner) error {
			return handler(c.Request().Context(), c, template.OwnerOf(owner))
		})
	}
	return []door.Route{
		route(http.MethodGet, "", s.listTemplates),
		route(http.MethodGet, "/:id", func(ctx context.Context, c echo.Context, owner template.Owner) error {
			t, err := s.Templates.Get(ctx, owner, c.Param("id"))
			if err != nil {
				return err
			}
			return c.JSON(http.StatusOK, describeTemplate(t))
		}),
		route(http.MethodDelete, "/:id", func(ctx context.Context, c echo.Context, owner template.Owner) error {
			if err := s.Templates.Delete(ctx, owner, c.Param("id")); err != nil {
				return err
			}
			return c.JSON(http.StatusOK, object{"id": c.Param("id"), "deleted": true})
		}),
		route(http.MethodPost, "/build", s.build),
		route(http.MethodGet, "/build/:id/status", s.buildStatus),
		route(http.MethodGet, "/build/:id/logs", s.buildLog),
		route(http.MethodPost, "/files/upload-link", s.uploadLink),
		{Method: http.MethodPut, Path: uploadPath, Access: door.Public, MaxBody: template.MaxUpload, Refuse: refuseControl, Handler: s.receive},
	}
}

func (s server) listTemplates(ctx context.Context, c echo.Context, owner template.Owner) error {
	all, err := s.Templates.List(ctx, owner)
	if err != nil {
		return err
	}
	data := []object{}
	for _, t := range all {
		shown := describeTemplate(t)
		if !slices.ContainsFunc([]string{"category", "language"}, func(key string) bool { return c.QueryParam(key) != "" && c.QueryParam(key) != shown[key] }) {
			data = append(data, shown)
		}
	}
	return c.JSON(http.StatusOK, object{"data": data})
}

func describeTemplate(t template.Template) object {
	shown := object{
		"id": t.ID, "name": t.Name, "display_name": t.Name, "description": t.Description, "category": "development", "language": t.Language,
		"status": "active", "is_active": true, "is_public": t.Owner.Shared(), "features": []string{}, "tags": []string{},
	}
	if t.Ready {
		return shown
	}
	latest, versions := t.Builds[0], []int{}
	for _, b := range t.Builds {
		if b.State == template.Built && !b.Lost {
			versions = append(versions, b.Number)
		}
	}
	shown["category"], shown["versions"], shown["build_id"], shown["updated_at"] = "custom", versions, buildID(t, latest), timestamp(latest.Queued)
	if err := t.Unusable(); err != nil {
		shown["status"], shown["is_active"] = "building", false
		if latest.Finished() {
			shown["status"], shown["error_message"] = "failed", err.Error()
		}
	}
	if b, ok := t.Current(); ok && b.Design.Memory != 0 && b.Design.Disk != 0 {
		shown["default_resources"] = object{"vcpu": 1, "memory_mb": b.Design.Memory / vmm.MB, "disk_gb": (b.Design.Disk/vmm.MB + 1023) / 1024}
	}
	return shown
}

func buildID(t template.Template, b template.Build) string {
	return fmt.Sprintf("%s-%d", t.ID, b.Number)
}

// findBuild takes a build's id, or a template's for its latest build.
func (s server) findBuild(ctx context.Context, c echo.Context, owner template.Owner) (template.Template, template.Build, error) {
	name, id, number := c.Param("id"), 0, 0
	if _, err := fmt.Sscanf(name, "%d-%d", &id, &number); err == nil {
		name = strconv.Itoa(id)
	}
	t, err := s.Templates.Own(ctx, owner, name)
	if err != nil {
		return t, template.Build{}, err
	}
	b, err := t.Build(number)
	return t, b, err
}

func buildState(b template.Build) string {
	switch b.State {
	case template.Built:
		return "active"
	case template.Failed:
		return "failed"
	}
	return "building"
}

// buildStatus has no key but HopX's own, since the Python SDK fails on any other.
func (s server) buildStatus(ctx context.Context, c echo.Context, owner template.Owner) error {
	t, b, err := s.findBuild(ctx, c, owner)
	if err != nil {
		return err
	}
	shown := object{"build_id": buildID(t, b), "template_id": t.ID, "status": buildState(b), "progress": 100 * b.Step / (b.Steps() + 1), "started_at": timestamp(b.Queued)}
	switch b.State {
	case template.Queued:
		shown["current_step"] = "Waiting for other builds"
	case template.Building:
		shown["current_step"] = fmt.Sprintf("Step %d of %d", b.Step, b.Steps())
	case template.Built:
		shown["progress"] = 100
	case template.Failed:
		shown["error_message"] = b.Failure
	}
	if b.Finished() {
		shown["completed_at"], shown["build_duration_ms"] = timestamp(b.Ended), b.Ended.Sub(b.Queued).Milliseconds()
	}
	return c.JSON(http.StatusOK, shown)
}

func (s server) buildLog(ctx context.Context, c echo.Context, owner template.Owner) error {
	offset, err := strconv.Atoi(cmp.Or(c.QueryParam("offset"), "0"))
	if err != nil || offset < 0 {
		return classroom.Errorf(classroom.Invalid, "\"offset\" must be 0, or that of the last answer.")
	}
	_, b, err := s.findBuild(ctx, c, owner)
	if err != nil {
		return err
	}
	text, next, err := s.Templates.Log(b, offset)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, object{"logs": text, "offset": next, "status": buildState(b), "complete": b.Finished()})
}
