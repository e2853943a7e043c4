// Package callback holds the tasks of API clients, whose tools run on the client:
// a call waits here until the client fetches and answers it. Tasks live in memory.
package callback

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"time"

	"sparkler/assistant"
	"sparkler/classroom"
	"sparkler/classroom/account"
)

const (
	// PerPerson and maxOpen bound the tasks in progress.
	PerPerson, maxOpen = 4, 64
	// Kept is how many of a person's ended tasks can be fetched, for keptTime.
	Kept, keptTime = 8, 10 * time.Minute
	// maxTime is the longest that a task may take.
	maxTime = 30 * time.Minute
)

// Tool is one that the client runs.
type Tool struct {
	Name          string          `json:"name"`
	Description   string          `json:"description"`
	Parameters    json.RawMessage `json:"parameters"`
	NeedsApproval bool            `json:"needs_approval"`
}

// Request is a question for the model, or else code.
type Request struct {
	Question     string           `json:"question"`
	Instructions string           `json:"instructions"`
	Temperature  *float64         `json:"temperature"`
	Code         string           `json:"code"`
	Language     string           `json:"language"`
	Tools        []Tool           `json:"tools"`
	Inputs       []assistant.File `json:"inputs"`
}

// Desk keeps the tasks. It is safe for concurrent use.
type Desk struct {
	assistant *assistant.Assistant
	log       *slog.Logger

	mu    sync.Mutex
	tasks []*Task // oldest first
}

// New returns an empty desk.
func New(a *assistant.Assistant, log *slog.Logger) *Desk { return &Desk{assistant: a, log: log} }

// Start checks a request and hands its work to background, whose owner stops it and waits for it.
func (d *Desk) Start(who account.Person, r Request, background func(work func(context.Context))) (*Task, error) {
	t := &Task{owner: who.ID, id: rand.Text(), changed: make(chan struct{})}
	stopped, stop := context.WithCancel(context.Background())
	t.stop = stop
	q := assistant.Question{Text: r.Question, Instructions: r.Instructions, Temperature: r.Temperature, Kit: t.kit(r), OnEvent: t.follow}
	about, err := d.check(r, q)
	if err != nil {
		return nil, err
	}
	about.Who = who
	t.work = d.assistant.Begin(about)
	if err := d.admit(t); err != nil {
		return nil, err
	}
	background(func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, maxTime)
		defer cancel()
		defer context.AfterFunc(stopped, cancel)()
		answer, err := t.do(ctx, r, q)
		if classroom.CodeOf(err) == classroom.Internal && ctx.Err() == nil {
			d.log.Error("an assistant's task failed", "error", err)
		}
		t.end(answer, t.work.End(ctx, err), err)
		id := t.id // The timer must not keep the artefacts.
		time.AfterFunc(keptTime, func() { d.forget(id) })
	})
	return t, nil
}

func (d *Desk) check(r Request, q assistant.Question) (assistant.About, error) {
	switch {
	case (r.Question == "") == (r.Code == ""):
		return assistant.About{}, classroom.Errorf(classroom.Invalid, "Give either a question or code.")
	case r.Code != "":
		language, err := assistant.CheckCode(r.Language, r.Code)
		return assistant.About{Kind: "code", Title: "Code in " + language}, cmp.Or(err, q.Kit.Check())
	case !d.assistant.On():
		// Trying again will not help, as it might with Unavailable.
		return assistant.About{}, classroom.Errorf(classroom.Conflict, "%v", assistant.ErrOff)
	}
	return assistant.About{Kind: "ask", Title: r.Question}, q.Check()
}

func (d *Desk) admit(t *Task) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	var open, own int
	var ended []*Task
	for _, other := range d.tasks {
		switch over := other.over(); {
		case !over && other.owner == t.owner:
			open, own = open+1, own+1
		case !over:
			open++
		case other.owner == t.owner:
			ended = append(ended, other)
		}
	}
	if own >= PerPerson || open >= maxOpen {
		return classroom.Errorf(classroom.Throttled, "A person may have %d tasks in progress, and the server %d. Wait for one, or stop it.", PerPerson, maxOpen)
	}
	old := ended[:max(0, len(ended)-Kept)]
	d.tasks = append(slices.DeleteFunc(d.tasks, func(other *Task) bool { return slices.Contains(old, other) }), t)
	return nil
}

func (d *Desk) forget(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.tasks = slices.DeleteFunc(d.tasks, func(t *Task) bool { return t.id == id })
}

// Task returns one of who's own.
func (d *Desk) Task(who account.Person, id string) (*Task, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if i := slices.IndexFunc(d.tasks, func(t *Task) bool { return t.id == id && t.owner == who.ID }); i >= 0 {
		return d.tasks[i], nil
	}
	return nil, classroom.Errorf(classroom.NotFound, "There is no such task. One that has ended is kept for %.0f minutes at most, and none outlasts a restart.", keptTime.Minutes())
}
