package console

import (
	"time"
	"unicode/utf8"
)

const (
	// frameGap is how long output gathers after a message. Output that follows
	// a quiet moment leaves at once.
	frameGap = 15 * time.Millisecond
	// fullFrame is the size at which gathered output leaves without waiting.
	fullFrame = 32 << 10
)

// frame is a message of printed text.
type frame struct {
	Type    string `json:"type"`
	Stream  string `json:"stream,omitempty"`
	Content string `json:"content"`
}

// output turns a program's many small writes into few messages, in order.
// While the client is slow its writers block, which slows the program and
// keeps no backlog.
type output struct {
	send    func(any) error
	pieces  chan frame
	done    chan struct{}
	streams []*stream
}

func newOutput(send func(any) error) *output {
	o := &output{send: send, pieces: make(chan frame), done: make(chan struct{})}
	go o.pump()
	return o
}

// stream returns a writer whose messages carry name.
func (o *output) stream(name string) *stream {
	s := &stream{name: name, pieces: o.pieces}
	o.streams = append(o.streams, s)
	return s
}

// close sends what is left. The writers must have finished.
func (o *output) close() {
	for _, s := range o.streams {
		o.pieces <- frame{Stream: s.name, Content: string(s.partial)}
	}
	close(o.pieces)
	<-o.done
}

func (o *output) pump() {
	defer close(o.done)
	var name string
	var text []byte
	var gap <-chan time.Time
	flush := func() {
		if len(text) > 0 {
			// A failure ends the socket, and with it the program.
			_ = o.send(frame{Type: "output", Stream: name, Content: string(text)})
			text, gap = text[:0], time.After(frameGap)
		}
	}
	defer flush()
	for {
		select {
		case <-gap:
			gap = nil
			flush()
		case piece, open := <-o.pieces:
			if !open {
				return
			}
			if piece.Stream != name {
				flush()
			}
			name, text = piece.Stream, append(text, piece.Content...)
			if gap == nil || len(text) >= fullFrame {
				flush()
			}
		}
	}
}

// stream holds back the first bytes of a character until the rest arrive.
type stream struct {
	name    string
	pieces  chan<- frame
	partial []byte
}

func (s *stream) Write(p []byte) (int, error) {
	s.partial = append(s.partial, p...)
	for {
		n := wholeCharacters(s.partial[:min(len(s.partial), fullFrame)])
		if n == 0 {
			return len(p), nil
		}
		s.pieces <- frame{Stream: s.name, Content: string(s.partial[:n])}
		s.partial = s.partial[n:]
	}
}

// wholeCharacters returns the length of text without a last character that is unfinished.
func wholeCharacters(text []byte) int {
	for i := len(text) - 1; i >= max(0, len(text)-utf8.UTFMax); i-- {
		if utf8.RuneStart(text[i]) && !utf8.FullRune(text[i:]) {
			return i
		}
	}
	return len(text)
}
