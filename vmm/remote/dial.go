package remote

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// MaxValue is the most bytes of JSON that Send and Receive carry.
	MaxValue = 1 << 30
	// MaxNote is the most that ReceiveNote takes.
	MaxNote = 1 << 20
)

// opening asks for a link. The answer is the other end's inbox.
type opening struct {
	Inbox    string
	Patience time.Duration
}

// Dial opens a link to whoever listens at subject. Both ends give it up after a silence as long as patience.
func Dial(ctx context.Context, conn *nats.Conn, subject string, patience time.Duration) (*Link, error) {
	l, err := newLink(conn)
	if err != nil {
		return nil, err
	}
	// Another listener may be quicker than waiting out the whole of patience for this one.
	ctx, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	request, _ := json.Marshal(opening{l.inbox, patience}) // it has nothing that could fail
	answer, err := conn.RequestWithContext(ctx, subject, request)
	if errors.Is(err, context.DeadlineExceeded) {
		err = errSilent
	}
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	l.begin(string(answer.Data), patience)
	return l, nil
}

// Listen calls serve, on a goroutine of its own, with each link that is dialled
// to subject, and closes the link after it. stop ends all the links and waits for those calls.
func Listen(conn *nats.Conn, subject string, serve func(*Link)) (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	var mu sync.Mutex
	var serving sync.WaitGroup
	sub, err := conn.Subscribe(subject, func(m *nats.Msg) {
		mu.Lock()
		defer mu.Unlock()
		var request opening
		if ctx.Err() != nil || json.Unmarshal(m.Data, &request) != nil || request.Inbox == "" || request.Patience < time.Millisecond {
			return
		}
		l, err := newLink(conn)
		if err != nil {
			return
		}
		l.begin(request.Inbox, request.Patience)
		_ = m.Respond([]byte(l.inbox)) // silence then ends the link
		serving.Go(func() {
			defer l.Close()
			defer context.AfterFunc(ctx, func() { _ = l.Close() })()
			serve(l)
		})
	})
	if err != nil {
		cancel()
		return nil, err
	}
	return func() {
		_ = sub.Unsubscribe() // it fails only on a closed connection
		mu.Lock()
		cancel()
		mu.Unlock()
		serving.Wait()
	}, nil
}

// ErrUnfit means that a value cannot be sent, however good the link.
var ErrUnfit = errors.New("it cannot be sent to another host")

// Send writes a value as JSON behind its length.
func Send(w io.Writer, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnfit, err)
	}
	if len(text) > MaxValue {
		return fmt.Errorf("%w: it has %d MB, and the limit is %d", ErrUnfit, len(text)>>20, MaxValue>>20)
	}
	_, err = w.Write(append(binary.BigEndian.AppendUint32(make([]byte, 0, 4+len(text)), uint32(len(text))), text...))
	return err
}

// Receive reads what Send wrote, and no byte more.
func Receive(r io.Reader, value any) error { return receive(r, value, MaxValue) }

// ReceiveNote is Receive for a value that holds no program and no result.
func ReceiveNote(r io.Reader, value any) error { return receive(r, value, MaxNote) }

func receive(r io.Reader, value any, most int64) error {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return err
	}
	size := int64(binary.BigEndian.Uint32(header[:]))
	if size > most {
		return fmt.Errorf("a value of %d MB is over the limit of %d", size>>20, most>>20)
	}
	text, err := io.ReadAll(io.LimitReader(r, size))
	if err == nil && int64(len(text)) < size {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}
