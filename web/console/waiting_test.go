package console_test

import (
	"strings"
	"testing"

	"sparkler/vmm/pool"
	"sparkler/web/webtest"
)

func TestARunThatWaitsIsToldItsPlaceAndCanBeStopped(t *testing.T) {
	// The budget has room for one sandbox, which the test takes.
	s := webtest.StartWith(t, pool.Config{Budget: 1})
	lease, err := s.Pool.Take(t.Context(), pool.Request{Owner: "occupier", Priority: pool.Batch})
	if err != nil {
		t.Fatal(err)
	}
	wantPlace := func(socket *webtest.Socket, want float64) {
		t.Helper()
		if _, got := socket.Until("waiting"); got["place"] != want {
			t.Fatalf("got %v, want the place %v", got, want)
		}
	}
	run := func(place float64) *webtest.Socket {
		socket := s.Operator().Dial("/ws/terminal")
		socket.Until("idle")
		socket.Send(webtest.Message{"type": "start", "mode": "run", "language": "python", "rows": 30, "cols": 100, "code": "print(42)"})
		socket.Until("started")
		wantPlace(socket, place)
		return socket
	}
	first, second := run(1), run(2)
	first.Send(webtest.Message{"type": "cancel"})
	wantPlace(first, 0)
	first.Until("files")
	first.Until("cancelled")
	wantPlace(second, 1)
	lease.Release()
	wantPlace(second, 0)
	if output, _ := second.Until("files"); strings.TrimSpace(output) != "42" {
		t.Errorf("got %q, want the program's output", output)
	}
}
