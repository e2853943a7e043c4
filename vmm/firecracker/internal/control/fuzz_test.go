package control

import (
	"encoding/json"
	"errors"
	"net"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// FuzzRequest holds that a packet is a short request or malformed, and never spills into the next.
func FuzzRequest(f *testing.F) {
	const stop = `{"Op":"stop"}`
	for _, seed := range []string{`{"Op":"restore","Template":{"MemoryMB":1024,"Warmth":[1]},"Handle":[255]}`, `{"Path":"a"}`, `{"Op":`, stop + stop, stop + strings.Repeat(" ", maxRequest)} {
		f.Add([]byte(seed))
	}
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		f.Fatal(err)
	}
	client, file := os.NewFile(uintptr(fds[0]), "client"), os.NewFile(uintptr(fds[1]), "launcher")
	raw, err := net.FileConn(file)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = errors.Join(client.Close(), file.Close(), raw.Close()) })
	launcher := Conn{raw.(*net.UnixConn)}
	f.Fuzz(func(t *testing.T, packet []byte) {
		if len(packet) == 0 || len(packet) > 8*maxRequest {
			return
		}
		send := func(packet []byte) (Request, error) {
			if _, err := client.Write(packet); err != nil {
				t.Fatal(err)
			}
			return launcher.Next()
		}
		request, err := send(packet)
		if err == nil && len(packet) > maxRequest || err != nil && !errors.Is(err, ErrMalformed) {
			t.Errorf("%d bytes: got %+v and %v", len(packet), request, err)
		}
		if again, _ := json.Marshal(request); len(again) <= maxRequest {
			if got, err := send(again); got != request || err != nil {
				t.Errorf("the next packet: got %+v and %v, want %+v", got, err, request)
			}
		}
	})
}
