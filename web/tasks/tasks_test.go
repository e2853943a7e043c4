package tasks_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sparkler/assistant/callback"
	"sparkler/assistant/modeltest"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/web/webtest"
)

const address = "/api/assistant/tasks"

type message = webtest.Message

var tools = []message{{"name": "price"}, {"name": "buy", "needs_approval": true}}

func status(t *testing.T, got webtest.Response, state string) (s callback.Status) {
	t.Helper()
	if json.Unmarshal([]byte(got.Body), &s) != nil || s.State != state {
		t.Fatalf("got %d %s, want a task that is %s", got.Status, got.Body, state)
	}
	return s
}

func wantAnswer(t *testing.T, got webtest.Response, status int, words string) {
	t.Helper()
	if got.Status != status || !strings.Contains(got.Body, words) {
		t.Errorf("got %d %.2000s, want %d with %q", got.Status, got.Body, status, words)
	}
}

func call(s callback.Status) string {
	return fmt.Sprintf("%s/%s/calls/%d", address, s.ID, s.Calls[0].ID)
}

func TestAClientAnswersTheCallsAndApprovalsOfAModelsCode(t *testing.T) {
	s := webtest.Start(t)
	teacher := s.Member(s.Course, "Teacher", course.Instructor)
	key, stranger := s.Key(teacher.Person, account.ScopeRun), s.Operator()
	wantAnswer(t, key.Post(address, message{"question": "?"}), http.StatusConflict, "The assistant is off")
	model := s.WithModel(modeltest.Code("python", `open("/output/bill", "w").write(str(call_tool("price", item=open("/input/item").read()) * 2))
for _ in range(2):
    try: call_tool("buy", count=2)
    except ToolError as e: print(e)`), modeltest.Text("<b>Not bought.</b>"), modeltest.Status(404))

	task := status(t, key.Post(address, message{"question": "Buy <i>two</i>.", "temperature": 0, "tools": tools, "inputs": []message{{"name": "item", "data": []byte("tea")}}}), callback.Waiting)
	wantAnswer(t, stranger.Get(address+"/"+task.ID), http.StatusNotFound, "no such task")
	wantAnswer(t, stranger.Post(call(task), message{"result": 1}), http.StatusNotFound, "no such task")
	for _, step := range []struct {
		waits       string
		wrong, sent message
		then        string
	}{
		{`call price {"item":"tea"}`, message{"approved": true}, message{"result": 21}, callback.Waiting},
		{`approval buy {"count":2}`, message{"result": true}, message{"approved": false}, callback.Waiting},
		{`approval buy {"count":2}`, message{}, message{"approved": true}, callback.Waiting},
		{`call buy {"count":2}`, message{"result": 1, "error": "both"}, message{"error": "Sold out."}, callback.Done},
	} {
		if got := fmt.Sprintf("%s %s %s", task.Calls[0].Kind, task.Calls[0].Tool, task.Calls[0].Arguments); got != step.waits || len(task.Calls) != 1 {
			t.Fatalf("got %s of %d calls, want %s", got, len(task.Calls), step.waits)
		}
		waiting := call(task)
		wantAnswer(t, key.Post(waiting, step.wrong), http.StatusBadRequest, "waits for")
		task = status(t, key.Post(waiting, step.sent), step.then)
		wantAnswer(t, key.Post(waiting, step.sent), http.StatusConflict, "not waiting")
	}
	printed := "The call of buy was not approved, and did not happen. Do not try it again.\nSold out.\n"
	if task.Answer != "<b>Not bought.</b>" || !task.Checked || task.Runs[0].Stdout != printed || string(task.Artefacts[0].Data) != "42" || task.Tokens.Total() != 220 {
		t.Errorf("got %+v, want the answer, the refusals, a bill of 42 and 220 tokens", task)
	}
	if sent := model.Requests()[0].Body; !strings.Contains(sent, `"temperature":0`) {
		t.Errorf("got %s, want the temperature in it", sent)
	}
	for _, words := range []string{"Buy &lt;i&gt;two", "&lt;b&gt;Not bought.", "Approval", "refused", "Sold out.", "100 in, 10 out"} {
		wantAnswer(t, teacher.Get(task.Trace), http.StatusOK, words)
	}
	wantAnswer(t, teacher.Get("/traces"), http.StatusOK, task.Trace)

	if failed := status(t, key.Post(address, message{"question": "Again?"}), callback.Failed); !strings.Contains(failed.Error, "no such model") {
		t.Errorf("got %q, want the reason", failed.Error)
	}
	wantAnswer(t, s.Admin("Owner").Get("/admin"), http.StatusOK, "no such model")
}

func TestTasksAreBoundedHoldUpNoRunAndEndWithTheServer(t *testing.T) {
	s := webtest.Start(t)
	s.WithModel(modeltest.Hang(), modeltest.Hang(), modeltest.Hang())
	key := s.Operator()
	wantAnswer(t, key.Post(address, message{"question": "?", "code": "1"}), http.StatusBadRequest, "either a question or code")
	wantAnswer(t, key.Post(address+"?wait=61", message{"code": "1"}), http.StatusBadRequest, "from 0 to 60")
	waiting := status(t, key.Post(address, message{"code": "call_tool('price')", "tools": tools}), callback.Waiting)
	for range callback.PerPerson - 1 {
		status(t, key.Post(address+"?wait=0", message{"question": "?"}), callback.Running)
	}
	wantAnswer(t, key.Post(address, message{"code": "1"}), http.StatusTooManyRequests, "4 tasks in progress")
	wantAnswer(t, s.Student("Pupil").Post("/api/run", message{"language": "python", "code": "print(6 * 7)"}), http.StatusOK, "42")

	if stopped := status(t, key.Do(http.MethodDelete, address+"/"+waiting.ID, nil), callback.Failed); len(stopped.Calls) > 0 {
		t.Errorf("got %+v, want no call left", stopped.Calls)
	}
	for range callback.Kept + 1 {
		status(t, key.Get(address+"/"+waiting.ID), callback.Failed)
		if done := status(t, key.Post(address, message{"code": "6 * 7"}), callback.Done); done.Runs[0].Stdout != "42\n" {
			t.Fatalf("got %+v, want 42", done.Runs)
		}
	}
	wantAnswer(t, key.Get(address+"/"+waiting.ID), http.StatusNotFound, "no such task")
	s.Restart()
	if got := strings.Count(key.Get("/traces").Body, "Failed"); got != callback.PerPerson {
		t.Errorf("got %d traces of stopped tasks, want %d", got, callback.PerPerson)
	}
}
