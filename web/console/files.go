package console

import (
	"context"
	"time"

	"sparkler/grader"
)

// Files are looked at scanAfter a process has printed something, as a shell does
// after each command. Up to maxScanGap passes between looks while it keeps printing.
const scanAfter, maxScanGap = 300 * time.Millisecond, 2 * time.Second

// put carries the editor's files into the sandbox.
func (v *viewer) put(message request) error {
	program, err := v.courses.Program(v.socket.Context(), v.who, v.courseID, message.Run)
	at := v.desks.find(v.who.Workplace(), v.project)
	if err != nil || at == nil {
		return err
	}
	return at.folder.Put(v.socket.Context(), program.Files, message.Restore)
}

// watchFiles tells of changed files while a process runs.
func (v *viewer) watchFiles(ctx context.Context, at *desk, printed <-chan struct{}) {
	for gap := scanAfter; ; {
		select {
		case <-printed:
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(gap):
		case <-ctx.Done():
			return
		}
		// The look that follows covers this output too.
		select {
		case <-printed:
			gap = min(gap+scanAfter, maxScanGap)
		default:
			gap = scanAfter
		}
		v.tellFiles(ctx, at)
	}
}

type filesMessage struct {
	notice
	grader.Changes
}

// tellFiles sends what programs have changed.
func (v *viewer) tellFiles(ctx context.Context, at *desk) {
	// An older state must not overtake a newer.
	at.telling.Lock()
	defer at.telling.Unlock()
	// A sandbox that cannot be looked into has failed, which its terminals report.
	if changes, err := at.folder.Scan(ctx); err == nil {
		_ = v.desks.penOr(v, at).socket.Send(filesMessage{notice{"files"}, changes})
	}
}

// listFiles tells a page that has just opened what it can download.
func (v *viewer) listFiles(at *desk) {
	if changes, err := at.folder.Scan(v.socket.Context()); err == nil && len(changes.Listed) > 0 {
		changes.Edits = changes.Edits[:0]
		_ = v.socket.Send(filesMessage{notice{"files"}, changes})
	}
}
