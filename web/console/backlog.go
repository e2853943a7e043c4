package console

import (
	"bytes"
	"context"

	"sync"
)

const (
	// maxUnshown is how far a program's output may run ahead of what the
	// browser has drawn. A client must say so at least every half of it.
	maxUnshown = 128 << 10
	// maxKept is how much of a terminal's latest output is shown again after a
	// reload. It holds all that a run may usually print, pictures included.
	maxKept = 1 << 20
)

// backlog is a terminal's latest output. Offsets count bytes from the start of the program.
type backlog struct {
	mu    sync.Mutex
	text  []byte
	start int64 // the offset of text
	shown int64
	ended bool
	// changed is closed and replaced at every change.
	changed chan struct{}
}

func newBacklog() *backlog { return &backlog{changed: make(chan struct{})} }

func (b *backlog) change(do func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	do()
	close(b.changed)
	b.changed = make(chan struct{})
}

// await returns with b.mu held once ready is true, or with ctx's error.
func (b *backlog) await(ctx context.Context, ready func() bool) error {
	for b.mu.Lock(); !ready(); b.mu.Lock() {
		changed := b.changed
		b.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func (b *backlog) end() int64 { return b.start + int64(len(b.text)) }

// add appends whole characters. It waits while the browser is too far behind, or away.
func (b *backlog) add(ctx context.Context, text string) error {
	if err := b.await(ctx, func() bool { return b.end()-b.shown < maxUnshown }); err != nil {
		return err
	}
	b.mu.Unlock()
	b.change(func() {
		if b.text = append(b.text, text...); len(b.text) <= maxKept+maxKept/4 {
			return
		}
		cut := wholeCharacters(b.text[:len(b.text)-maxKept])
		// After the end of a line or of a picture, no escape sequence is cut in two.
		cut += 1 + bytes.IndexAny(b.text[cut:cut+fullFrame], "\n\a")
		b.text, b.start = append(b.text[:0], b.text[cut:]...), b.start+int64(cut)
	})
	return nil
}

// next waits for output after an offset, and returns a frame of it with the
// offset of its end. The text is empty when the program has ended.
func (b *backlog) next(ctx context.Context, after int64) (text string, end int64, err error) {
	if err := b.await(ctx, func() bool { return b.ended || b.end() > after }); err != nil {
		return "", 0, err
	}
	defer b.mu.Unlock()
	after = min(max(after, b.start), b.end())
	rest := b.text[after-b.start:]
	if len(rest) > fullFrame {
		rest = rest[:wholeCharacters(rest[:fullFrame])]
	}
	return string(rest), after + int64(len(rest)), nil
}

// acknowledge notes that the browser has drawn the output up to an offset.
func (b *backlog) acknowledge(offset int64) {
	b.change(func() { b.shown = min(max(b.shown, offset), b.end()) })
}

// length is the offset of the end of the output so far.
func (b *backlog) length() int64 {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.end()
}

func (b *backlog) close() { b.change(func() { b.ended = true }) }
