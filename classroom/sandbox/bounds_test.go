package sandbox

import (
	"strings"
	"testing"

	"sparkler/grader"
)

func TestDisplaysAndEndedExecutionsKeepToTheirRoom(t *testing.T) {
	nearlyAMegabyte := grader.Display{Text: strings.Repeat("x", 1<<20-1024)}
	o := newOutput(nil)
	for count := 1; count <= 9; count++ {
		var r Result
		o.display(nearlyAMegabyte)
		if o.fill(&r); len(r.Outputs) != min(count, 8) || r.Truncated != (count > 8) {
			t.Errorf("of %d displays got %d, truncated: %t; want 8 at most", count, len(r.Outputs), r.Truncated)
		}
	}

	// Each holds its display twice: for its result, and for readers.
	var s Sandbox
	for number := 1; number <= 9; number++ {
		e := &Execution{Number: number, output: newOutput(nil), result: Result{Status: Completed}}
		e.output.display(nearlyAMegabyte)
		s.executions = append(s.executions, e)
	}
	if s.forgetPast(); len(s.executions) != 8 || s.executions[0].Number != 2 {
		t.Errorf("got %d executions of 2 MB, want the latest 8", len(s.executions))
	}
}
