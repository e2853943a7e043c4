package remote

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

// A frame is one NATS message: a kind, how many bytes its sender had sent before
// it, how many of the peer's it has read, and the payload. So any later frame
// shows up a lost one, and makes good a lost acknowledgement.
const (
	frameData byte = iota + 1 // with no payload, it is a sign of life
	frameClose

	frameHeader = 17
	maxChunk    = 64 << 10
	// window is how many bytes may be sent and not yet read.
	window = 256 << 10
	// pulses is how many signs of life are sent in one span of patience.
	pulses = 5
)

var (
	errGap    = errors.New("a message was lost on its way through NATS")
	errSilent = errors.New("the other end has gone silent")
)

// Link is an ordered, flow-controlled flow of bytes in both directions, over
// NATS. It repairs nothing: a lost message or a silent peer ends it.
type Link struct {
	conn  *nats.Conn
	inbox string
	sub   *nats.Subscription
	done  chan struct{}
	pulse sync.WaitGroup

	mu      sync.Mutex
	changed sync.Cond
	peer    string
	unread  bytes.Buffer
	// These count bytes: ours that were sent and that the peer has read, and the
	// peer's that were received, read, and reported to it as read.
	sent, taken, received, read, reported uint64
	// missed counts our pulses since the last frame. Unlike a clock, it blames nobody for a stall of our own.
	missed int
	err    error
}

func newLink(conn *nats.Conn) (*Link, error) {
	l := &Link{conn: conn, inbox: conn.NewInbox(), done: make(chan struct{})}
	l.changed.L = &l.mu
	l.mu.Lock()
	defer l.mu.Unlock()
	var err error
	l.sub, err = conn.Subscribe(l.inbox, l.receive)
	return l, err
}

func (l *Link) begin(peer string, patience time.Duration) {
	l.mu.Lock()
	l.peer = peer
	l.mu.Unlock()
	l.pulse.Go(func() {
		ticker := time.NewTicker(patience / pulses)
		defer ticker.Stop()
		for {
			select {
			case <-l.done:
				return
			case <-ticker.C:
			}
			l.mu.Lock()
			if l.missed++; l.missed > pulses {
				l.end(errSilent)
			} else if l.err == nil && l.conn.IsConnected() {
				_ = l.send(frameData, nil) // the next may get through
			}
			l.mu.Unlock()
		}
	})
}

func (l *Link) send(kind byte, payload []byte) error {
	frame := append(make([]byte, 0, frameHeader+len(payload)), kind)
	frame = binary.BigEndian.AppendUint64(frame, l.sent)
	frame = binary.BigEndian.AppendUint64(frame, l.read)
	l.sent, l.reported = l.sent+uint64(len(payload)), l.read
	return l.conn.Publish(l.peer, append(frame, payload...))
}

func (l *Link) receive(m *nats.Msg) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil {
		return
	}
	if len(m.Data) < frameHeader {
		l.end(fmt.Errorf("a frame of %d bytes", len(m.Data)))
		return
	}
	offset, taken, payload := binary.BigEndian.Uint64(m.Data[1:]), binary.BigEndian.Uint64(m.Data[9:]), m.Data[frameHeader:]
	switch {
	case offset != l.received:
		l.end(errGap)
	case taken > l.sent || l.unread.Len()+len(payload) > window:
		l.end(errors.New("a frame past the window"))
	case m.Data[0] == frameClose:
		l.end(io.EOF)
	default:
		l.unread.Write(payload)
		l.received, l.taken, l.missed = l.received+uint64(len(payload)), max(l.taken, taken), 0
		l.changed.Broadcast()
	}
}

// end tells the peer too, which spares it the wait for silence.
func (l *Link) end(cause error) {
	if l.err != nil {
		return
	}
	if !errors.Is(cause, io.EOF) && l.peer != "" {
		_ = l.send(frameClose, nil)
	}
	l.err = cause
	_ = l.sub.Unsubscribe() // it fails only on a closed connection
	close(l.done)
	l.changed.Broadcast()
}

// Read returns what arrived in order even after the link has ended, and then io.EOF if the peer closed it.
func (l *Link) Read(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.unread.Len() == 0 {
		if l.err != nil {
			return 0, l.err
		}
		l.changed.Wait()
	}
	n, _ := l.unread.Read(p)
	if l.read += uint64(n); l.read-l.reported >= window/4 && l.err == nil {
		_ = l.send(frameData, nil) // the next pulse says the same
	}
	return n, nil
}

// Write blocks while the peer has a full window unread.
func (l *Link) Write(p []byte) (written int, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	chunk := min(maxChunk, max(1<<10, int(l.conn.MaxPayload())-frameHeader))
	for written < len(p) {
		room := window - int(l.sent-l.taken)
		switch {
		case errors.Is(l.err, io.EOF):
			return written, io.ErrClosedPipe
		case l.err != nil:
			return written, l.err
		case room == 0:
			l.changed.Wait()
		default:
			n := min(len(p)-written, room, chunk)
			if err := l.send(frameData, p[written:written+n]); err != nil {
				l.end(err)
				return written, err
			}
			written += n
		}
	}
	return written, nil
}

// Done is closed when the link has ended.
func (l *Link) Done() <-chan struct{} { return l.done }

// Close ends the link. The peer can still read all that was written.
func (l *Link) Close() error {
	l.mu.Lock()
	l.end(io.ErrClosedPipe)
	l.mu.Unlock()
	l.pulse.Wait()
	return nil
}
