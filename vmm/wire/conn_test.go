package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"sync"
	"testing"

	"go.uber.org/goleak"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func pair() (host, guest *Conn) {
	a, b := net.Pipe()
	return NewConn(a, Host), NewConn(b, Guest)
}

func connect(t rapid.TB, from, to *Conn) (opened, accepted *Stream) {
	opened, err := from.Open()
	if err != nil {
		t.Fatal(err)
	}
	if accepted, err = to.Accept(); err != nil {
		t.Fatal(err)
	}
	return opened, accepted
}

func TestStreamsFromEitherEndDeliverTheirOwnBytesInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		host, guest := pair()
		defer host.Close()
		defer guest.Close()
		var flows sync.WaitGroup
		defer flows.Wait()
		for i, sizes := range rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, window+9), 0, 4), 1, 5).Draw(t, "writes") {
			from, to := host, guest
			if i%2 == 1 {
				from, to = guest, host
			}
			opened, accepted := connect(t, from, to)
			var chunks [][]byte
			for j, size := range sizes {
				chunks = append(chunks, bytes.Repeat([]byte{byte(16*i + j)}, size))
			}
			flows.Go(func() {
				for _, chunk := range chunks {
					_, _ = opened.Write(chunk)
				}
				opened.CloseWrite()
			})
			flows.Go(func() {
				got, err := io.ReadAll(accepted)
				if want := bytes.Join(chunks, nil); err != nil || !bytes.Equal(got, want) {
					t.Errorf("stream %d: got %d bytes and %v, want %d bytes", i, len(got), err, len(want))
				}
			})
		}
	})
}

func TestAFullStreamBlocksItsWriterAloneUntilItCloses(t *testing.T) {
	host, guest := pair()
	defer host.Close()
	defer guest.Close()
	full, unread := connect(t, host, guest)
	if _, err := full.Write(make([]byte, window)); err != nil {
		t.Fatal(err)
	}
	written := make(chan int)
	go func() {
		n, _ := full.Write([]byte("past the window"))
		written <- n
	}()
	other, reader := connect(t, host, guest)
	_, _ = other.Write([]byte("through"))
	other.Close()
	if got, err := io.ReadAll(reader); string(got) != "through" || !errors.Is(err, ErrClosed) {
		t.Errorf(`got %q and %v, want "through" and ErrClosed`, got, err)
	}
	unread.Close()
	if n := <-written; n != 0 {
		t.Errorf("got %d bytes written past the window, want 0", n)
	}
}

func TestALostConnectionIsNotTheEndOfAStream(t *testing.T) {
	host, guest := pair()
	defer host.Close()
	opened, _ := connect(t, host, guest)
	guest.Close()
	if _, err := opened.Read(make([]byte, 1)); err == nil || errors.Is(err, io.EOF) {
		t.Errorf("got %v, want an error other than io.EOF", err)
	}
}

func frame(kind byte, id uint32, payload []byte) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32([]byte{kind}, id), uint32(len(payload)))
	return append(header, payload...)
}

// deaf is a transport that drops whatever is written to it.
type deaf struct{ *io.PipeReader }

func (deaf) Write(p []byte) (int, error) { return len(p), nil }

// hear gives a host that has stream 1 open the bytes of a guest, and returns why it hung up.
func hear(t *testing.T, said []byte) error {
	ours, theirs := io.Pipe()
	host := NewConn(deaf{ours}, Host)
	if _, err := host.Open(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_, _ = theirs.Write(said)
		_ = theirs.Close()
	}()
	for {
		if _, err := host.Accept(); err != nil {
			host.Close()
			return err
		}
	}
}

func breaches() map[string][]byte {
	var opens []byte
	for i := range uint32(maxStreams) {
		opens = append(opens, frame(frameOpen, 2*i+2, nil)...)
	}
	return map[string][]byte{
		"unknown kind":       frame(99, 1, nil),
		"oversized frame":    frame(frameData, 1, make([]byte, maxPayload+1)),
		"past the window":    bytes.Repeat(frame(frameData, 1, make([]byte, maxPayload)), window/maxPayload+1),
		"data after the end": append(frame(frameEnd, 1, nil), frame(frameData, 1, []byte("x"))...),
		"unearned credit":    frame(frameCredit, 1, []byte{0, 0, 0, 1}),
		"short credit":       frame(frameCredit, 1, []byte{1}),
		"the host's number":  frame(frameOpen, 3, nil),
		"opened twice":       bytes.Repeat(frame(frameOpen, 2, nil), 2),
		"too many streams":   opens,
	}
}

func TestAGuestThatBreaksARuleIsCutOff(t *testing.T) {
	for name, said := range breaches() {
		if err := hear(t, said); !errors.Is(err, ErrProtocol) {
			t.Errorf("%s: got %v, want ErrProtocol", name, err)
		}
	}
}

func FuzzHostEnd(f *testing.F) {
	for _, said := range breaches() {
		f.Add(said[:min(len(said), 256)])
	}
	f.Fuzz(func(t *testing.T, said []byte) {
		if err := hear(t, said); errors.Is(err, io.EOF) {
			t.Errorf("got %v, which a reader would take for the end of a stream", err)
		}
	})
}

func TestAnOversizedMessageIsRefusedUnread(t *testing.T) {
	if _, _, err := ReadMessage(bytes.NewReader([]byte{byte(TagReply), 0xff, 0xff, 0xff, 0xff})); !errors.Is(err, ErrProtocol) {
		t.Errorf("got %v, want ErrProtocol", err)
	}
}
