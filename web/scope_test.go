package web_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/web"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

// opened states all that each narrow scope reaches.
var opened = map[account.Scope][]string{
	account.ScopeRun:    {"GET /api/languages", "POST /api/run", "GET /ws/execute", "GET /ws/repl"},
	account.ScopeAuthor: {"GET /api/library", "POST /api/library", "POST /api/library/:slug/publish"},
	account.ScopeRead: {
		"GET /api/languages", "GET /api/submissions/:id", "GET /progress", "GET /submissions/:id",
		"GET /api/library", "GET /api/library/:slug", "GET /library", "GET /library.zip", "GET /library/:slug/zip", "GET /library/:slug/image",
		"GET /assignments", "GET /assignments/:id", "GET /assignments/:id/extensions", "GET /regrades", "GET /regrades/:id",
		"GET /people", "GET /people/sections", "GET /people/:id", "GET /audit",
		"GET /gradebook", "GET /gradebook/students/:id", "GET /gradebook/exercises/:slug",
		"GET /gradebook/export/grades", "GET /gradebook/export/submissions",
		"GET /metrics",
	},
}

// browserOnly matches the routes that make keys, set passwords, decide who can sign in or let a browser into an exam.
var browserOnly = regexp.MustCompile(`^\w+ /(account|setup|join|signin|signout|invite)\b` +
	`|^POST /courses/:id/secret\b|^POST /api/projects/:id/link$` +
	`|^\w+ /exams/:id$|^GET /api/exams/:id/clock$` +
	`|^\w+ /(admin/lms|lti)\b|^POST /lms/(code|sync|disconnect)\b` +
	`|^POST /people/(cards|import|code|invitations|:id/(name|details|role|remove|restore|merge))\b`)

func TestEveryRouteAdmitsOnlyTheScopesStatedForIt(t *testing.T) {
	w := newWalk(t)
	// The rows are the real ones. Their handlers only say whom the door let in, so that no request changes anything.
	routes := web.Table(w.Config)
	for i := range routes {
		routes[i].Handler = func(c echo.Context) error { return c.String(http.StatusOK, door.Person(c).Name) }
	}
	entrance, err := door.New(door.Config{Accounts: w.Accounts, Clock: w.DB.Clock(), Log: slog.New(slog.DiscardHandler)}, routes)
	if err != nil {
		t.Fatal(err)
	}
	keys := map[account.Scope]*webtest.Client{account.ScopeOperator: w.Operator()}
	for _, scope := range []account.Scope{account.ScopeRun, account.ScopeRead, account.ScopeAuthor, account.ScopeFull} {
		keys[scope] = w.Key(w.clients[admin].Person, scope)
	}

	for scope, key := range keys {
		listed, narrow := opened[scope]
		reached := 0
		for _, route := range routes {
			status, name := http.StatusOK, key.Person.Name
			if narrow && !slices.Contains(listed, route.String()) || browserOnly.MatchString(route.String()) || route.FromOtherSites {
				if name = ""; route.Access != door.Public {
					status = http.StatusForbidden
				}
			} else {
				reached++
			}
			request, got := httptest.NewRequestWithContext(t.Context(), route.Method, strings.Replace(route.Path, ":uuid", someUUID, 1), nil), httptest.NewRecorder()
			request.Header = key.Header
			if entrance.ServeHTTP(got, request); got.Code != status || status == http.StatusOK && got.Body.String() != name {
				t.Errorf("%s with a key for %q: got %d %q, want %d as %q", route, scope, got.Code, got.Body, status, name)
			}
		}
		if narrow && reached != len(listed) {
			t.Errorf("%q reaches %d routes, and %d are stated", scope, reached, len(listed))
		}
	}

	// With the real handlers, an assistant's key reads what the assistant does, and finds no way in there.
	reader := w.Key(w.clients[assistant].Person, account.ScopeRead)
	for _, route := range routes {
		if !slices.Contains(opened[account.ScopeRead], route.String()) {
			continue
		}
		for _, r := range rules[route.String()] {
			got, want := w.ask(route, r, reader), w.ask(route, r, w.clients[assistant])
			if got.Status != want.Status || strings.Contains(got.Body, w.Course.Code) {
				t.Errorf("%s: got %d %.200s, want %d and no class code", r.path, got.Status, got.Body, want.Status)
			}
		}
	}
}
