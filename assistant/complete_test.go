package assistant_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/assistant"
	"sparkler/assistant/modeltest"
	"sparkler/classroom"
)

var hello = assistant.Prompt{Messages: []assistant.Message{{Role: assistant.FromUser, Text: "Hello"}}}

func TestAModelThatMisbehavesGivesAClearMessageAfterBoundedTries(t *testing.T) {
	const key = "sk-private"
	fine := modeltest.Text("Hi")
	thrice := func(reply modeltest.Reply) replies { return replies{reply, reply, reply} }
	for name, c := range map[string]struct {
		script replies
		code   classroom.Code
		words  string
	}{
		"a 429 that passes":      {script: replies{modeltest.Status(429), modeltest.Status(503), fine}},
		"a 429 that lasts":       {thrice(modeltest.Status(429)), classroom.Throttled, "limiting our rate (429), after 3 tries."},
		"a 429 for an hour":      {replies{{Status: 429, Header: map[string]string{"Retry-After": "3600"}}}, classroom.Throttled, "(429)."},
		"a 429 for 21 seconds":   {replies{{Status: 429, Header: map[string]string{"Retry-After": "21"}}}, classroom.Throttled, "(429)."},
		"a gateway's error page": {thrice(modeltest.Reply{Status: 502, Body: "<html>"}), classroom.Unavailable, "failed (502), after 3 tries"},
		"a wrong key":            {replies{{Status: 401, Body: "Incorrect key " + key}}, classroom.Unavailable, "refuses the key (401)"},
		"a wrong model":          {replies{modeltest.Status(404)}, classroom.Unavailable, "no such model"},
		"a redirect":             {replies{{Status: 307, Header: map[string]string{"Location": "/v1/chat/completions"}}}, classroom.Unavailable, "refused the request (307)"},
		"a full context":         {replies{{Status: 400, Body: "exceeds the available context size"}}, classroom.Unavailable, "too long for the model"},
		"a web page":             {thrice(modeltest.Reply{Body: "<html>Welcome</html>\n\n"}), classroom.Unavailable, "makes no sense"},
		"a stream of no JSON":    {thrice(modeltest.Reply{Body: "data: {oops\n\n"}), classroom.Unavailable, "makes no sense"},
		"JSON of another shape":  {thrice(modeltest.Reply{Body: `{"choices": 7}`}), classroom.Unavailable, "makes no sense"},
		"an empty reply":         {thrice(modeltest.Text(" ")), classroom.Unavailable, "makes no sense"},
		"a call of no tool":      {thrice(modeltest.Call("execute_code", "{}")), classroom.Unavailable, "makes no sense"},
		"an error in mid-stream": {thrice(modeltest.Reply{Body: `data: {"error": {"message": "oom"}}` + "\n\n"}), classroom.Unavailable, "mid-reply"},
		"a stream that stops":    {thrice(modeltest.Reply{Body: `data: {"choices": [{"delta": {"content": "H"}}]}` + "\n\n"}), classroom.Unavailable, "broke off"},
		"a reply without end":    {replies{modeltest.Text(strings.Repeat("x", 256<<10+1))}, classroom.Unavailable, "limit of 256 KB"},
		"calls without end":      {replies{{Calls: make([]modeltest.ToolCall, 65)}}, classroom.Unavailable, "64 tool calls"},
		"thoughts without end":   {replies{{Text: "<think>Hm", Cut: true}}, classroom.Unavailable, "used up its tokens"},
		"thoughts":               {script: replies{modeltest.Text("<think>Hm</think>\nHi")}},
		"no stream":              {script: replies{{Body: `{"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}`}}},
		"no max_tokens": {script: replies{{Status: 400, Body: "Unsupported parameter. Use 'max_completion_tokens'"}, modeltest.Func(func(r modeltest.Request) modeltest.Reply {
			wantIn(t, "the second try", r.Body, `"max_completion_tokens":4096`)
			return fine
		})}},
	} {
		t.Run(name, func(t *testing.T) {
			server := modeltest.New(t, c.script...)
			model := server.Model()
			model.Key = key
			a := open(t, assistant.Config{Model: model})
			task := a.Begin(assistant.About{})
			reply, err := task.Complete(t.Context(), hello)
			if c.code == "" && (err != nil || reply.Text != "Hi") {
				t.Errorf("got %q, %v, want Hi", reply.Text, err)
			} else if c.code != "" {
				wantError(t, err, c.code, c.words)
				if state := a.State(); state.Failures != 1 || state.Problem != err.Error() || strings.Contains(state.Problem, key) || strings.Contains(assistant.Shown(err), "127.0.0.1") {
					t.Errorf("got %+v, want the failure without the key, and no address in %q", state, assistant.Shown(err))
				}
			}
			if tries, steps := len(server.Requests()), len(task.Trace().Steps); tries != len(c.script) || steps != tries {
				t.Errorf("got %d tries and %d steps, want %d", tries, steps, len(c.script))
			}
		})
	}
}

