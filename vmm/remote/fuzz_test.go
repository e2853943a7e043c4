package remote

import (
	"bytes"
	"encoding/binary"
	"io"
	"reflect"
	"testing"

	"github.com/nats-io/nats.go"
)

// FuzzLink gives a link any frames, of which the first comes with a payload of any size. What is
// then read must be within the window, and each byte where its frame said that it belongs.
func FuzzLink(f *testing.F) {
	frame := func(kind byte, offset uint64, payload string) []byte {
		return append(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64([]byte{kind}, offset), 0), payload...)
	}
	f.Add(uint32(0), frame(frameData, 0, "ab"), frame(frameData, 2, "c"), frame(frameClose, 3, ""))
	f.Add(uint32(window), frame(frameData, 0, ""), frame(frameData, window, "c"), []byte("short"))
	f.Add(uint32(0), frame(frameData, 0, "ab"), frame(frameData, 0, "ab"), frame(frameData, 2, "c"))
	f.Fuzz(func(t *testing.T, padding uint32, a, b, c []byte) {
		l := &Link{done: make(chan struct{})}
		l.changed.L = &l.mu
		var want []byte
		for _, data := range [][]byte{append(bytes.Clone(a), make([]byte, padding%(2*window))...), b, c} {
			if l.receive(&nats.Msg{Data: data}); l.err == nil {
				if offset := binary.BigEndian.Uint64(data[1:]); offset != uint64(len(want)) {
					t.Fatalf("got a frame for offset %d taken after %d bytes", offset, len(want))
				}
				want = append(want, data[frameHeader:]...)
			}
		}
		_ = l.Close()
		if got, _ := io.ReadAll(l); !bytes.Equal(got, want) || len(got) > window {
			t.Errorf("got %d bytes, want the %d of the frames that were taken, and at most a window", len(got), len(want))
		}
	})
}

// FuzzReceive holds that a value takes its own bytes and no more, and survives being sent on.
func FuzzReceive(f *testing.F) {
	f.Add([]byte("\x00\x00\x00\x09{\"a\":[1]}next"))
	f.Add([]byte("\x3f\xff\xff\xff{}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second any
		in := bytes.NewBuffer(bytes.Clone(data))
		if Receive(in, &first) != nil {
			return
		}
		if want := len(data) - 4 - int(binary.BigEndian.Uint32(data)); in.Len() != want {
			t.Errorf("got %d bytes left, want %d", in.Len(), want)
		}
		var onward bytes.Buffer
		if err := Send(&onward, first); err != nil || Receive(&onward, &second) != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("got %v and %v, want %v", second, err, first)
		}
	})
}
