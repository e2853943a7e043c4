package console

import (
	"context"
	"io"
	"slices"

	"sparkler/classroom/live"
	"sparkler/grader"
	"sparkler/grader/explain"
)

// explainedBytes is how much of each end of a run's output is searched for an error.
const explainedBytes = 32 << 10

// terminal is a Run, a REPL or a shell. It outlives the connection that started it.
type terminal struct {
	mode    grader.Mode
	desk    *desk
	viewer  *viewer // guarded by desks.mu
	console *grader.Console
	output  *backlog
	cancel  context.CancelFunc
	// started closes once console is set, or can no longer be.
	started chan struct{}
	// done closes when the process is gone. ending or failure is then set, or neither if it was stopped.
	done    chan struct{}
	ending  *ending
	failure error
}

// ending is the message on how a process ended.
type ending struct {
	notice
	grader.Outcome
	explain.Explanation
}

func newTerminal(ctx context.Context, mode grader.Mode) (*terminal, context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	return &terminal{mode: mode, output: newBacklog(), cancel: cancel, started: make(chan struct{}), done: make(chan struct{})}, ctx
}

// play runs the process to its end. share, which may return nil, gives the
// place where a live class follows it.
func (t *terminal) play(ctx context.Context, request grader.Terminal, share func() *live.Console) {
	defer t.cancel()
	out := newOutput(func(message any) error { return t.output.add(ctx, message.(frame).Content) })
	printed, shared := &ends{}, share()
	var text io.Writer = printed
	if shared != nil {
		text = io.MultiWriter(printed, shared)
	}
	request.Screen = io.MultiWriter(grader.WithoutSequences(text), out.stream(""))

	var outcome grader.Outcome
	var err error
	t.console, err = t.desk.folder.Start(ctx, request)
	close(t.started)
	if err == nil {
		outcome, err = t.console.Wait()
	}
	out.close()
	var result *grader.Outcome
	switch {
	case ctx.Err() != nil:
	case err != nil:
		t.failure = err
	default:
		result, t.ending = &outcome, &ending{notice: notice{"complete"}, Outcome: outcome}
		if t.mode == grader.RunMode {
			t.ending.Explanation = explained(request.Program, outcome, printed)
		}
	}
	t.output.close()
	if shared != nil {
		shared.End(ctx, result)
	}
	close(t.done)
}

// explained finds a compiler's warnings even in a run that went well, but a cause only in one that failed.
func explained(program grader.Program, outcome grader.Outcome, printed *ends) explain.Explanation {
	var names []string
	for _, file := range program.Files {
		names = append(names, file.Name)
	}
	found := explain.Read(program.Language, printed.String()+"\n"+outcome.Message, names)
	if outcome.Success {
		found.Cause = ""
		found.Diagnostics = slices.DeleteFunc(found.Diagnostics, func(d explain.Diagnostic) bool { return d.Severity != explain.SeverityWarning })
	}
	return found
}

// stop returns when the process is gone.
func (t *terminal) stop() {
	t.cancel()
	<-t.done
}

// ends keeps the start of what is written, where a compiler speaks, and the end, where a crash does.
type ends struct{ head, tail []byte }

func (e *ends) Write(p []byte) (int, error) {
	n := min(len(p), explainedBytes-len(e.head))
	e.head, e.tail = append(e.head, p[:n]...), append(e.tail, p[n:]...)
	if len(e.tail) > 2*explainedBytes {
		e.tail = append(e.tail[:0], e.tail[len(e.tail)-explainedBytes:]...)
	}
	return len(p), nil
}

func (e *ends) String() string { return string(e.head) + string(e.tail) }
