package hopx_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/web/webtest"
)

const agent = "/v1/agent"

type message = webtest.Message

// box is a client with a sandbox's token.
type box struct {
	*webtest.Client
	id string
}

func create(t *testing.T, s *webtest.Server, key *webtest.Client) box {
	t.Helper()
	got := key.Post("/v1/sandboxes", nil)
	var made message
	if err := json.Unmarshal([]byte(got.Body), &made); err != nil || got.Status != http.StatusCreated || made.Text("public_host") != s.URL+agent {
		t.Fatalf("got %d %s, want a sandbox at this server", got.Status, got.Body)
	}
	b := box{s.Stranger(), made.Text("id")}
	b.Header.Set("Authorization", "Bearer "+made.Text("auth_token"))
	return b
}

func (b box) answer(method, path string, body any) (answer message) {
	b.Do(method, agent+path, body).Decode(&answer)
	return answer
}

func wantRefusal(t *testing.T, what string, got webtest.Response, status int, code string) {
	t.Helper()
	var answer message
	if err := json.Unmarshal([]byte(got.Body), &answer); err != nil || got.Status != status || answer.Text("code") != code || answer.Text("message") == "" {
		t.Errorf("%s: got %d %.300s, want %d with %s and a message", what, got.Status, got.Body, status, code)
	}
}

func TestEachRefusalHasTheProtocolsCode(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	key, teacher := s.Operator(), s.Member(s.Course, "Tess", course.Instructor).Person
	b, other, reader := create(t, s, key), s.Key(teacher, account.ScopeRun), s.Key(teacher, account.ScopeRead)
	own := "/v1/sandboxes/" + b.id
	b.answer("POST", "/files/write", message{"path": "bytes", "content": "/w==", "encoding": "base64"})
	for _, c := range []struct {
		who          *webtest.Client
		method, path string
		body         any
		status       int
		code         string
	}{
		{other, "GET", own, nil, 404, "SANDBOX_NOT_FOUND"},
		{other, "POST", own + "/token/refresh", nil, 404, "SANDBOX_NOT_FOUND"},
		{reader, "GET", "/v1/sandboxes", nil, 403, "PERMISSION_DENIED"},
		{b.Client, "GET", own, nil, 401, "TOKEN_INVALID"},
		{key, "GET", agent + "/env", nil, 401, "TOKEN_INVALID"},
		{key, "POST", "/v1/sandboxes", message{"template_id": 987654}, 404, "NOT_FOUND"},
		{key, "POST", "/v1/sandboxes", message{"timeout_seconds": 1e300}, 400, "INVALID_REQUEST"},
		{key, "POST", "/v1/sandboxes", message{"memory_mb": 1 << 20}, 400, "INVALID_REQUEST"},
		{key, "POST", "/v1/sandboxes", message{"env_vars": message{"A": 1}}, 400, "INVALID_JSON"},
		{key, "POST", "/v1/sandboxes", message{"template_id": true}, 400, "INVALID_REQUEST"},
		{key, "POST", "/v1/sandboxes", message{"disk_gb": 0.0001}, 400, "INVALID_REQUEST"},
		{key, "GET", "/v1/sandboxes?status=dancing", nil, 400, "INVALID_REQUEST"},
		{key, "GET", "/v1/nothing", nil, 404, "NOT_FOUND"},
		{key, "PATCH", own, nil, 404, "NOT_FOUND"},
		{b.Client, "GET", agent + "/execute", nil, 404, "NOT_FOUND"},
		{b.Client, "POST", agent + "/files/write", message{"path": "new/", "content": ""}, 400, "INVALID_PATH"},
		{key, "PUT", own + "/timeout", message{}, 400, "INVALID_REQUEST"},
		{key, "GET", "/v1/sandboxes?limit=0", nil, 400, "INVALID_REQUEST"},
		{b.Client, "POST", agent + "/execute", "{", 400, "INVALID_JSON"},
		{b.Client, "POST", agent + "/execute", message{}, 400, "MISSING_PARAMETER"},
		{b.Client, "POST", agent + "/execute", message{"code": "", "language": "cobol"}, 400, "INVALID_REQUEST"},
		{b.Client, "POST", agent + "/execute", message{"code": strings.Repeat("#", 9<<20)}, 413, "INVALID_REQUEST"},
		{b.Client, "POST", agent + "/execute/kill/exec_9", nil, 404, "PROCESS_NOT_FOUND"},
		{b.Client, "POST", agent + "/execute/notebook", message{"path": "bytes"}, 400, "INVALID_REQUEST"},
		{b.Client, "PUT", agent + "/env", message{}, 400, "MISSING_PARAMETER"},
		{b.Client, "GET", agent + "/files/read?path=/etc/passwd", nil, 403, "PATH_NOT_ALLOWED"},
		{b.Client, "GET", agent + "/files/read?path=bytes", nil, 400, "INVALID_REQUEST"},
		{b.Client, "GET", agent + "/files/download?path=none", nil, 404, "FILE_NOT_FOUND"},
		{b.Client, "GET", agent + "/files/list?path=none", nil, 404, "DIRECTORY_NOT_FOUND"},
		{b.Client, "POST", agent + "/files/write", message{"path": "bytes", "content": "", "overwrite": false}, 409, "FILE_ALREADY_EXISTS"},
		{b.Client, "POST", agent + "/files/write", message{"path": "a", "content": "", "mode": "4755"}, 400, "INVALID_REQUEST"},
		{b.Client, "POST", agent + "/files/upload", message{}, 400, "INVALID_REQUEST"},
	} {
		wantRefusal(t, c.method+" "+c.path, c.who.Do(c.method, c.path, c.body), c.status, c.code)
	}

	var notebook struct {
		Success bool
		Cells   []struct{ Outputs []struct{ Data message } }
	}
	cells := []message{{"cell_type": "code", "source": "n + 1"}}
	b.Post(agent+"/execute/notebook", message{"notebook": message{"cells": cells}, "parameters": message{"n": 41}, "output_path": "out.ipynb"}).Decode(&notebook)
	if b.Get(agent + "/files/download?path=out.ipynb").Decode(&notebook); !notebook.Success || notebook.Cells[1].Outputs[0].Data.Text("text/plain") != "42" {
		t.Errorf("got %+v, want the notebook saved with its output", notebook)
	}

	newer := create(t, s, key)
	var first, second struct {
		Data []struct{ ID string }
		More bool   `json:"has_more"`
		Next string `json:"next_cursor"`
	}
	key.Get("/v1/sandboxes?limit=1").Decode(&first)
	key.Get("/v1/sandboxes?limit=1&cursor=" + first.Next).Decode(&second)
	if !first.More || second.More || first.Data[0].ID != newer.id || second.Data[0].ID != b.id {
		t.Errorf("got %+v and %+v, want the newer and then the older", first, second)
	}

	key.Post(own+"/pause", nil)
	wantRefusal(t, "running while paused", b.Post(agent+"/execute", message{"code": "1"}), 409, "SANDBOX_PAUSED")
	s.DB.Clock().Advance(time.Hour)
	wantRefusal(t, "running after the time-out", b.Post(agent+"/execute", message{"code": "1"}), 410, "SANDBOX_EXPIRED")
	wantRefusal(t, "asking after the time-out", key.Get(own), 404, "SANDBOX_EXPIRED")
}

