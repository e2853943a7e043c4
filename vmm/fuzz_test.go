package vmm

import (
	"bytes"
	"context"
	"io"
	"net"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/vmm/wire"
)

// The bits of a hostile guest's manner.
const (
	endsItsWriting = 1 << iota
	closes
	// speaksFrames has its bytes go straight onto the connection, and not into a stream.
	speaksFrames
	isRelayed
)

// calls are what a host asks of a guest. Each checks that what it was given is within what it asked for.
var calls = []func(*testing.T, *Sandbox){
	func(t *testing.T, s *Sandbox) {
		if data, _ := s.ReadFile(t.Context(), "/work/x", 10); len(data) > 10 {
			t.Errorf("got %d bytes, want at most 10", len(data))
		}
	},
	func(t *testing.T, s *Sandbox) {
		var out bytes.Buffer
		file := &Collected{Name: "x", Max: 10}
		exit, err := s.Run(t.Context(), Command{Args: []string{"x"}, Limits: Limits{Output: 10}, Stdout: &out, Stderr: &out, Echo: &out, Collect: []*Collected{file}}, nil)
		if out.Len() > 10+outputInFlight || len(file.Data) > 10 {
			t.Errorf("got %d bytes of output and %d of a file, want them within their limits", out.Len(), len(file.Data))
		}
		known := slices.Contains([]Limit{"", CPULimit, WallLimit, MemoryLimit, OutputLimit, ProcessLimit}, exit.Limit)
		if err == nil && (!known || exit.CPU < 0 || exit.Wall < 0 || exit.Memory < 0) {
			t.Errorf("got %+v, which no process can end with", exit)
		}
	},
	func(t *testing.T, s *Sandbox) {
		entries, _ := s.List(t.Context(), "/work")
		for _, e := range entries {
			if dir, name := path.Split(path.Join("/work", e.Name)); dir != "/work/" || name != e.Name {
				t.Errorf("got the name %q, which is not one within a folder", e.Name)
			}
		}
	},
	func(t *testing.T, s *Sandbox) {
		_ = s.Get(t.Context(), "/work/x", func(content io.Reader, size int64) error {
			if n, err := io.Copy(io.Discard, content); n > size || n < size && err == nil {
				t.Errorf("got %d bytes and %v of a file of %d", n, err, size)
			}
			return nil
		})
	},
	func(t *testing.T, s *Sandbox) {
		if err := s.WriteFiles(t.Context(), []File{{Path: "/work/x", Data: make([]byte, 300<<10)}}); err != nil && len(err.Error()) > 2100 {
			t.Errorf("got an error of %d bytes, want one that fits in a log", len(err.Error()))
		}
	},
	func(t *testing.T, s *Sandbox) {
		// A watch may rightly be silent for ever.
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		for next, err := s.Watch(ctx, "/work"); err == nil; {
			_, err = next()
		}
	},
	func(t *testing.T, s *Sandbox) {
		if port, err := s.Listen(t.Context(), 80); err == nil {
			time.AfterFunc(time.Hour, port.Close)
			for stream, err := port.Accept(); err == nil; stream, err = port.Accept() {
				stream.Close()
			}
		}
	},
}

// muted drops what is written while it is set.
type muted struct {
	net.Conn
	atomic.Bool
}

func (m *muted) Write(p []byte) (int, error) {
	if m.Load() {
		return len(p), nil
	}
	return m.Conn.Write(p)
}

// takenOver returns a sandbox whose guest answers every request after Hello with said.
func takenOver(t *testing.T, said []byte, manner uint8) *Sandbox {
	ours, theirs := net.Pipe()
	transport := &muted{Conn: theirs}
	guest := wire.NewConn(transport, wire.Guest)
	t.Cleanup(guest.Close)
	go func() {
		for stream, err := guest.Accept(); err == nil; stream, err = guest.Accept() {
			var request wire.Request
			switch _ = wire.ReadJSON(stream, wire.TagRequest, &request); {
			case request.Hello != nil:
				_ = wire.WriteJSON(stream, wire.TagReply, wire.Reply{Build: Build()})
			case manner&speaksFrames != 0:
				transport.Store(true)
				_, _ = theirs.Write(said)
			default:
				if _, _ = stream.Write(said); manner&endsItsWriting != 0 {
					stream.CloseWrite()
				}
				if manner&closes != 0 {
					stream.Close()
				}
			}
		}
	}()
	connect := func(conn net.Conn) *Sandbox {
		s, err := Connect(t.Context(), Machine{Conn: conn, Destroy: func() error { return nil }})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		return s
	}
	s := connect(ours)
	if manner&isRelayed != 0 {
		server, worker := net.Pipe()
		t.Cleanup(s.Relay(worker).Wait)
		s = connect(server)
	}
	return s
}

func message(tag wire.Tag, payload string) string {
	var out strings.Builder
	_ = wire.WriteMessage(&out, tag, []byte(payload))
	return out.String()
}

// FuzzHostileGuest has a guest say anything once, and then something else many times. Time is simulated, so a
// call that would wait for ever fails the test at once, and so does a goroutine that outlives its sandbox.
func FuzzHostileGuest(f *testing.F) {
	reply := func(text string) string { return message(wire.TagReply, text) }
	for call, seeds := range [][][2]string{
		{{reply(`{"Size":3}`), "x"}, {reply(`{"Size":1099511627776}`), "x"}},
		{
			{reply("{}"), message(wire.EventStdout, strings.Repeat("x", 3000))},
			{reply("{}"), message(wire.EventFile, "\x00x")},
			{reply("{}") + message(wire.EventOvertime, "") + message(wire.EventClosed, ""), message(wire.EventExit, `{"Code":1,"CPU":-5,"Memory":-1}`)},
			{reply("{}") + message(wire.EventExit, `{"Limit":"<b>"}`)},
		},
		{{reply(`{"Size":2}`), reply(`{"Name":"a"}`)}, {reply(`{"Size":1}`), reply(`{"Name":"../a"}`)}},
		{{reply(`{"Size":3}`), "x"}, {reply(`{"Size":9999}`), "x"}},
		{{reply(`{"Error":"` + strings.Repeat("x", 3000) + `"}`)}},
		{{reply("{}"), reply(`{"Kind":"created","Path":"/work/a"}`)}},
		{{reply("{}")}},
	} {
		for _, seed := range seeds {
			for _, manner := range []uint8{0, endsItsWriting, closes | isRelayed} {
				f.Add(uint8(call), manner, []byte(seed[0]), []byte(seed[1]), uint8(255))
			}
		}
	}
	frame := func(kind, stream byte, payload string) string {
		return string([]byte{kind, 0, 0, 0, stream, 0, 0, 0, byte(len(payload))}) + payload
	}
	connection := frame(1, 2, "") + frame(2, 2, message(wire.TagRequest, `{"Port":80}`)) + frame(5, 2, "")
	for call := range calls {
		f.Add(uint8(call), uint8(speaksFrames), []byte(frame(2, 3, reply("{}"))), []byte(connection), uint8(99))
		f.Add(uint8(call), uint8(speaksFrames|isRelayed), []byte(frame(2, 5, reply("{}"))), []byte(connection), uint8(99))
	}
	f.Fuzz(func(t *testing.T, call, manner uint8, first, again []byte, times uint8) {
		synctest.Test(t, func(t *testing.T) {
			said := slices.Concat(first, bytes.Repeat(again[:min(len(again), 4096)], int(times)))
			calls[int(call)%len(calls)](t, takenOver(t, said, manner))
		})
	})
}
