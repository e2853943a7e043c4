package grader

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"sparkler/grader/explain"
)

// The endings of a Trace.
const (
	endedNormally    = "finished"
	endedInError     = "error"
	endedForInput    = "input"
	endedAtStepLimit = "step_limit"
	endedAtSizeLimit = "size_limit"
	// endedEarly is a crash, a limit of the sandbox, or a record that makes no sense.
	endedEarly = "stopped"
)

// The recorder keeps well within these, but a program can write its own steps.
const (
	maxStack    = 50
	maxChanged  = 200
	maxSlots    = 50
	maxSlotText = 1 << 10
	maxNodeText = 4 << 10
)

// Trace is a run, step by step. All of it comes from the program, and is no
// more to be trusted than its output.
type Trace struct {
	Steps  []Step `json:"steps"`
	Ending string `json:"ending"`
	// Message says why the steps end before the program did.
	Message string `json:"message,omitempty"`
	// Stray is what was printed past sys.stdout and sys.stderr, at no known step.
	Stray string `json:"stray,omitempty"`
	explain.Explanation
}

// Step is a moment in a run.
type Step struct {
	// Event is "line" before a line runs, "call", "return", "yield",
	// "exception", "stop" where the trace was cut, or "end".
	Event string `json:"event"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	// Stack lists the nodes of the modules, then of the calls, outermost first.
	// Hidden counts the calls that are left out of a deep one.
	Stack  []int `json:"stack"`
	Hidden int   `json:"hidden,omitempty"`
	// Changed holds the nodes that are new or differ from the step before.
	Changed []Node `json:"changed,omitempty"`
	Value   *Slot  `json:"value,omitempty"`
	Error   string `json:"error,omitempty"`
	// Output and Pictures were made since the step before.
	Output   []Printed         `json:"output,omitempty"`
	Pictures []json.RawMessage `json:"pictures,omitempty"`
	// Start marks where a test's call begins.
	Start bool `json:"start,omitempty"`
}

// Node is a frame or an object.
type Node struct {
	ID int `json:"id"`
	// Kind is "globals", "call", "list", "set", "dict" or "object".
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Line  int    `json:"line,omitempty"`
	Text  string `json:"text,omitempty"`
	Slots []Slot `json:"slots,omitempty"`
	// More counts the slots that are left out.
	More int `json:"more,omitempty"`
}

// Slot is a variable or an item. It has Text, or refers to a node.
type Slot struct {
	Name string `json:"name,omitempty"`
	Text string `json:"text,omitempty"`
	Ref  int    `json:"ref,omitempty"`
}

// Printed is text on "stdout" or "stderr", or read from "stdin".
type Printed struct {
	Stream string `json:"stream"`
	Text   string `json:"text"`
}

// readTrace keeps the steps up to the first line that is not one.
func readTrace(lines []byte, files []string) Trace {
	trace := Trace{Steps: []Step{}, Ending: endedEarly}
	for line := range bytes.Lines(lines) {
		var record struct {
			Step
			Ending string `json:"ending"`
		}
		// Each of these opens a value that takes far more memory than its text.
		crowded := bytes.Count(line, []byte("{")) > 100_000
		if crowded || json.Unmarshal(line, &record) != nil {
			break
		}
		if oneOf(record.Ending, endedNormally, endedInError, endedForInput, endedAtStepLimit, endedAtSizeLimit) {
			trace.Ending = record.Ending
			break
		}
		if len(trace.Steps) == MaxSteps || !record.valid(files) {
			break
		}
		trace.Steps = append(trace.Steps, record.Step)
	}
	return trace
}

func oneOf(word string, known ...string) bool { return slices.Contains(known, word) }

func (s Step) valid(files []string) bool {
	return oneOf(s.Event, "line", "call", "return", "yield", "exception", "stop", "end") &&
		(s.File == "" || slices.Contains(files, s.File)) && s.Line >= 0 &&
		s.Stack != nil && len(s.Stack) <= maxStack && len(s.Changed) <= maxChanged && len(s.Error) <= maxNodeText &&
		(s.Value == nil || !s.Value.tooLong()) &&
		!slices.ContainsFunc(s.Changed, Node.invalid) &&
		!slices.ContainsFunc(s.Output, func(p Printed) bool { return !oneOf(p.Stream, "stdout", "stderr", "stdin") })
}

func (n Node) invalid() bool {
	return !oneOf(n.Kind, "globals", "call", "list", "set", "dict", "object") ||
		len(n.Name) > maxSlotText || len(n.Text) > maxNodeText || len(n.Slots) > maxSlots ||
		slices.ContainsFunc(n.Slots, Slot.tooLong)
}

func (s Slot) tooLong() bool { return len(s.Name)+len(s.Text) > maxSlotText }

func (t Trace) lastErrorOutput() string {
	var text strings.Builder
	for _, step := range t.Steps[max(len(t.Steps)-1, 0):] {
		for _, printed := range step.Output {
			if printed.Stream == "stderr" {
				text.WriteString(printed.Text)
			}
		}
	}
	return text.String()
}
