// Package trace records what the assistant did for a request, keeps that for a
// while, and knows who may see it. The work itself is left to package assistant.
package trace

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"
)

// The limits of one trace. Steps past MaxSteps still count towards its tokens.
const (
	MaxSteps = 300
	// MaxText is the most bytes kept of a step's input or output, and maxTexts the
	// most of all together, after which each keeps only shortText.
	MaxText   = 16 << 10
	maxTexts  = 256 << 10
	shortText = 200
)

// Tokens are what model calls cost.
type Tokens struct {
	Input  int `json:"input"`
	Output int `json:"output"`
	// Estimated says that the server reported none for some call, so that four bytes were counted as one.
	Estimated bool `json:"estimated"`
}

// Total is input and output together.
func (t Tokens) Total() int { return t.Input + t.Output }

// Plus returns the sum of two costs.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.Estimated || u.Estimated}
}

// StepKind says what a Step was.
type StepKind string

// The kinds of step.
const (
	Model    StepKind = "model"
	Run      StepKind = "run"
	Tool     StepKind = "tool"
	Approval StepKind = "approval"
)

// Step is one try at a model call, one run, one tool call or one wait for an approval.
type Step struct {
	Kind StepKind `json:"kind"`
	// Name is the model's, the language's or the tool's.
	Name string `json:"name"`
	// Start counts from the trace's beginning. Both are in seconds.
	Start    float64 `json:"start"`
	Duration float64 `json:"duration"`
	Input    string  `json:"input"`
	Output   string  `json:"output"`
	Error    string  `json:"error,omitempty"`
	Tokens   Tokens  `json:"tokens,omitzero"`
}

// Trace is all the steps of one request.
type Trace struct {
	ID int64 `json:"-"`
	// PersonID is who asked. CourseID is 0 outside a course.
	PersonID int64 `json:"-"`
	CourseID int64 `json:"-"`
	// Person and Course are their names, in a trace that has been read back.
	Person string `json:"-"`
	Course string `json:"-"`
	// OfClass says that the steps may tell of any student of the course.
	OfClass bool      `json:"-"`
	Kind    string    `json:"kind"`
	Title   string    `json:"title"`
	Model   string    `json:"model"`
	Began   time.Time `json:"began"`
	// Duration is in seconds.
	Duration float64 `json:"duration"`
	Tokens   Tokens  `json:"tokens"`
	Error    string  `json:"error,omitempty"`
	Steps    []Step  `json:"steps"`
	LeftOut  int     `json:"left_out,omitempty"`

	texts int
}

// Add puts a step in its place by its start, cut to the limits.
func (t *Trace) Add(s Step) {
	t.Tokens = t.Tokens.Plus(s.Tokens)
	// A program's many tool calls must not crowd out the model calls and runs that follow.
	if n := len(t.Steps); n >= MaxSteps || n >= MaxSteps*2/3 && (s.Kind == Tool || s.Kind == Approval) {
		t.LeftOut++
		return
	}
	room := MaxText
	if t.texts >= maxTexts {
		room = shortText
	}
	s.Name, s.Input, s.Output, s.Error = Clip(s.Name, shortText), Clip(s.Input, room), Clip(s.Output, room), Clip(s.Error, room)
	t.texts += len(s.Input) + len(s.Output) + len(s.Error)
	t.Steps = append(t.Steps, s)
	for i := len(t.Steps) - 1; i > 0 && t.Steps[i-1].Start > s.Start; i-- {
		t.Steps[i-1], t.Steps[i] = s, t.Steps[i-1]
	}
}

// Clip keeps about limit bytes of text, from both its ends, and says what it left out. The result is valid UTF-8.
func Clip(text string, limit int) string {
	if len(text) > limit {
		head, tail := limit*2/3, len(text)-limit/3
		for back := 0; back < utf8.UTFMax && head > 0 && !utf8.RuneStart(text[head]); back++ {
			head--
		}
		for on := 0; on < utf8.UTFMax && tail < len(text) && !utf8.RuneStart(text[tail]); on++ {
			tail++
		}
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:head], tail-head, text[tail:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
