// Package assistant is the loop between a model and a sandbox: the model writes
// code, a sandbox runs it, and the model reads what happened. What is asked, and
// which tools the code may call, is left to the caller, and nothing that the model
// or a program says can change either.
//
// Errors that are a classroom.Error may be shown to anybody. What wraps one, such
// as the model server's own words, is for the operator.
package assistant

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/trace"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/network"
	"sparkler/vmm/pool"
)

const (
	// DefaultSteps is how many times the model is called for one question, unless the operator says otherwise.
	DefaultSteps = 8
	// maxRuns bounds the sandboxes of all tasks together, since one is held while its code waits for a tool.
	maxRuns = 8
	// maxTitle is in characters.
	maxTitle = 120
	saveTime = 15 * time.Second
)

// ErrOff refuses what needs a model while the operator has named none.
var ErrOff = classroom.Errorf(classroom.Unavailable, "The assistant is off. The operator turns it on with --model-url and --model.")

// Config is what an Assistant works with. The caller keeps and closes the parts.
type Config struct {
	// Model is the zero value while the assistant is off. Execute works all the same.
	Model  Model
	Grader *grader.Grader
	Pool   *pool.Pool
	// Limits are those of a run. Time spent waiting for tools does not count.
	Limits vmm.Limits
	// Proxy is the code's way to the network. Nil allows nothing.
	Proxy *network.Proxy
	// Traces is nil where none are stored.
	Traces *trace.Store
	// Steps is how many times the model is called for one question.
	Steps int
	// ToolTime is how long one run may wait for tools and approvals. The default is five minutes.
	ToolTime time.Duration
	Log      *slog.Logger
}

// Assistant is safe for concurrent use. It starts nothing until it is asked.
type Assistant struct {
	config Config
	client *client // nil while it is off
	runs   *line
}

// New checks the model's settings, and does not call it.
func New(config Config) (*Assistant, error) {
	config.Limits = vmm.WithDefaults(config.Limits)
	config.Steps = cmp.Or(config.Steps, DefaultSteps)
	config.ToolTime = cmp.Or(config.ToolTime, 5*time.Minute)
	config.Log = cmp.Or(config.Log, slog.Default())
	a := &Assistant{config: config, runs: newLine(maxRuns, 30*time.Second, "The assistant is running too much code just now. Try again in a moment.")}
	if err := config.Model.Check(); err != nil {
		return nil, err
	}
	if config.Model.Name != "" {
		a.client = newClient(config.Model)
	}
	return a, nil
}

// On reports whether the operator has named a model.
func (a *Assistant) On() bool { return a != nil && a.client != nil }

// Traces returns where traces are stored, or nil.
func (a *Assistant) Traces() *trace.Store { return a.config.Traces }

// About says whose a task is, and so who may see its trace.
type About struct {
	// Kind is one word, such as "ask" or "tutor".
	Kind  string
	Title string
	Who   account.Person
	// CourseID is 0 outside a course.
	CourseID int64
	// OfClass says that the task reads other students' data, so that erasing any of them deletes its trace.
	OfClass bool
}

// Task is the work for one request, and gathers its trace. It holds no sandbox between calls.
type Task struct {
	assistant *Assistant
	who       account.Person
	began     time.Time

	mu    sync.Mutex
	trace trace.Trace
}

// Begin starts a task. The caller calls End.
func (a *Assistant) Begin(about About) *Task {
	title := []rune(strings.Join(strings.Fields(trace.Clip(about.Title, 8*maxTitle)), " "))
	if len(title) > maxTitle {
		title = append(title[:maxTitle-1], '…')
	}
	t := &Task{assistant: a, who: about.Who, began: time.Now()}
	t.trace = trace.Trace{
		PersonID: about.Who.ID, CourseID: about.CourseID, OfClass: about.OfClass,
		Kind: about.Kind, Title: string(title), Model: a.config.Model.Name, Began: t.began,
	}
	if a.config.Traces != nil {
		t.trace.Began = a.config.Traces.Now()
	}
	return t
}

// Record adds a step that ends now to the trace.
func (t *Task) Record(kind trace.StepKind, name, input, output string, began time.Time, err error) {
	t.add(trace.Step{Kind: kind, Name: name, Input: input, Output: output}, began, err)
}

func (t *Task) add(step trace.Step, began time.Time, err error) {
	step.Start, step.Duration = began.Sub(t.began).Seconds(), time.Since(began).Seconds()
	if err != nil {
		step.Error = Shown(err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.trace.Add(step)
}

// Trace returns the steps so far.
func (t *Task) Trace() trace.Trace {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.trace
	now.Steps = append([]trace.Step{}, now.Steps...)
	now.Duration = time.Since(t.began).Seconds()
	return now
}

// Tokens returns what the task has cost so far, failed tries included.
func (t *Task) Tokens() trace.Tokens {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.trace.Tokens
}

// End stores the trace with how the task ended, even if ctx has. It returns the
// trace's id, or 0 where none was stored, as for a task that did nothing.
func (t *Task) End(ctx context.Context, failure error) int64 {
	config, done := t.assistant.config, t.Trace()
	if config.Traces == nil || len(done.Steps) == 0 {
		return 0
	}
	if failure != nil {
		done.Error = Shown(failure)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTime)
	defer cancel()
	id, err := config.Traces.Save(ctx, done)
	if err != nil {
		config.Log.WarnContext(ctx, "a trace was lost", "error", err)
	}
	return id
}
