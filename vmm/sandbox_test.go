package vmm

import (
	"context"
	"errors"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"sparkler/vmm/wire"
)

// scripted connects to a guest that has been taken over: it answers Hello as
// build, and every other request as script says.
func scripted(t *testing.T, m Machine, build string, script func(wire.Request, *wire.Stream)) (*Sandbox, error) {
	ours, theirs := net.Pipe()
	guest := wire.NewConn(theirs, wire.Guest)
	t.Cleanup(guest.Close)
	go func() {
		for {
			stream, err := guest.Accept()
			if err != nil {
				return
			}
			var request wire.Request
			if _ = wire.ReadJSON(stream, wire.TagRequest, &request); request.Hello != nil {
				_ = wire.WriteJSON(stream, wire.TagReply, wire.Reply{Build: build})
			} else {
				go script(request, stream)
			}
		}
	}()
	m.Conn = ours
	if m.Destroy == nil {
		m.Destroy = func() error { return nil }
	}
	return Connect(t.Context(), m)
}

func TestAnAgentOfAnotherBuildIsRefusedAndDestroyed(t *testing.T) {
	destroyed := false
	_, err := scripted(t, Machine{Destroy: func() error { destroyed = true; return nil }}, "other", nil)
	if !errors.Is(err, ErrWrongAgent) || !destroyed {
		t.Errorf("got %v and destroyed=%v, want ErrWrongAgent and true", err, destroyed)
	}
}

func TestAGuestCannotMakeTheHostHoldMoreThanItAskedFor(t *testing.T) {
	s, err := scripted(t, Machine{}, Build(), func(_ wire.Request, stream *wire.Stream) {
		err := wire.WriteJSON(stream, wire.TagReply, wire.Reply{Size: 1 << 40})
		for err == nil {
			err = wire.WriteMessage(stream, wire.EventStdout, make([]byte, 4096))
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.ReadFile(t.Context(), "/work/x", 10); !errors.Is(err, wire.ErrProtocol) {
		t.Errorf("ReadFile: got %v, want ErrProtocol", err)
	}
	if _, err := s.Run(t.Context(), Command{Args: []string{"x"}}, nil); !errors.Is(err, wire.ErrProtocol) {
		t.Errorf("Run: got %v, want ErrProtocol", err)
	}
}

func TestASilentGuestCannotHoldACaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	s, err := scripted(t, Machine{}, Build(), func(wire.Request, *wire.Stream) { cancel() })
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if err := s.WriteFiles(ctx, []File{{Path: "/work/x", Data: make([]byte, 8*MB)}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}

func TestTimeThatTheHostTookFromAGuestIsNotTheProgramsTime(t *testing.T) {
	limit := time.Second
	for name, c := range map[string]struct {
		given, wantCPU time.Duration
		want           Limit
	}{
		"mostly taken": {Scale(limit / 2), Scale(limit / 2), ""},
		"all given":    {Scale(9 * limit), Scale(3 * limit), CPULimit},
	} {
		var given atomic.Int64
		machine := Machine{CPU: func() (time.Duration, error) { return time.Duration(given.Load()), nil }}
		s, err := scripted(t, machine, Build(), func(r wire.Request, stream *wire.Stream) {
			_ = wire.WriteJSON(stream, wire.TagReply, wire.Reply{})
			if r.Start != nil {
				given.Add(int64(c.given))
				_ = wire.WriteMessage(stream, wire.EventOvertime, nil)
				_ = wire.WriteJSON(stream, wire.EventExit, Exit{CPU: Scale(3 * limit)})
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		exit, err := s.Run(t.Context(), Command{Args: []string{"x"}, Limits: Limits{CPU: limit}}, nil)
		if err != nil || exit.Limit != c.want || exit.CPU != c.wantCPU {
			t.Errorf("%s: got %+v and %v, want limit %q and %v of CPU", name, exit, err, c.want, c.wantCPU)
		}
		_ = s.Close()
	}
}
