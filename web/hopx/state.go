package hopx

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/web/door"
)

func (s server) stateRoutes() []door.Route {
	get := func(path string, answer func(*sandbox.Sandbox) object) door.Route {
		return s.agent(http.MethodGet, path, 0, func(c echo.Context, box *sandbox.Sandbox) error { return c.JSON(http.StatusOK, answer(box)) })
	}
	routes := []door.Route{
		get("/health", health), get("/info", s.info), get("/metrics", metrics), get("/metrics/snapshot", metrics), get("/jupyter/sessions", kernels),
		get("/env", func(box *sandbox.Sandbox) object { return describeEnv(box.Env()) }),
		s.agent(http.MethodPut, "/env", maxSettingsBody, setEnv),
		s.agent(http.MethodPatch, "/env", maxSettingsBody, setEnv),
		s.agent(http.MethodDelete, "/env", 0, setEnv),
		// Code always runs, so the cache of results is always empty.
		get("/cache/stats", func(*sandbox.Sandbox) object {
			return object{"cache": object{"size": 0, "max_size": 0, "total_hits": 0, "ttl": "0s"}}
		}),
		s.agent(http.MethodPost, "/cache/clear", 0, func(c echo.Context, _ *sandbox.Sandbox) error {
			return c.JSON(http.StatusOK, object{"message": "No results are cached."})
		}),
	}
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		routes = append(routes, s.agent(method, "/desktop/*", 0, func(echo.Context, *sandbox.Sandbox) error {
			return classroom.Errorf(noDesktop, "Sparkler's sandboxes have no desktop.")
		}))
	}
	return routes
}

// health is no error for a paused sandbox, or the Python SDK would try again for 45 seconds.
func health(box *sandbox.Sandbox) object {
	if status := box.Info().Status; status != sandbox.Running {
		return object{"status": status}
	}
	return object{"status": "healthy"}
}

func (s server) info(box *sandbox.Sandbox) object {
	return object{
		"agent": "sparkler", "agent_version": s.Version, "vm_id": box.ID, "uptime": time.Since(box.Info().Created).Seconds(),
		"features": object{
			"code_execution": true, "file_operations": true, "terminal_access": true, "websocket_streaming": true,
			"rich_output": true, "background_jobs": true, "ipython_kernel": true, "desktop_automation": false,
		},
	}
}

func metrics(box *sandbox.Sandbox) object {
	info, active := box.Info(), 0
	for _, e := range box.Executions() {
		if e.Progress().Status == sandbox.Running {
			active++
		}
	}
	return object{
		"uptime_seconds": time.Since(info.Created).Seconds(), "total_requests": info.Requests, "total_errors": info.Failures,
		"active_executions": active, "total_executions": info.Executions,
	}
}

func kernels(box *sandbox.Sandbox) object {
	sessions := []object{}
	if started, busy := box.Kernel(); started {
		state := "idle"
		if busy {
			state = "busy"
		}
		sessions = append(sessions, object{"id": box.ID, "kernel": object{"id": box.ID, "name": "python3", "execution_state": state}})
	}
	return object{"sessions": sessions}
}

// describeEnv masks nothing, since the SDKs delete a variable by writing back all the others.
func describeEnv(env map[string]string) object { return object{"env_vars": env, "count": len(env)} }

func setEnv(c echo.Context, box *sandbox.Sandbox) error {
	var r struct {
		Env map[string]string `json:"env_vars"`
	}
	method := c.Request().Method
	if method != http.MethodDelete {
		if err := readJSON(c, &r); err != nil {
			return err
		}
		if r.Env == nil {
			return missing("env_vars")
		}
	}
	env, err := box.SetEnv(r.Env, method == http.MethodPatch)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, describeEnv(env))
}
