package sandbox

import (
	"sync"
	"time"
	"unicode/utf8"

	"sparkler/grader"
	"sparkler/vmm"
)

const (
	// maxKeptText and maxKeptDisplays bound the start of the output, which a Result has.
	maxKeptText     = vmm.MB
	maxKeptDisplays = 8 * vmm.MB
	// maxKeptEnd bounds the End of an Overflow.
	maxKeptEnd = 16 << 10
	// maxJournal bounds the end of it, from which readers are served.
	maxJournal = 4 * vmm.MB
	// eventCost is what an event counts for beside its content.
	eventCost = 64
)

// readerPatience is how long a followed execution waits for its reader to come back.
var readerPatience = 30 * time.Second

// Kind says what an Event holds.
type Kind string

// The kinds of event. A Gap stands for those that were dropped before they were read.
const (
	Stdout    Kind = "stdout"
	Stderr    Kind = "stderr"
	Displayed Kind = "display"
	Gap       Kind = "gap"
)

// Event is a part of an execution's output.
type Event struct {
	// Position is where a reader goes on from who has had this event.
	Position int64
	Kind     Kind
	Text     string
	Display  *grader.Display
}

func (e Event) cost() int {
	if e.Display != nil {
		return eventCost + e.Display.Size()
	}
	return eventCost + len(e.Text)
}

// Overflow is what a stream had past the start that a Result keeps.
type Overflow struct {
	Size int64
	// End is the last of it, which may begin in mid-character.
	End string
}

// output is all that is kept of what one execution printed and displayed.
type output struct {
	// stopping is closed when the program must no longer be kept waiting.
	stopping <-chan struct{}

	mu sync.Mutex
	// changed, if anybody waits, is closed at the next change.
	changed chan struct{}
	closed  bool

	text        map[Kind][]byte
	overflow    map[Kind]Overflow
	unfinished  map[Kind][]byte // the first bytes of a character
	displays    []grader.Display
	displayed   int
	truncated   bool
	journal     []Event
	journalSize int
	last        int64 // the newest event's position

	readers map[*Reader]struct{}
	// away runs while a followed execution has no reader, and then calls abandon.
	away    *time.Timer
	abandon func()
}

func newOutput(stopping <-chan struct{}) *output {
	return &output{
		stopping: stopping, text: map[Kind][]byte{}, overflow: map[Kind]Overflow{}, unfinished: map[Kind][]byte{}, readers: map[*Reader]struct{}{},
	}
}

// print never parts a character between two events.
func (o *output) print(kind Kind, text []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	text = append(o.unfinished[kind], text...)
	whole := wholeCharacters(text)
	o.unfinished[kind] = append([]byte(nil), text[whole:]...)
	o.addText(kind, text[:whole])
	o.makeRoom()
}

// wholeCharacters returns the length of text without an unfinished character at its end.
func wholeCharacters(text []byte) int {
	for at := len(text) - 1; at >= 0 && at > len(text)-utf8.UTFMax; at-- {
		if utf8.RuneStart(text[at]) && !utf8.FullRune(text[at:]) {
			return at
		}
	}
	return len(text)
}

func (o *output) addText(kind Kind, text []byte) {
	if len(text) == 0 {
		return
	}
	kept, past := len(text), o.overflow[kind]
	if room := maxKeptText - len(o.text[kind]); past.Size > 0 {
		kept = 0
	} else if kept > room {
		kept = wholeCharacters(text[:room])
	}
	o.text[kind] = append(o.text[kind], text[:kept]...)
	if rest := text[kept:]; len(rest) > 0 {
		end := past.End + string(rest[max(len(rest)-maxKeptEnd, 0):])
		o.overflow[kind], o.truncated = Overflow{past.Size + int64(len(rest)), end[max(len(end)-maxKeptEnd, 0):]}, true
	}
	o.add(Event{Kind: kind, Text: string(text)})
}

func (o *output) display(d grader.Display) {
	o.mu.Lock()
	defer o.mu.Unlock()
	event := Event{Kind: Displayed, Display: &d}
	if o.displayed+event.cost() <= maxKeptDisplays {
		o.displays, o.displayed = append(o.displays, d), o.displayed+event.cost()
	} else {
		o.truncated = true
	}
	o.add(event)
	o.makeRoom()
}

func (o *output) add(e Event) {
	o.last++
	e.Position = o.last
	o.journal, o.journalSize = append(o.journal, e), o.journalSize+e.cost()
	o.announce()
}

// makeRoom drops old events, and waits for the readers who have not had them. That slows the
// program. One that is being stopped gets more room instead, for the output that is on its way.
func (o *output) makeRoom() {
	for o.journalSize > maxJournal && len(o.journal) > 1 {
		switch needed := o.needs(o.journal[0].Position); {
		case needed && !isClosed(o.stopping):
			o.await(o.stopping, nil)
		case needed && o.journalSize <= 2*maxJournal:
			return
		default:
			o.journalSize -= o.journal[0].cost()
			o.journal[0] = Event{}
			o.journal = o.journal[1:]
		}
	}
}

func (o *output) needs(position int64) bool {
	for r := range o.readers {
		if r.position < position {
			return true
		}
	}
	return o.away != nil
}

// await gives up the lock until something changes, done is closed or due fires.
func (o *output) await(done <-chan struct{}, due <-chan time.Time) (overdue bool) {
	if o.changed == nil {
		o.changed = make(chan struct{})
	}
	changed := o.changed
	o.mu.Unlock()
	defer o.mu.Lock()
	select {
	case <-changed:
	case <-done:
	case <-due:
		return true
	}
	return false
}

func (o *output) announce() {
	if o.changed != nil {
		close(o.changed)
		o.changed = nil
	}
}

func (o *output) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for kind, text := range o.unfinished {
		o.addText(kind, text)
	}
	o.closed, o.unfinished = true, map[Kind][]byte{}
	o.stopWaiting()
	o.announce()
}

func (o *output) fill(r *Result) {
	o.mu.Lock()
	defer o.mu.Unlock()
	r.Stdout, r.Stderr, r.MoreStdout, r.MoreStderr = string(o.text[Stdout]), string(o.text[Stderr]), o.overflow[Stdout], o.overflow[Stderr]
	r.Outputs, r.Truncated = o.displays[:len(o.displays):len(o.displays)], o.truncated
}

func (o *output) position() int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.last
}

// resumeAt goes on from output that a restart has lost.
func (o *output) resumeAt(position int64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.last, o.truncated = position, position > 0
	if position > 0 {
		o.journal, o.journalSize = []Event{{Position: position, Kind: Gap}}, eventCost
	}
}

// held is the memory that the output takes.
func (o *output) held() int64 {
	o.mu.Lock()
	defer o.mu.Unlock()
	return int64(len(o.text[Stdout]) + len(o.text[Stderr]) + o.displayed + o.journalSize)
}
