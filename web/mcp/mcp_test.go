package mcp_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/web/webtest"
)

func TestAKeyReachesOnlyWhatItsOwnerMay(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	operator := s.Operator()
	// Only staff have keys, so this student assists in another course.
	student := s.Student("Student").Person
	other, err := s.Courses.Create(t.Context(), operator.Person, "Other")
	if err == nil {
		err = s.Courses.SetRole(t.Context(), operator.Person, other.ID, student.ID, course.Assistant)
	}
	if err != nil {
		t.Fatal(err)
	}
	full, narrow := s.Key(student, account.ScopeFull), s.Key(student, account.ScopeRun)
	call := func(client *webtest.Client, tool string, arguments webtest.Message) webtest.Response {
		client.Header.Set("Accept", "application/json, text/event-stream")
		return client.Post("/mcp", webtest.Message{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": webtest.Message{"name": tool, "arguments": arguments}})
	}
	var made struct {
		Result struct{ StructuredContent map[string]json.RawMessage }
	}
	call(full, "create_sandbox", webtest.Message{}).Decode(&made)
	inBox := webtest.Message{"sandbox_id": made.Result.StructuredContent["sandbox_id"], "path": "."}
	prying := webtest.Message{"exercise": "echo", "code": "line = input()\nprint(line)\nraise ValueError(line)"}

	for name, row := range map[string]struct {
		got    webtest.Response
		status int
		want   string
	}{
		"a student's grade":  {call(full, "grade", prying), 200, `"total_tests":1`},
		"the staff's grade":  {call(operator, "grade", prying), 200, `"total_tests":2`},
		"a student's task":   {call(full, "list_exercises", webtest.Message{"exercise": "echo"}), 200, `"id":"echo"`},
		"a run key's grade":  {call(narrow, "grade", prying), 200, "Exercises take “full”"},
		"its own sandbox":    {call(full, "file_list", inBox), 200, `"entries":[]`},
		"another's sandbox":  {call(narrow, "file_list", inBox), 200, "was not found"},
		"a read key":         {call(s.Key(student, account.ScopeRead), "list_sandboxes", nil), 403, `"jsonrpc":"2.0"`},
		"no key":             {call(s.Stranger(), "list_sandboxes", nil), 401, "Send a Sparkler API key"},
		"a session's stream": {operator.Get("/mcp"), http.StatusMethodNotAllowed, ""},
	} {
		if row.got.Status != row.status || !strings.Contains(row.got.Body, row.want) {
			t.Errorf("%s: got %d %s, want %d with %s", name, row.got.Status, row.got.Body, row.status, row.want)
		}
		if strings.Contains(row.got.Body, webtest.HiddenMarker) || strings.Contains(row.got.Body, webtest.SolutionMarker) {
			t.Errorf("%s gives away a hidden test or the solution: %s", name, row.got.Body)
		}
	}
}
