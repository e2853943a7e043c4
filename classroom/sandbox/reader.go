package sandbox

import (
	"context"
	"io"
	"strings"
	"time"

	"sparkler/classroom"
)

const (
	maxReaders = 8
	// maxMerged is the size past which Next adds no more text to an event.
	maxMerged = 64 << 10
	// lineGrace is how long the rest of a line is waited for. Python prints a newline by itself.
	lineGrace = 3 * time.Millisecond
)

// Reader follows an execution's output. While it is open, the program goes no further ahead of it than the output's room.
type Reader struct {
	output *output
	// position is guarded by the output's lock.
	position int64
}

// Follow returns a reader of the events after a position. The start is 0. The caller closes it.
func (e *Execution) Follow(position int64) (*Reader, error) {
	o := e.output
	o.mu.Lock()
	defer o.mu.Unlock()
	if position < 0 || position > o.last {
		return nil, classroom.Errorf(classroom.Invalid, "The position must be from 0 to %d, which is as far as the output has come.", o.last)
	}
	if len(o.readers) == maxReaders {
		return nil, classroom.Errorf(OverQuota, "The execution has %d readers, which is its limit.", maxReaders)
	}
	r := &Reader{output: o, position: position}
	o.readers[r] = struct{}{}
	o.stopWaiting()
	o.announce()
	return r, nil
}

// Next waits for the next event, which joins the text that has gathered on one stream. After the last it returns io.EOF.
func (r *Reader) Next(ctx context.Context) (Event, error) {
	o := r.output
	o.mu.Lock()
	defer o.mu.Unlock()
	for r.position == o.last {
		if o.closed {
			return Event{}, io.EOF
		}
		if ctx.Err() != nil {
			return Event{}, ctx.Err()
		}
		o.await(ctx.Done(), nil)
	}
	if newest := o.journal[len(o.journal)-1]; newest.Position == r.position+1 && !o.closed && !strings.HasSuffix(newest.Text, "\n") {
		o.await(ctx.Done(), time.After(lineGrace))
	}
	defer o.announce()
	first := o.journal[0].Position
	if r.position+1 < first {
		r.position = first - 1
		return Event{Position: r.position, Kind: Gap}, nil
	}
	unread := o.journal[r.position+1-first:]
	event := unread[0]
	var text strings.Builder
	for _, next := range unread {
		if next.Kind != event.Kind || event.Kind == Displayed || text.Len() >= maxMerged {
			break
		}
		text.WriteString(next.Text)
		event.Position = next.Position
	}
	event.Text, r.position = text.String(), event.Position
	return event, nil
}

// Close ends the reading. A second call does nothing.
func (r *Reader) Close() {
	o := r.output
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, open := o.readers[r]; !open {
		return
	}
	delete(o.readers, r)
	if len(o.readers) == 0 && o.abandon != nil && !o.closed {
		// What was last sent may not have arrived, so nothing more is dropped.
		o.keepPlace()
	}
	o.announce()
}

// awaitReader makes the output a followed one. It is called before anybody else has it.
func (o *output) awaitReader(abandon func()) {
	o.abandon = abandon
	o.keepPlace()
}

func (o *output) keepPlace() {
	o.away = time.AfterFunc(readerPatience, o.abandon)
}

func (o *output) stopWaiting() {
	if o.away != nil {
		o.away.Stop()
		o.away = nil
	}
}
