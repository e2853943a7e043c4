// Package jobe serves the REST API of the Jobe server, which Moodle's CodeRunner
// speaks. It turns each run into a script for package grader, and stores nothing.
package jobe

import (
	"net/http"
	"net/netip"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/throttle"
	"sparkler/grader"
	"sparkler/web/door"
)

const prefix = "/jobe/index.php/restapi/"

// One key stands for a whole site, so its allowance is larger than a person's own. An operator's key has none.
const requestBurst, requestEvery = 600, 100 * time.Millisecond

// Config is what the routes need.
type Config struct {
	Accounts *account.Registry
	Grader   *grader.Grader
	Clock    *classroom.Clock
	// Allowed are the addresses that need no key.
	Allowed []netip.Prefix
}

type server struct {
	Config
	files    *fileCache
	requests *throttle.Throttle
}

// Routes returns Jobe's routes. They find their callers themselves, and no cookie opens them.
func Routes(config Config) []door.Route {
	s := server{config, newFileCache(maxCached), throttle.New(config.Clock, "requests with this key", requestBurst, requestEvery)}
	route := func(method, path string, maxBody int64, handler func(c echo.Context, owner string) error) door.Route {
		return door.Route{Method: method, Path: prefix + path, Access: door.Public, MaxBody: maxBody, Handler: func(c echo.Context) error {
			owner, err := s.admit(c)
			if err != nil {
				return err
			}
			return handler(c, owner)
		}}
	}
	return []door.Route{
		route(http.MethodGet, "languages", 0, s.languages),
		route(http.MethodPost, "runs", maxRunBody, s.run),
		route(http.MethodPost, "runs/", maxRunBody, s.run),
		route(http.MethodPut, "files/:id", maxFileBody, s.putFile),
		route(http.MethodHead, "files/:id", 0, s.checkFile),
	}
}

// admit returns the name under which the caller keeps files and takes turns.
// It refuses with 403, since CodeRunner reads 401 as a rate limit.
func (s server) admit(c echo.Context) (owner string, err error) {
	r := c.Request()
	// CodeRunner sends a key from its installation on, so an allowed address's is not looked at.
	if from, err := netip.ParseAddrPort(r.RemoteAddr); err == nil && (door.Keyless{Addresses: s.Allowed}).Allows(r) {
		return "jobe-" + from.Addr().Unmap().String(), nil
	}
	token := r.Header.Get("X-API-KEY")
	if token == "" {
		return "", classroom.Errorf(classroom.Forbidden, "Send a Sparkler API key in X-API-KEY, or have the operator name your address in --jobe-allow.")
	}
	key, err := s.Accounts.UseKey(r.Context(), token)
	if classroom.CodeOf(err) == classroom.Unauthenticated {
		return "", classroom.Errorf(classroom.Forbidden, "%v", err)
	}
	if err == nil {
		err = door.CheckKeyOwner(c, key.Owner)
	}
	if err != nil {
		return "", err
	}
	owner = "jobe-" + key.Owner.Owner()
	switch key.Scope {
	case account.ScopeOperator:
		return owner, nil
	case account.ScopeRun, account.ScopeFull:
		return owner, s.requests.Take(owner)
	}
	return "", classroom.Errorf(classroom.Forbidden, "This API key has the scope “%s”. Running code takes “run” or “full”.", key.Scope)
}
