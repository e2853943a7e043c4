package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

type object = map[string]any

func wantFields(t *testing.T, got, want object) {
	t.Helper()
	for field, value := range want {
		if got[field] != value {
			t.Errorf("%s: got %#v, want %#v in %v", field, got[field], value, got)
		}
	}
}

func TestRunAnswersWithTheProgramsOutcome(t *testing.T) {
	key := webtest.Start(t, webtest.Echo(t)).Operator()
	files := []object{{"name": "main.py", "content": "import helper"}, {"name": "helper.py", "content": "print('helped')"}}
	for _, c := range []struct{ request, want object }{
		{object{"language": "python", "code": "print(input() * 2)", "stdin": "é\n"}, object{"stdout": "éé\n", "stderr": "", "success": true, "exit_code": 0.0}},
		{object{"language": "javascript", "code": "console.error('no'); process.exit(3)"}, object{"stdout": "", "stderr": "no\n", "success": false, "exit_code": 3.0}},
		{object{"language": "python", "files": files}, object{"stdout": "helped\n"}},
		{object{"exercise": "echo", "code": "print(open('/data/greeting.txt').read(), end='')"}, object{"stdout": "hello from the data\n"}},
		{object{"code": ""}, object{"stdout": "", "success": true}},
	} {
		var got object
		key.Post("/api/run", c.request).Decode(&got)
		wantFields(t, got, c.want)
		for _, field := range []string{"execution_time", "memory_used"} {
			if amount, _ := got[field].(float64); amount <= 0 {
				t.Errorf("%s: got %v, want more than 0", field, got[field])
			}
		}
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	key := webtest.Start(t, webtest.Echo(t)).Operator()
	for _, c := range []struct {
		path   string
		body   any
		status int
		cause  string
	}{
		{"/api/run", object{"language": "cobol", "code": "x"}, 400, "cobol"},
		{"/api/run", object{"code": strings.Repeat("#", 50<<10+1)}, 413, "50 KB"},
		{"/api/run", object{"code": "", "stdin": strings.Repeat("x", door.ProgramBody)}, 413, "8192 KB"},
		{"/api/run", `{"code": `, 400, "Malformed JSON"},
		{"/api/run", `{"code": ""} {}`, 400, "Malformed JSON"},
		{"/api/run", "{\"code\": \"\xff\"}", 400, "UTF-8"},
		{"/api/run", "", 400, "empty"},
		{"/api/run", `[]`, 400, "must be an object"},
		{"/api/run", `{"code": 5}`, 400, `"code" must be a string`},
		{"/api/run", object{"language": "python"}, 400, `"code" or "files"`},
		{"/api/run", object{"code": "", "files": []object{{"name": "a.py"}}}, 400, "not both"},
		{"/api/run", object{"files": []object{{"name": "../a.py"}}}, 400, "../a.py"},
		{"/api/run", object{"exercise": "echo", "language": "c", "code": ""}, 400, "python"},
		{"/api/exercises/missing/check", object{"code": ""}, 404, "missing"},
		{"/api/exercises/echo/check?course=x", object{"code": ""}, 400, "course"},
		{"/api/exercises/echo/submissions", object{"code": ""}, 400, "key"},
		{"/api/nothing", object{}, 404, "nothing at this address"},
	} {
		answer := key.Post(c.path, c.body)
		var got struct{ Error, Code string }
		if err := json.Unmarshal([]byte(answer.Body), &got); err != nil || answer.Status != c.status || got.Code == "" || !strings.Contains(got.Error, c.cause) {
			t.Errorf("%s %.60v: got %d %s, want %d naming %q", c.path, c.body, answer.Status, answer.Body, c.status, c.cause)
		}
	}
}

func TestCheckRunsHiddenTestsOnlyForStaffAndNeverShowsThem(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	request := object{"code": "line = input()\nprint(line)\nassert line == 'hello', line"}
	var got grader.Result
	s.Student("Sam").Post("/api/exercises/echo/check", request).Decode(&got)
	if got.TotalTests != 1 || got.Tests[0].ActualOutput != "hello\n" && got.Tests[0].ActualOutput != "hello" || got.Score != 100 {
		t.Errorf("a student got %+v, want the visible test passed", got)
	}
	answer := s.Operator().Post("/api/exercises/echo/check", request)
	answer.Decode(&got)
	if got.TotalTests != 2 || got.Score != 50 || got.Tests[0].ActualOutput != "[hidden]" || strings.Contains(answer.Body, webtest.HiddenMarker) {
		t.Errorf("a key got %s, want both tests with the hidden one redacted", answer.Body)
	}
}

func TestASubmissionGetsAReceiptThatOutlivesARestart(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	s.DB.Clock().Set(time.Date(2030, 5, 6, 7, 0, 0, 0, time.UTC))
	sam := s.Student("Sam")
	s.Submissions.Close()
	request := object{"key": "one", "files": []object{{"name": "main.py", "content": "print(input())"}}}
	var receipt, graded object
	sam.Post("/api/exercises/echo/submissions", request).Decode(&receipt)
	wantFields(t, receipt, object{"status": "queued", "attempt": 1.0, "result": nil})
	if at := fmt.Sprint(receipt["submitted_at"]); !strings.HasPrefix(at, "2030-05-06T07:0") {
		t.Errorf("got the time %s, want the server's", at)
	}

	s.Restart()
	sam.Get(fmt.Sprintf("/api/submissions/%v?wait=50", receipt["id"])).Decode(&graded)
	wantFields(t, graded, object{"status": "graded", "submitted_at": receipt["submitted_at"]})
	sam.Post("/api/exercises/echo/submissions", request).Decode(&graded)
	wantFields(t, graded, object{"id": receipt["id"], "attempt": 1.0})
	result, _ := graded["result"].(object)
	wantFields(t, result, object{"score": 100.0, "passed": true})
}

func TestHealthFollowsTheSandboxes(t *testing.T) {
	s := webtest.Start(t)
	if got := s.Stranger().Get("/healthz"); got.Status != http.StatusOK {
		t.Errorf("got %d, want 200", got.Status)
	}
	s.Pool.Close()
	if got := s.Stranger().Get("/healthz"); got.Status != http.StatusServiceUnavailable {
		t.Errorf("with no pool: got %d, want 503", got.Status)
	}
}
