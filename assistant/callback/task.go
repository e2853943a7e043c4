package callback

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"sparkler/assistant"
	"sparkler/classroom"
	"sparkler/classroom/trace"
)

// The states of a task, and the kinds of call.
const (
	Running = "running"
	Waiting = "waiting"
	Done    = "done"
	Failed  = "failed"

	ToCall    = "call"
	ToApprove = "approval"
)

// Call waits for the client.
type Call struct {
	ID        int64           `json:"id"`
	Kind      string          `json:"kind"`
	Tool      string          `json:"tool"`
	Arguments json.RawMessage `json:"arguments"`
	response  chan Response
}

// Response is the client's answer to a Call.
type Response struct {
	Result   json.RawMessage `json:"result"`
	Error    string          `json:"error"`
	Approved *bool           `json:"approved"`
}

// Status is a task at one moment.
type Status struct {
	ID        string           `json:"id"`
	State     string           `json:"state"`
	Calls     []Call           `json:"calls"`
	Answer    string           `json:"answer"`
	Checked   bool             `json:"checked"`
	Runs      []assistant.Run  `json:"runs"`
	Artefacts []assistant.File `json:"artefacts"`
	Turns     int              `json:"turns"`
	Tokens    trace.Tokens     `json:"tokens"`
	Error     string           `json:"error,omitempty"`
	Trace     string           `json:"trace,omitempty"`
}

// Task is one Request in progress, or lately ended.
type Task struct {
	id    string
	owner int64
	work  *assistant.Task
	stop  func()

	mu       sync.Mutex
	status   Status // whose State is empty until the end
	said     []byte
	lastCall int64
	changed  chan struct{} // closed and replaced when a call comes or the task ends
}

func (t *Task) kit(r Request) assistant.Kit {
	kit := assistant.Kit{Inputs: r.Inputs, Approve: func(ctx context.Context, tool string, arguments json.RawMessage) (bool, error) {
		response, err := t.await(ctx, Call{Kind: ToApprove, Tool: tool, Arguments: arguments})
		return err == nil && *response.Approved, err
	}}
	for _, tool := range r.Tools {
		kit.Tools = append(kit.Tools, assistant.Tool{
			Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters, NeedsApproval: tool.NeedsApproval,
			Call: func(ctx context.Context, arguments json.RawMessage) (any, error) {
				response, err := t.await(ctx, Call{Kind: ToCall, Tool: tool.Name, Arguments: arguments})
				if response.Error != "" {
					err = classroom.Errorf(classroom.Invalid, "%s", trace.Clip(response.Error, trace.MaxText))
				}
				return response.Result, err
			},
		})
	}
	return kit
}

func (t *Task) do(ctx context.Context, r Request, q assistant.Question) (assistant.Answer, error) {
	if r.Code == "" {
		return t.work.Ask(ctx, q)
	}
	run, err := t.work.Execute(ctx, r.Language, r.Code, q.Kit)
	if err != nil {
		return assistant.Answer{}, err
	}
	return assistant.Answer{Runs: []assistant.Run{run}, Artefacts: run.Artefacts}, nil
}

func (t *Task) follow(event assistant.Event) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if event.Kind == assistant.Said {
		t.said = append(t.said, event.Text...)
	} else {
		t.said = nil
	}
}

func (t *Task) change(apply func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	apply()
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *Task) await(ctx context.Context, call Call) (Response, error) {
	call.response = make(chan Response, 1)
	t.change(func() {
		t.lastCall++
		call.ID = t.lastCall
		t.status.Calls = append(t.status.Calls, call)
	})
	select {
	case response := <-call.response:
		return response, nil
	case <-ctx.Done():
		t.change(func() {
			t.status.Calls = slices.DeleteFunc(t.status.Calls, func(c Call) bool { return c.ID == call.ID })
		})
		return Response{}, ctx.Err()
	}
}

func (t *Task) end(answer assistant.Answer, traceID int64, err error) {
	status := Status{State: Done, Checked: answer.Checked, Runs: answer.Runs, Artefacts: answer.Artefacts, Turns: answer.Turns}
	if err != nil {
		status.State, status.Error = Failed, assistant.Shown(err)
	}
	if traceID != 0 {
		status.Trace = fmt.Sprint("/traces/", traceID)
	}
	t.change(func() { t.status, t.said = status, []byte(answer.Text) })
}

func (t *Task) over() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.status.State != ""
}

// Respond answers a waiting call.
func (t *Task) Respond(id int64, response Response) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.status.Calls, func(c Call) bool { return c.ID == id })
	switch {
	case i < 0:
		return classroom.Errorf(classroom.Conflict, "Call %d is not waiting. It has been answered, or its code has ended.", id)
	case t.status.Calls[i].Kind == ToApprove && response.Approved == nil:
		return classroom.Errorf(classroom.Invalid, "Call %d waits for an approval: send approved, true or false.", id)
	case t.status.Calls[i].Kind == ToCall && (response.Result == nil) == (response.Error == ""):
		return classroom.Errorf(classroom.Invalid, "Call %d waits for either a result or an error.", id)
	}
	t.status.Calls[i].response <- response
	t.status.Calls = slices.Delete(t.status.Calls, i, i+1)
	return nil
}

// Wait returns once the task has ended or needs the client, and after patience at the latest.
func (t *Task) Wait(ctx context.Context, patience time.Duration) Status {
	return t.until(ctx, patience, Waiting, Done, Failed)
}

// Stop ends the task, and waits until it has.
func (t *Task) Stop(ctx context.Context) Status {
	t.stop()
	return t.until(ctx, time.Minute, Done, Failed)
}

func (t *Task) until(ctx context.Context, patience time.Duration, states ...string) Status {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		status, changed := t.now()
		if ctx.Err() != nil || slices.Contains(states, status.State) {
			return status
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (t *Task) now() (Status, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.status
	s.ID, s.Answer, s.Tokens = t.id, string(t.said), t.work.Tokens()
	s.Calls, s.Runs, s.Artefacts = append([]Call{}, s.Calls...), append([]assistant.Run{}, s.Runs...), append([]assistant.File{}, s.Artefacts...)
	if len(s.Calls) > 0 {
		s.State = Waiting
	} else if s.State == "" {
		s.State = Running
	}
	return s, t.changed
}