func TestATokenIsAsGoodAsItsKey(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	s.Heartbeat = 20 * time.Millisecond
	s.Restart()
	admin, student := s.Admin("Ada").Person, s.Student("Sam")
	elsewhere, err := s.Courses.Create(t.Context(), admin, "Another course")
	must(t, err)
	must(t, s.Courses.SetRole(t.Context(), admin, elsewhere.ID, student.Person.ID, course.Assistant))
	key := s.Key(student.Person, account.ScopeRun)
	b := create(t, s, key)
	stream := b.events(t, s, "POST", "/execute/stream", `{"command": "sleep 60"}`)
	stream.until("heartbeat")

	exam, err := assignment.New(s.DB, s.Courses).Create(t.Context(), admin, assignment.Assignment{
		CourseID: s.Course.ID, Title: "Exam", Published: true, Exam: &assignment.Exam{Minutes: 30},
		Rules:     assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
		Exercises: []assignment.Item{{Entry: course.Entry{Slug: "echo"}, Points: 10}},
	})
	must(t, err)
	if got := student.Post(fmt.Sprint("/exams/", exam), url.Values{}); got.Status != http.StatusSeeOther {
		t.Fatalf("got %d %s, want the exam started", got.Status, got.Body)
	}
	wantRefusal(t, "a key in mid-exam", key.Post("/v1/sandboxes", message{}), 403, "PERMISSION_DENIED")
	wantRefusal(t, "a token in mid-exam", b.Get(agent+"/files/list"), 403, "PERMISSION_DENIED")
	if _, got := stream.until("error"); !strings.Contains(got.Text("message"), "exam") {
		t.Errorf("got %v, want the open stream ended by the exam", got)
	}

	keys, err := s.Accounts.AllKeys(t.Context(), admin)
	must(t, err)
	_, _, err = s.Accounts.RevokeKey(t.Context(), admin, keys[0].ID)
	must(t, err)
	wantRefusal(t, "a revoked key's token", b.Get(agent+"/env"), 401, "TOKEN_INVALID")
	wantRefusal(t, "a revoked key's sandbox", b.Get(agent+"/env"), 410, "SANDBOX_EXPIRED")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
