package door_test

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/web/door"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func greet(c echo.Context) error {
	if _, err := io.ReadAll(c.Request().Body); err != nil {
		return err
	}
	return c.String(http.StatusOK, door.Person(c).Name+"/"+door.StyleNonce(c))
}

type fixture struct {
	*door.Door
	db            *db.DB
	sam, kim, key string // each a header
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	d, ctx := dbtest.Open(t), t.Context()
	people, code := account.New(d), must(course.New(d).Install(ctx, nil)).Code
	cookie := func(name string) string {
		return "Cookie: " + door.CookieName + "=" + must(people.Join(ctx, account.Credentials{Code: code, Name: name, Password: "correct horse"})).Token
	}
	entrance := must(door.New(door.Config{Accounts: people, Clock: d.Clock(), Log: slog.New(slog.DiscardHandler)}, []door.Route{
		{Method: "GET", Path: "/open", Access: door.Public, Handler: greet},
		{Method: "GET", Path: "/page", Access: door.SignedIn, Handler: greet},
		{Method: "GET", Path: "/admin", Access: door.Admin, Handler: greet},
		{Method: "POST", Path: "/api/run", Access: door.SignedIn, Handler: greet, RunsCode: true},
		{Method: "GET", Path: "/api/fail", Access: door.Public, Handler: func(echo.Context) error { return errors.New("a secret path") }},
		{Method: "GET", Path: "/api/panic", Access: door.Public, Handler: func(echo.Context) error { panic("a secret path") }},
	}))
	return fixture{entrance, d, cookie("Sam"), cookie("Kim"), "Authorization: Bearer " + must(people.CreateKey(ctx, "Key"))}
}

func (f fixture) ask(t *testing.T, line string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	method, path, _ := strings.Cut(line, " ")
	request := httptest.NewRequestWithContext(t.Context(), method, "http://school.test:8080"+path, body)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	answer := httptest.NewRecorder()
	f.ServeHTTP(answer, request)
	return answer
}

func TestATableWithAnUnclearRouteIsRefused(t *testing.T) {
	open := door.Route{Method: "GET", Path: "/a", Access: door.Public, Handler: greet}
	// The door could not tell a student in mid-exam on this one.
	foreign := door.Route{Method: "GET", Path: "/a", Access: door.Public, Handler: greet, FromOtherSites: true}
	for _, routes := range [][]door.Route{{{Method: "GET", Path: "/a", Handler: greet}}, {open, open}, {foreign}} {
		if _, err := door.New(door.Config{}, routes); err == nil || !strings.Contains(err.Error(), "GET /a") {
			t.Errorf("got %v, want the route named", err)
		}
	}
}

func TestWhoGetsThrough(t *testing.T) {
	f := newFixture(t)
	for _, c := range []struct {
		line    string
		headers []string
		status  int
		body    string
	}{
		{"GET /open", nil, 200, "/"},
		{"GET /open", []string{"Cookie: " + door.CookieName + "=stale"}, 200, "/"},
		{"GET /open", []string{f.sam}, 200, "Sam/"},
		{"GET /admin", []string{f.sam}, 403, "Only an administrator"},
		{"GET /admin", []string{f.key}, 200, "Key/"},
		{"POST /api/run", nil, 401, `"unauthenticated"`},
		{"POST /api/run", []string{f.sam, "Authorization: Bearer wrong"}, 401, "API key"},
		{"POST /api/run", []string{f.sam, "Origin: http://school.test:8080"}, 200, "Sam/"},
		{"POST /api/run", []string{f.sam, "Origin: http://school.test:9090"}, 403, "another site"},
		{"POST /api/run", []string{f.sam, "Origin: null"}, 403, "another site"},
		{"POST /api/run", []string{f.sam, "Sec-Fetch-Site: cross-site"}, 403, "another site"},
		{"POST /api/run", []string{f.key, "Origin: http://elsewhere.test"}, 200, "Key/"},
		{"GET /api/run", []string{f.key}, 405, `"invalid"`},
		{"GET /api/fail", nil, 500, `"internal"`},
		{"GET /api/panic", nil, 500, `"internal"`},
	} {
		got := f.ask(t, c.line, nil, c.headers...)
		if body := got.Body.String(); got.Code != c.status || !strings.Contains(body, c.body) || strings.Contains(body, "secret") {
			t.Errorf("%s %v: got %d %s, want %d with %q", c.line, c.headers, got.Code, body, c.status, c.body)
		}
	}
}

