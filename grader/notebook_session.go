package grader

// The host gives a notebook's runner one cell at a time, as a line of JSON with
// a random proof, so a test's code and proof are in the sandbox no sooner than
// they must be. The runner answers with a line of JSON for each output, and then
// one of the kind "end" that has the proof. A test passes by that and nothing else.

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
)

const (
	// maxNotebookStops is how many cells may end the process before the rest go unrun.
	maxNotebookStops = 5
	// maxNotebookReports is more than a runner writes in a whole run, and maxNotebookReport than in one line.
	maxNotebookReports = 8 << 20
	maxNotebookReport  = 1 << 20
)

// step is one piece of code in a run of a notebook, and what came of it.
type step struct {
	// cell counts from 1.
	cell int
	code string
	// test names the test whose code it is, if any.
	test string

	// ending has no verdict until the step has run.
	ending  ending
	outputs []CellOutput
	// value is the number that the code ended in.
	value *float64
	// fatal says that it ended the process.
	fatal bool
}

// runSteps gives every step an ending. When one ends the process, a new process
// repeats the others before it, for the state that they leave, and goes on.
func (t *trial) runSteps(ctx context.Context, steps []*step) error {
	room := outputRoom{text: maxNotebookText, pictures: maxNotebookPictures}
	for stops, starved := 0, 0; stops < maxNotebookStops && !t.fairness.futile(); {
		s := &notebookSession{room: &room, ended: make(chan struct{}, 1)}
		last, outcome, err := t.feedSteps(ctx, s, steps)
		switch {
		case err == errStarved && starved+1 < starvedTries: //nolint:errorlint // It is never wrapped.
			starved++
			continue
		case err != nil || last == nil:
			return err
		}
		if last.fatal = true; last.ending.verdict == "" {
			last.ending = cutShort(outcome, "the cell had finished")
			last.outputs = append(last.outputs, CellOutput{Kind: "error", Text: last.ending.message + " The notebook was started again without this cell."})
		}
		stops++
	}
	for _, s := range steps {
		if s.ending.verdict == "" {
			s.ending = ending{verdict: RuntimeError, message: fmt.Sprintf("The cell was not run, since %d cells before it had stopped the notebook.", maxNotebookStops)}
			s.outputs = []CellOutput{{Kind: "error", Text: s.ending.message}}
		}
	}
	return nil
}

// feedSteps runs steps in one process. It returns the one that ended it, if any did.
// Each test has the limits afresh, and so have the cells between two tests together.
func (t *trial) feedSteps(ctx context.Context, s *notebookSession, steps []*step) (*step, Outcome, error) {
	done, err := t.lease.Core(ctx)
	if err != nil {
		return nil, Outcome{}, err
	}
	defer done()
	cmd := t.fairness.timed(notebookCommand(t.program))
	cmd.Stdout = s
	p, err := t.lease.Start(ctx, cmd)
	if err != nil {
		return nil, Outcome{}, err
	}
	var unfinished *step
	for i, next := range steps {
		if next.fatal {
			continue
		}
		// A process that has ended takes no input and no new limits, and its exit says why.
		if next.test != "" || i > 0 && steps[i-1].test != "" {
			_ = p.Renew(ctx)
		}
		_, _ = p.Write(s.begin(next))
		select {
		case <-s.ended:
		case <-p.Done():
		}
		if !s.finished() {
			unfinished = next
			break
		}
	}
	_ = p.CloseInput()
	exit, err := p.Wait()
	if err == nil && unfinished != nil {
		if t.fairness.note(exit, fmt.Sprint(unfinished.cell, " ", unfinished.test)); exit.Starved {
			err = errStarved
		}
	}
	return unfinished, t.program.language.outcome(exit, cmd.Limits, ""), err
}

// notebookSession reads the reports of one runner, and trusts none of them.
type notebookSession struct {
	ended chan struct{}

	mu     sync.Mutex
	room   *outputRoom
	unread []byte
	// current is nil between steps.
	current *step
	proof   string
}

// begin returns the request to run a step.
func (s *notebookSession) begin(next *step) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current, s.proof = next, rand.Text(); next.ending.verdict == "" {
		next.outputs = nil
	}
	request, _ := json.Marshal(map[string]any{"cell": next.cell, "code": next.code, "test": next.test != "", "proof": s.proof})
	return append(request, '\n')
}

func (s *notebookSession) finished() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current == nil
}

func (s *notebookSession) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for piece := range bytes.Lines(p) {
		if len(s.unread) <= maxNotebookReport {
			s.unread = append(s.unread, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			s.hear(s.unread)
			s.unread = s.unread[:0]
		}
	}
	return len(p), nil
}

func (s *notebookSession) hear(line []byte) {
	var report struct {
		CellOutput
		Proof, Event, Message, Details string
		Value                          *float64
	}
	if s.current == nil || json.Unmarshal(line, &report) != nil {
		return
	}
	// What a repeated step does the second time counts for nothing.
	first := s.current.ending.verdict == ""
	switch verdict := caseVerdicts[report.Event]; {
	case report.Kind != "end" && first:
		s.current.outputs = s.room.add(s.current.outputs, report.CellOutput)
	case report.Kind == "end" && report.Proof == s.proof && verdict != "":
		if first {
			s.current.ending, s.current.value = ending{verdict: verdict, message: report.Message, details: report.Details}, report.Value
		}
		s.current = nil
		select {
		case s.ended <- struct{}{}:
		default:
		}
	}
}
