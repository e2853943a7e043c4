// Package door is what every route passes through: it learns who is calling,
// refuses those whom the route does not admit, applies the limits on size and
// rate, and turns errors into answers. Which rows a caller may see is left to
// package classroom's features, and which routes exist to package web.
package door

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
)

// Access says whom a route admits. The zero value is no rule, and New refuses it.
type Access int

const (
	// Public admits strangers too.
	Public Access = iota + 1
	// SignedIn admits a session's cookie or an API key.
	SignedIn
	// Admin admits administrators, their keys and operators' keys.
	Admin
)

// Limits on a request's body or a WebSocket message, in bytes.
const (
	// DefaultBody is enough for any form.
	DefaultBody = 64 << 10
	// ProgramBody is enough for the largest program with its input, as JSON.
	ProgramBody = 8 << 20
)

// Route is one row of the server's route table.
type Route struct {
	Method string
	// Path is in Echo's syntax, as in /exercises/:id. Under /api/ and /ws/ an
	// error is JSON; elsewhere it is a page.
	Path    string
	Access  Access
	Handler echo.HandlerFunc
	// JSON takes Handler's place in a route of Sparkler's own JSON API.
	JSON *Endpoint
	// MaxBody bounds the body, or each message of a WebSocket. Zero means DefaultBody.
	MaxBody int64
	// Refuse, if set, answers with an error in another protocol's way.
	Refuse func(c echo.Context, status int, shown *classroom.Error) error
	// RunsCode counts each request against the caller's allowance of runs.
	RunsCode bool
	// Keys opens the route to narrow API keys, or closes it to all.
	Keys Keys
	// InExam opens the route to a student in mid-exam.
	InExam InExam
	// FromOtherSites admits forms that other sites send to a Public route, and takes every caller for a stranger.
	FromOtherSites bool
	// Protocol makes this a route of another tool's API. Its Access must be SignedIn.
	Protocol *Protocol
}

// String names the route, as in "GET /healthz".
func (r Route) String() string { return r.Method + " " + r.Path }

func checkTable(routes []Route) error {
	seen := map[string]bool{}
	for _, route := range routes {
		if route.Access < Public || route.Access > Admin {
			return fmt.Errorf("the route %s does not say whom it admits", route)
		}
		if route.Keys&NoKeys != 0 && route.Keys != NoKeys {
			return fmt.Errorf("the route %s is both open and closed to keys", route)
		}
		if route.FromOtherSites && route.Access != Public {
			return fmt.Errorf("the route %s is open to other sites but not public", route)
		}
		if route.FromOtherSites && route.InExam != Anywhere {
			return fmt.Errorf("the route %s takes every caller for a stranger, so it cannot be closed during an exam", route)
		}
		if route.Protocol != nil && route.Access != SignedIn {
			return fmt.Errorf("the route %s is another tool's, and so admits keys and nobody else", route)
		}
		if seen[route.String()] {
			return fmt.Errorf("the route %s is in the table twice", route)
		}
		seen[route.String()] = true
	}
	return nil
}
