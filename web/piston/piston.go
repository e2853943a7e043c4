// Package piston serves version 2 of Piston's API. It stores nothing, and leaves
// building and running to package grader.
package piston

import (
	"net/http"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/web/door"
)

type server struct{ grader *grader.Grader }

// Routes returns Piston's routes.
func Routes(g *grader.Grader, keyless door.Keyless) []door.Route {
	s := server{g}
	protocol := &door.Protocol{Name: "piston", Keyless: keyless, Refusal: func(e *classroom.Error) any { return map[string]string{"message": e.Message} }}
	var routes []door.Route
	// The second is the public service's prefix, which clients have built in beside its host.
	for _, prefix := range []string{"/api/v2/", "/api/v2/piston/"} {
		add := func(method, path string, handler echo.HandlerFunc) {
			routes = append(routes, door.Route{
				Method: method, Path: prefix + path, Access: door.SignedIn, Protocol: protocol, Keys: door.RunKeys, MaxBody: door.ProgramBody, Handler: handler,
			})
		}
		add(http.MethodGet, "runtimes", func(c echo.Context) error { return c.JSON(http.StatusOK, s.runtimes()) })
		add(http.MethodPost, "execute", s.execute)
		add(http.MethodGet, "connect", s.connect)
	}
	return routes
}

type runtime struct {
	Language string   `json:"language"`
	Version  string   `json:"version"`
	Aliases  []string `json:"aliases"`
	Runtime  string   `json:"runtime,omitempty"`
	// own is the grader's id, and is empty for Bash.
	own string
}

// known has Piston's names for the grader's languages. Any other goes by its id.
var known = map[string]runtime{
	"python":     {Language: "python", Aliases: []string{"py", "py3", "python3"}},
	"javascript": {Language: "javascript", Aliases: []string{"js", "node", "node-js", "node-javascript"}, Runtime: "node"},
	"c":          {Language: "c", Aliases: []string{"gcc"}, Runtime: "gcc"},
	"cpp":        {Language: "c++", Aliases: []string{"cpp", "g++"}, Runtime: "gcc"},
	"go":         {Language: "go", Aliases: []string{"golang"}},
	"rust":       {Language: "rust", Aliases: []string{"rs"}},
}

func (s server) runtimes() (list []runtime) {
	for _, l := range s.grader.Languages() {
		r, ok := known[l.ID]
		if !ok {
			r = runtime{Language: l.ID, Aliases: []string{}}
		}
		if r.own, r.Version = l.ID, threeParts(l.Version); l.Available {
			list = append(list, r)
		}
	}
	return append(list, runtime{Language: "bash", Version: threeParts(""), Aliases: []string{"sh"}})
}

// threeParts makes a version one that clients can parse as semver. An unknown one is 0.0.0.
func threeParts(version string) string {
	parts := strings.FieldsFunc(version, func(c rune) bool { return c < '0' || c > '9' })
	return strings.Join(append(parts, "0", "0", "0")[:3], ".")
}

// find takes the installed version for any that is asked for, since clients have those of the
// public service built in. Python 2 is another language.
func (s server) find(language, version string) (runtime, error) {
	var names []string
	for _, r := range s.runtimes() {
		name := strings.ToLower(language)
		if (r.Language == name || slices.Contains(r.Aliases, name)) && (r.own != "python" || !strings.HasPrefix(strings.TrimLeft(version, "^~=v "), "2")) {
			return r, nil
		}
		names = append(names, r.Language+"-"+r.Version)
	}
	return runtime{}, invalid("%.40s-%.40s runtime is unknown; this server has %s", language, version, strings.Join(names, ", "))
}

func invalid(format string, args ...any) error {
	return classroom.Errorf(classroom.Invalid, format, args...)
}
