package launcher

import (
	"context"
	"encoding/json"
	"net"
	"os"
	"strings"
	"testing"

	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// listening returns a launcher for one machine that has no Firecracker, so it can only refuse.
func listening(t *testing.T) *launcher {
	t.Helper()
	l, err := newLauncher(Config{Machines: 1, FirstUID: 100_000})
	must(t, err)
	// The test's own folder can be too long for a socket's address.
	dir, err := os.MkdirTemp("", "vm")
	must(t, err)
	l.dir = vmdir.Dir(dir)
	l.host = &host{dir: l.dir}
	l.snapshots = &snapshots{dir: l.dir.Snapshots()}
	listener, err := listen(l.dir)
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		l.accept(ctx, listener)
	}()
	t.Cleanup(func() {
		stop()
		<-done
		must(t, os.RemoveAll(dir))
	})
	return l
}

func connect(t *testing.T, l *launcher) control.Conn {
	t.Helper()
	conn, err := net.DialUnix(control.Network, nil, &net.UnixAddr{Name: l.dir.Socket()})
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return control.Conn{UnixConn: conn}
}

func wantRefusal(t *testing.T, l *launcher, op control.Op, want string) {
	t.Helper()
	reply, _, err := connect(t, l).Call(t.Context(), control.Request{Op: op, Template: control.Template{MemoryMB: 1024}})
	if err != nil || !strings.Contains(reply.Error, want) {
		t.Errorf("got %+v, %v for %s, want a refusal with %q", reply, err, op, want)
	}
}

func needRoot(t *testing.T) {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("SKIPPED: only root can list the users whom a launcher serves")
	}
}

func TestRequestsOutsideTheProtocolAreRefused(t *testing.T) {
	needRoot(t)
	l := listening(t)
	for packet, want := range map[string]string{
		`{"Op": "boot", "Kernel": "my-kernel"}`:              `unknown field "Kernel"`,
		`{"Op": "boot", "Template": {"Warmth": "../other"}}`: "malformed",
		`{"Op": "boot", "Template": {"MemoryMB": 1000000}}`:  "not 1000000",
		`{"Op": "restore", "Template": {"MemoryMB": -1}}`:    "not -1",
		`{"Op": "restore", "Template": {"MemoryMB": 1024}}`:  "no snapshot",
		`{"Op": "snapshot"}`:                                 "no first request",
		`{"Op": "exec"}`:                                     "no first request",
		`boot`:                                               "malformed",
		`{"Op": "` + strings.Repeat("long", 1000) + `"}`:     "longer than",
	} {
		conn := connect(t, l)
		_, err := conn.Write([]byte(packet))
		must(t, err)
		var reply control.Reply
		decoder := json.NewDecoder(conn)
		if err := decoder.Decode(&reply); err != nil || !strings.Contains(reply.Error, want) {
			t.Errorf("got %+v, %v for %.60s, want a refusal with %q", reply, err, packet, want)
		}
	}
	if left, _ := os.ReadDir(jailBase(l.dir) + "/firecracker"); len(left) > 0 || len(l.uids) != 1 {
		t.Errorf("got jails %v and %d free users, want none and 1", left, len(l.uids))
	}
}

func TestMachinesAndClientsAreBounded(t *testing.T) {
	needRoot(t)
	l := listening(t)
	<-l.uids
	wantRefusal(t, l, control.Restore, "already runs 1 microVMs")

	l = listening(t)
	for range maxBooting {
		l.booting <- struct{}{}
	}
	wantRefusal(t, l, control.Boot, "already booting")

	l = listening(t)
	for range cap(l.clients) {
		connect(t, l)
	}
	wantRefusal(t, l, control.Describe, "already has 65 clients")
}

func TestBoundsThatMakeNoSenseAreRefused(t *testing.T) {
	for _, config := range []Config{{FirstUID: 100_000}, {Machines: 1 << 20, FirstUID: 100_000}, {Machines: 1}, {Machines: 2, FirstUID: 1<<31 - 1}} {
		if _, err := newLauncher(config); err == nil {
			t.Errorf("got a launcher for %+v, want an error", config)
		}
	}
}

func TestAFolderThatWasNotSetUpIsNotSwept(t *testing.T) {
	needRoot(t)
	dir := vmdir.Dir(t.TempDir())
	must(t, os.Mkdir(dir.Run(), 0o755))
	err := Run(t.Context(), Config{Dir: string(dir), Machines: 1, FirstUID: 100_000})
	if _, gone := os.Stat(dir.Run()); gone != nil || err == nil || !strings.Contains(err.Error(), "sudo sparkler setup") {
		t.Errorf("got %v, and %v for its folder, want advice and the folder kept", err, gone)
	}
}
