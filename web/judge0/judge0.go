// Package judge0 serves the API of Judge0 CE. It keeps submissions in memory for a
// while, and leaves building and running them to package grader.
package judge0

import (
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm/network"
	"sparkler/web/door"
)

// version is the Judge0 release whose API this is. Its SDK picks language ids by it.
const version = "1.13.1"

// Config is what the routes need.
type Config struct {
	Grader *grader.Grader
	// Cores is how many of one caller's submissions are worked on at once.
	Cores   int
	Keyless door.Keyless
	// Guard dials the addresses of callbacks.
	Guard network.Guard
	Clock *classroom.Clock
	Log   *slog.Logger
}

type server struct {
	Config
	store *store
}

// Routes returns Judge0's routes.
func Routes(config Config) []door.Route {
	s := server{config, newStore(config.Clock, config.Cores)}
	refusal := func(e *classroom.Error) any { return map[string]string{"error": e.Message} }
	open := &door.Protocol{Name: "judge0", Headers: []string{"X-Auth-Token"}, Keyless: config.Keyless, Refusal: refusal}
	// An editor's users all hold its key, so that key must not list their programs.
	private := &door.Protocol{Name: open.Name, Headers: []string{"X-Auth-User", "X-Auth-Token"}, Refusal: refusal}
	route := func(p *door.Protocol, method, path string, handler echo.HandlerFunc) door.Route {
		r := door.Route{Method: method, Path: path, Access: door.SignedIn, Protocol: p, Handler: handler, MaxBody: maxBody}
		if p == open {
			r.Keys = door.RunKeys
		}
		return r
	}
	const get, post = http.MethodGet, http.MethodPost
	admitted := func(c echo.Context) error { return c.NoContent(http.StatusOK) }
	return []door.Route{
		route(open, post, "/submissions", s.create),
		route(open, post, "/submissions/", s.create),
		route(open, get, "/submissions/:uuid", s.show),
		route(open, post, "/submissions/batch", s.createBatch),
		route(open, get, "/submissions/batch", s.showBatch),
		route(private, get, "/submissions", s.list),
		route(private, get, "/submissions/", s.list),
		route(private, http.MethodDelete, "/submissions/:uuid", s.remove),
		route(open, get, "/languages", s.listLanguages),
		route(open, get, "/languages/", s.listLanguages),
		route(open, get, "/languages/all", s.listAllLanguages),
		route(open, get, "/languages/:id", s.showLanguage),
		route(open, get, "/statuses", listStatuses),
		route(open, get, "/about", about),
		route(open, get, "/version", func(c echo.Context) error { return c.String(http.StatusOK, version) }),
		route(open, get, "/config_info", s.configInfo),
		route(open, get, "/workers", s.workers),
		route(open, post, "/authenticate", admitted),
		route(private, post, "/authorize", admitted),
	}
}

func about(c echo.Context) error {
	home := c.Scheme() + "://" + c.Request().Host
	return c.JSON(http.StatusOK, map[string]string{"version": version, "homepage": home, "source_code": "", "maintainer": "Sparkler"})
}

func (s server) configInfo(c echo.Context) error {
	info := map[string]any{
		"maintenance_mode": false, "use_docs_as_homepage": false, "submission_cache_duration": 0,
		"enable_wait_result": true, "enable_compiler_options": true, "enable_command_line_arguments": true,
		"enable_submission_delete": true, "enable_callbacks": true, "enable_additional_files": true, "enable_batched_submissions": true,
		"allowed_languages_for_compile_options": takeOptions,
		"callbacks_max_tries":                   callbackTries, "callbacks_timeout": callbackTime.Seconds(),
		"max_queue_size": maxQueued, "max_submission_batch_size": maxBatch, "max_extract_size": maxUnpacked >> 10,
	}
	for _, l := range limits {
		info[l.name], info["max_"+l.name] = l.standard, l.most
	}
	for _, name := range switches {
		if info[name] = false; name != mergeStreams {
			info["allow_"+name] = name != withNetwork
		}
	}
	return c.JSON(http.StatusOK, info)
}

// workers tells of the caller's own queue.
func (s server) workers(c echo.Context) error {
	waiting, working := s.store.load(door.Owner(c))
	return c.JSON(http.StatusOK, []map[string]any{{
		"queue": version, "size": waiting, "available": s.Cores, "idle": s.Cores - working, "working": working, "paused": 0,
	}})
}