func TestAnExpiredSignInRedirectsPagesAndRefusesCalls(t *testing.T) {
	f := newFixture(t)
	f.db.Clock().Advance(account.SessionLife + time.Minute)
	if got, want := f.ask(t, "GET /page?a=1", nil, f.sam).Header().Get("Location"), "/signin?next=%2Fpage%3Fa%3D1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := f.ask(t, "POST /api/run", nil, f.sam).Code; got != http.StatusUnauthorized {
		t.Errorf("got %d, want 401", got)
	}
}

func TestEveryAnswerHasAStrictPolicyWithItsOwnNonce(t *testing.T) {
	f := newFixture(t)
	page := f.ask(t, "GET /open", nil)
	policy, nonce := page.Header().Get("Content-Security-Policy"), strings.TrimPrefix(page.Body.String(), "/")
	if !strings.Contains(policy, "script-src 'self'; style-src 'self' 'nonce-"+nonce+"'") || strings.Contains(policy, "unsafe") {
		t.Errorf("got %q, want no inline script and the nonce %q for styles", policy, nonce)
	}
	if other := f.ask(t, "GET /missing", nil).Header().Get("Content-Security-Policy"); other == "" || other == policy {
		t.Errorf("a refusal has the policy %q, want one with another nonce", other)
	}
}

func TestABodyPastTheLimitIsRefusedWhetherOrNotItSaysItsLength(t *testing.T) {
	f, text := newFixture(t), strings.Repeat("x", door.DefaultBody+1)
	for _, body := range []io.Reader{strings.NewReader(text), io.MultiReader(strings.NewReader(text))} {
		if got := f.ask(t, "POST /api/run", body, f.sam).Code; got != http.StatusRequestEntityTooLarge {
			t.Errorf("got %d, want 413", got)
		}
	}
}

func TestRunsAreLimitedForEachPersonAndNotForAKey(t *testing.T) {
	f := newFixture(t)
	var last *httptest.ResponseRecorder
	for i := range 1000 {
		if got := f.ask(t, "POST /api/run", nil, f.key).Code; got != http.StatusOK {
			t.Fatalf("the key's run %d: got %d, want 200", i, got)
		}
		last = f.ask(t, "POST /api/run", nil, f.sam)
	}
	if last.Code != http.StatusTooManyRequests || last.Header().Get("Retry-After") == "" {
		t.Errorf("got %d %v, want 429 with Retry-After", last.Code, last.Header())
	}
	if got := f.ask(t, "POST /api/run", nil, f.kim).Code; got != http.StatusOK {
		t.Errorf("a classmate at the same address: got %d, want 200", got)
	}
	f.db.Clock().Advance(time.Minute)
	if got := f.ask(t, "POST /api/run", nil, f.sam).Code; got != http.StatusOK {
		t.Errorf("after a rest: got %d, want 200", got)
	}
}

func TestAnOpenPageCountsAgainstWhoeverIsSignedIn(t *testing.T) {
	f := newFixture(t)
	for i := 0; f.ask(t, "GET /open", nil, f.sam).Code != http.StatusTooManyRequests; i++ {
		if i == 5000 {
			t.Fatalf("got %d answers, want 429", i)
		}
	}
	if got := f.ask(t, "GET /open", nil).Code; got != http.StatusOK {
		t.Errorf("a stranger: got %d, want 200", got)
	}
}
