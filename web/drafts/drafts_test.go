package drafts_test

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/draft"
	"sparkler/exercises"
	"sparkler/web/door"
	"sparkler/web/drafts"
	"sparkler/web/webtest"
)

// site is the address of one exercise's draft, and people to open it.
type site struct {
	URL       string   `json:"url"`
	Keys      []string `json:"keys"`
	Student   member   `json:"student"`
	Assistant member   `json:"assistant"`
}

type member struct {
	ID      int64  `json:"id"`
	Name    string `json:"name"`
	Session string `json:"session"`
}

// serve starts the draft routes alone, which need no sandboxes.
func serve(t *testing.T, people int) site {
	t.Helper()
	d := dbtest.Open(t)
	accounts, courses := account.New(d), course.New(d)
	var keys []string
	installed, err := courses.Install(t.Context(), []*exercises.Exercise{{
		ID: "typing", Title: "Typing", Language: "python", Description: "Type.", Main: "main.py", PassingScore: 100,
		Starter: []exercises.File{{Name: "main.py", Content: "# start\n"}},
		Tests:   []exercises.Test{{Name: "One", ExpectedOutput: "1", Points: 1}},
	}})
	if err != nil {
		t.Fatal(err)
	}
	for i := range people {
		key, err := accounts.CreateKey(t.Context(), fmt.Sprint("Typist ", i))
		if err != nil {
			t.Fatal(err)
		}
		keys = append(keys, key)
	}
	join := func(name string, role course.Role) member {
		session, err := accounts.Join(t.Context(), account.Credentials{Code: installed.Code, Name: name, Password: "a long password"})
		if err != nil {
			t.Fatal(err)
		}
		operator, err := accounts.UseKey(t.Context(), keys[0])
		if err == nil {
			err = courses.SetRole(t.Context(), operator.Owner, installed.ID, session.Person.ID, role)
		}
		if err != nil {
			t.Fatal(err)
		}
		return member{session.Person.ID, name, session.Token}
	}
	config := door.Config{Accounts: accounts, Clock: d.Clock(), Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	handler, err := door.New(config, drafts.Routes(draft.New(d, courses)))
	if err != nil {
		t.Fatal(err)
	}
	// Chromium lets a page reach a local server only if it came from there.
	mux := http.NewServeMux()
	mux.Handle("/", handler)
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<script type="module" src="/page.js"></script>`)
	})
	mux.HandleFunc("/prune", func(http.ResponseWriter, *http.Request) {
		if _, err := draft.Prune(t.Context(), d, d.Now().Add(time.Second)); err != nil {
			t.Error(err)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	t.Cleanup(handler.Close)
	return site{server.URL + "/api/exercises/typing/draft", keys, join("Example Student", course.Student), join("Example Assistant", course.Assistant)}
}

func call(t *testing.T, method, url, key, body string) (int, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+key)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(answer)
}

func TestBadRequestsAreNamedAndLeaveTheDraftWhole(t *testing.T) {
	s := serve(t, 2)
	url, keys := s.URL, s.Keys
	_, before := call(t, http.MethodGet, url, keys[0], "")
	var snapshot draft.Snapshot
	if err := json.Unmarshal([]byte(before), &snapshot); err != nil {
		t.Fatal(err)
	}
	batch := func(changes string) string {
		return `{"draft":"` + snapshot.Draft + `","version":1,"edits":[{"kind":"change","file":"main.py","client":"c","seq":1,"changes":` + changes + `}]}`
	}
	good := batch(`[8,[0,"x"]]`)
	for _, c := range []struct {
		name, url, key, body string
		status               int
		want                 string
	}{
		{"a stranger", url, "spk_unknown", good, 401, "unauthenticated"},
		{"another person", url, keys[1], good, 409, "other_draft"},
		{"another course", url + "?course=99", keys[0], good, 404, "not_found"},
		{"a student who is no number", url + "?student=me", keys[0], good, 400, "a person's number"},
		{"somebody who is no student", fmt.Sprint(url, "?student=", s.Assistant.ID), keys[0], good, 404, "no such student"},
		{"an unknown exercise", strings.Replace(url, "typing", "nothing", 1), keys[0], good, 404, "not_found"},
		{"cut-off JSON", url, keys[0], good[:40], 400, "Malformed JSON"},
		{"content that is no text", url, keys[0], `{"edits":[{"content":[1]}]}`, 400, "must be a JSON string"},
		{"malformed changes", url, keys[0], batch(`[-8]`), 400, "whole number"},
		{"changes out of range", url, keys[0], batch(`[9,[0,"x"]]`), 409, "length 9"},
		{"too long a file", url, keys[0], batch(`[8,[0,"` + strings.Repeat("x", 50<<10) + `"]]`), 413, `"acceptable":0`},
	} {
		if status, body := call(t, http.MethodPost, c.url, c.key, c.body); status != c.status || !strings.Contains(body, c.want) {
			t.Errorf("%s: got %d %s, want %d with %q", c.name, status, body, c.status, c.want)
		}
	}
	if _, after := call(t, http.MethodGet, url, keys[0], ""); after != before {
		t.Errorf("the draft is now %s, want %s", after, before)
	}
}

// The suites in static/src/draft/test drive the browser's sync code under node.
func TestTheBrowserClientLosesNothing(t *testing.T) {
	noteSources(t, "../../static/src/draft")
	for _, suite := range []string{"saving", "chaos", "socket", "page"} {
		t.Run(suite, func(t *testing.T) {
			t.Parallel()
			webtest.Node(t, "src/draft/test/"+suite+".ts", serve(t, 30))
		})
	}
}

// noteSources opens what node will run, since go test reuses a cached result
// until a file that the test itself opened changes.
func noteSources(t *testing.T, dir string) {
	t.Helper()
	for _, folder := range []string{dir, dir + "/test", dir + "/../editor"} {
		if _, err := os.ReadDir(folder); err != nil {
			t.Fatal(err)
		}
	}
}
