package hopx

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
	"sparkler/web/door"
)

const (
	maxSettingsBody = 1 << 20
	defaultPage     = 100
	maxPage         = 1000
)

func (s server) sandboxRoutes() []door.Route {
	one := func(method, path string, handler func(echo.Context, *sandbox.Sandbox) error) door.Route {
		return s.control(method, "/v1/sandboxes/:id"+path, func(c echo.Context, owner sandbox.Owner) error {
			box, err := s.Sandboxes.Get(owner, c.Param("id"))
			if err != nil {
				return err
			}
			return handler(c, box)
		})
	}
	after := func(change func(*sandbox.Sandbox, context.Context) error) func(echo.Context, *sandbox.Sandbox) error {
		return func(c echo.Context, box *sandbox.Sandbox) error {
			if err := change(box, c.Request().Context()); err != nil {
				return err
			}
			return show(c, box)
		}
	}
	pause, resume := after((*sandbox.Sandbox).Pause), after((*sandbox.Sandbox).Resume)
	return []door.Route{
		s.control(http.MethodPost, "/v1/sandboxes", s.create),
		s.control(http.MethodGet, "/v1/sandboxes", s.list),
		one(http.MethodGet, "", show),
		one(http.MethodDelete, "", after((*sandbox.Sandbox).Kill)),
		one(http.MethodPost, "/pause", pause),
		one(http.MethodPost, "/stop", pause),
		one(http.MethodPost, "/resume", resume),
		one(http.MethodPost, "/start", resume),
		one(http.MethodPut, "/timeout", setTimeout),
		one(http.MethodPost, "/token/refresh", func(c echo.Context, box *sandbox.Sandbox) error {
			return withToken(c, http.StatusOK, box, object{})
		}),
	}
}

func describe(c echo.Context, info sandbox.Info) object {
	address := c.Scheme() + "://" + c.Request().Host + agentPrefix
	return object{
		"id": info.ID, "status": info.Status, "public_host": address, "direct_url": address,
		"template_id": info.Template.ID, "template_name": info.Template.Name, "organization_id": 1, "region": "local",
		"resources":       object{"vcpu": 1, "memory_mb": info.Memory / vmm.MB, "disk_mb": info.Disk / vmm.MB},
		"internet_access": info.Internet, "survives_restart": info.Lasts, "timeout_seconds": int(info.Timeout.Seconds()),
		"created_at": timestamp(info.Created), "expires_at": timestamp(info.Expires),
	}
}

func show(c echo.Context, box *sandbox.Sandbox) error {
	return c.JSON(http.StatusOK, describe(c, box.Info()))
}

func withToken(c echo.Context, status int, box *sandbox.Sandbox, answer object) error {
	token, expires, err := box.NewToken(c.Request().Context())
	if err != nil {
		return err
	}
	answer["auth_token"], answer["token_expires_at"] = token, timestamp(expires)
	return c.JSON(status, answer)
}

func (s server) create(c echo.Context, owner sandbox.Owner) error {
	var r struct {
		Name     string            `json:"template_name"`
		ID       any               `json:"template_id"`
		Timeout  float64           `json:"timeout_seconds"`
		Internet bool              `json:"internet_access"`
		Env      map[string]string `json:"env_vars"`
		Memory   int32             `json:"memory_mb"`
		Disk     float64           `json:"disk_gb"`
	}
	// Every field is optional, and so is the body.
	if c.Request().ContentLength != 0 {
		if err := readJSON(c, &r); err != nil {
			return err
		}
	}
	var id string
	switch given := r.ID.(type) {
	case nil:
	case string:
		id = given
	case float64:
		id = strconv.FormatFloat(given, 'f', -1, 64)
	default:
		return classroom.Errorf(classroom.Invalid, "\"template_id\" must be a string or a number.")
	}
	box, err := s.Sandboxes.Create(c.Request().Context(), owner, sandbox.Options{
		Template: cmp.Or(id, r.Name), Timeout: seconds(r.Timeout), Env: r.Env, Internet: r.Internet,
		Memory: int64(r.Memory) * vmm.MB, Disk: int64(max(min(r.Disk, 1e6), -1) * 1024 * vmm.MB),
	})
	if err != nil {
		return err
	}
	return withToken(c, http.StatusCreated, box, describe(c, box.Info()))
}

// list has the last id of a page for its cursor, so no sandbox is missed when others end meanwhile.
func (s server) list(c echo.Context, owner sandbox.Owner) error {
	limit, err := strconv.Atoi(cmp.Or(c.QueryParam("limit"), strconv.Itoa(defaultPage)))
	if err != nil || limit < 1 || limit > maxPage {
		return classroom.Errorf(classroom.Invalid, "\"limit\" must be from 1 to %d.", maxPage)
	}
	status, cursor := sandbox.Status(c.QueryParam("status")), c.QueryParam("cursor")
	if !slices.Contains([]sandbox.Status{"", sandbox.Running, sandbox.Paused, sandbox.Stopped, "creating"}, status) {
		return classroom.Errorf(classroom.Invalid, "\"status\" must be running or paused.")
	}
	found := slices.DeleteFunc(s.Sandboxes.List(owner), func(box *sandbox.Sandbox) bool {
		return cursor != "" && box.ID >= cursor || status != "" && box.Info().Status != status
	})
	page := object{"has_more": len(found) > limit, "next_cursor": nil}
	if len(found) > limit {
		found, page["next_cursor"] = found[:limit], found[limit-1].ID
	}
	data := make([]object, len(found))
	for i, box := range found {
		data[i] = describe(c, box.Info())
	}
	page["data"] = data
	return c.JSON(http.StatusOK, page)
}

func setTimeout(c echo.Context, box *sandbox.Sandbox) error {
	var r struct {
		Timeout float64 `json:"timeout_seconds"`
	}
	if err := readJSON(c, &r); err != nil {
		return err
	}
	if err := box.SetTimeout(c.Request().Context(), seconds(r.Timeout)); err != nil {
		return err
	}
	return show(c, box)
}
