package remote

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats.go"

	"sparkler/vmm/remote/bus"
)

// connections returns two connections to one NATS.
func connections(t *testing.T) (near, far *nats.Conn) {
	t.Helper()
	log, data := slog.New(slog.DiscardHandler), t.TempDir()
	embedded, _, err := bus.Embed("127.0.0.1:0", data, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(embedded.Close)
	joined, err := bus.JoinBeside(data, log)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(joined.Close)
	return embedded.Conn, joined.Conn
}

// pair returns the two ends of a link.
func pair(t *testing.T, patience time.Duration) (ours, theirs *Link) {
	t.Helper()
	near, far := connections(t)
	accepted := make(chan *Link, 1)
	stop, err := Listen(far, "here", func(l *Link) {
		accepted <- l
		<-t.Context().Done()
	})
	if err = errors.Join(err, far.Flush()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	if ours, err = Dial(t.Context(), near, "here", patience); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = ours.Close() })
	return ours, <-accepted
}

func TestALinkCarriesMoreThanAMessageHoldsAndWaitsForItsReader(t *testing.T) {
	t.Parallel()
	ours, theirs := pair(t, time.Minute)
	want := make([]byte, 3<<20)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(want)
	var read atomic.Int64
	go func() {
		defer ours.Close()
		for sent := 0; sent < len(want); {
			n, err := ours.Write(want[sent:min(len(want), sent+100_000)])
			// The count of what was read lags by at most the read in progress.
			if sent += n; err != nil || int64(sent)-read.Load() > window+1000 {
				t.Errorf("got %d bytes sent while %d were read, %v; want at most a window between them", sent, read.Load(), err)
				return
			}
		}
	}()
	var got []byte
	for buffer := make([]byte, 1000); ; {
		n, err := theirs.Read(buffer)
		got = append(got, buffer[:n]...)
		if read.Add(int64(n)); err != nil {
			if !errors.Is(err, io.EOF) || !bytes.Equal(got, want) {
				t.Errorf("got %d bytes and %v, want all %d in order and then the end", len(got), err, len(want))
			}
			return
		}
	}
}

func TestALostMessageEndsALinkAtBothEnds(t *testing.T) {
	t.Parallel()
	ours, theirs := pair(t, time.Minute)
	_, _ = ours.Write([]byte("first"))
	ours.mu.Lock()
	ours.sent += uint64(len("lost"))
	ours.mu.Unlock()
	_, _ = ours.Write([]byte("third"))
	if got, err := io.ReadAll(theirs); string(got) != "first" || !errors.Is(err, errGap) {
		t.Errorf("got %q and %v, want what came before the gap and then an error", got, err)
	}
	<-ours.Done()
}

func TestSilenceEndsALinkButIdlenessDoesNot(t *testing.T) {
	t.Parallel()
	const patience = time.Second
	ours, theirs := pair(t, patience)
	select {
	case <-ours.Done():
		t.Fatal("an idle link ended")
	case <-time.After(patience * 3 / 2):
	}
	theirs.conn.Close()
	if _, err := ours.Read(make([]byte, 1)); !errors.Is(err, errSilent) {
		t.Errorf("got %v, want %v", err, errSilent)
	}
}

func TestAValuePastTheLimitIsRefusedUnread(t *testing.T) {
	if err := Receive(bytes.NewReader([]byte{0x40, 0, 0, 1}), new(any)); err == nil || errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v, want the limit named", err)
	}
}
