package live

import (
	"cmp"
	"context"
	"sync"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/mistake"
	"sparkler/grader"
)

// searchedOutput is how much of the end of a run's output is searched for its
// error. Java's longest stack trace fits.
const searchedOutput = 64 << 10

// shownOutput is how much of it others are shown.
const shownOutput = 8 << 10

// Console is the output of somebody's run of an exercise, as others may follow it.
type Console struct {
	hub      *Hub
	at       place
	language string
	began    time.Time

	mu     sync.Mutex
	output []byte
	ended  bool
	ending string
}

// ConsoleState is the end of a run's output.
type ConsoleState struct {
	Output  string `json:"output"`
	Running bool   `json:"running"`
	// Ending says in a sentence how the run ended.
	Ending string `json:"ending,omitempty"`
}

// Console begins a run. The caller writes its output, and then calls End.
func (h *Hub) Console(who account.Person, exercise course.Exercise) *Console {
	c := &Console{hub: h, at: place{who.ID, exercise.ID}, language: exercise.Language, began: h.db.Now()}
	h.mu.Lock()
	h.consoles[c.at] = c
	h.mu.Unlock()
	c.changed()
	return c
}

// Write takes output. It never fails, and waits for no viewer.
func (c *Console) Write(p []byte) (int, error) {
	c.mu.Lock()
	if c.output = append(c.output, p...); len(c.output) > 2*searchedOutput {
		c.output = append(c.output[:0], c.output[len(c.output)-searchedOutput:]...)
	}
	c.mu.Unlock()
	c.changed()
	return len(p), nil
}

// End says how the run ended. outcome is nil if it was stopped, or never started.
func (c *Console) End(ctx context.Context, outcome *grader.Outcome) {
	c.mu.Lock()
	output := string(c.output)
	c.mu.Unlock()
	e, ending := event{place: c.at, kind: ran, at: c.hub.db.Now()}, "Stopped."
	e.Output = tail(mistake.Plain(tail(output, shownOutput)), keptOutput)
	if outcome != nil {
		if e.ok, e.Mistake = outcome.Success, mistake.OfRun(c.language, *outcome, output); e.ok {
			ending = "Finished."
		}
	}
	c.mu.Lock()
	c.output, c.ended, c.ending = []byte(tail(output, shownOutput)), true, cmp.Or(e.Mistake.Text, ending)
	c.mu.Unlock()
	c.changed()
	c.hub.happen(ctx, e, c.began, cmp.Or(e.Mistake.Text, ending))
}

func (c *Console) changed() {
	h := c.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	h.seats(c.at, h.showChange)
	for _, hear := range onChange {
		hear(h, c.at)
	}
}

func (c *Console) running() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return !c.ended
}

// state returns at most so many bytes of the output. A nil Console has none.
func (c *Console) state(most int) ConsoleState {
	if c == nil {
		return ConsoleState{}
	}
	c.mu.Lock()
	output := string(c.output[max(0, len(c.output)-most):])
	state := ConsoleState{Running: !c.ended, Ending: c.ending}
	c.mu.Unlock()
	state.Output = mistake.Plain(tail(output, most))
	return state
}