func TestAModelThatIsOffDownOrSilent(t *testing.T) {
	if _, err := begin(t, assistant.Config{}).Complete(t.Context(), hello); !errors.Is(err, assistant.ErrOff) {
		t.Errorf("got %v, want ErrOff", err)
	}
	gone := httptest.NewServer(nil)
	gone.Close()
	_, err := begin(t, assistant.Config{Model: assistant.Model{URL: gone.URL, Name: "m", Backoff: time.Millisecond}}).Complete(t.Context(), hello)
	wantError(t, err, classroom.Unavailable, "cannot be reached, after 3 tries")

	model := modeltest.New(t, modeltest.Hang()).Model()
	model.Timeout = 50 * time.Millisecond
	_, err = begin(t, assistant.Config{Model: model}).Complete(t.Context(), hello)
	wantError(t, err, classroom.Unavailable, "said nothing for 50ms")
}

func TestOnlyTheNamedServerIsCalledAndNoOpenAIVariableIsRead(t *testing.T) {
	named, other := modeltest.New(t, modeltest.Reply{Text: "12345678", Uncounted: true}), modeltest.New(t)
	t.Setenv("OPENAI_BASE_URL", other.URL)
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"} {
		t.Setenv(name, "leaked")
	}
	reply, err := begin(t, assistant.Config{Model: named.Model()}).Complete(t.Context(), hello)
	if err != nil || !reply.Tokens.Estimated || reply.Tokens.Output != 2 {
		t.Fatalf("got %+v, %v, want an estimate of 2 tokens", reply, err)
	}
	for name, values := range named.Requests()[0].Header {
		if name == "Authorization" || slices.Contains(values, "leaked") {
			t.Errorf("got the header %s: %q", name, values)
		}
	}
	for _, model := range []assistant.Model{{Name: "m"}, {URL: named.URL}, {URL: "127.0.0.1/v1", Name: "m"}, {URL: named.URL + "?key=k", Name: "m"}, {URL: named.URL, Name: "m", Key: "k\n"}} {
		if _, err := assistant.New(assistant.Config{Model: model}); err == nil {
			t.Errorf("%+v was taken", model)
		}
	}
}

func TestTextIsHandedOnBeforeTheReplyEnds(t *testing.T) {
	rest := make(chan struct{})
	var pieces []string
	p := hello
	p.OnText = func(piece string) {
		if pieces = append(pieces, piece); len(pieces) == 1 {
			close(rest)
		}
	}
	reply, err := begin(t, assistant.Config{Model: modeltest.New(t, modeltest.Reply{Text: "Grüß dich, 世界", Until: rest}).Model()}).Complete(t.Context(), p)
	if want := []string{"Grüß", " dic", "h, 世", "界"}; err != nil || !slices.Equal(pieces, want) || reply.Text != strings.Join(want, "") {
		t.Errorf("got %q as %q, %v, want %q", reply.Text, pieces, err, want)
	}
}

func TestCallersPastTheLineAreRefusedAndTheRestCanLeaveIt(t *testing.T) {
	called := make(chan struct{})
	model := modeltest.New(t, modeltest.Func(func(modeltest.Request) modeltest.Reply {
		close(called)
		return modeltest.Hang()
	}), modeltest.Text("Hi")).Model()
	model.Concurrency = 1
	a := open(t, assistant.Config{Model: model})
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error, 66)
	var callers sync.WaitGroup
	for range cap(ended) {
		callers.Go(func() {
			_, err := a.Begin(assistant.About{}).Complete(ctx, hello)
			ended <- err
		})
		<-called
	}
	wantError(t, <-ended, classroom.Throttled, "busy with other questions")
	if busy := a.State().Busy; busy != 1 || len(ended) != 0 {
		t.Errorf("got %d calls in progress and %d more refusals, want 1 and none", busy, len(ended))
	}
	cancel()
	callers.Wait()
	if reply, err := a.Begin(assistant.About{}).Complete(t.Context(), hello); err != nil || reply.Text != "Hi" {
		t.Errorf("got %q, %v after the others left, want Hi", reply.Text, err)
	}
}
