package launcher

import (
	"bytes"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestTheJailerKeepsSeccompAndDropsRoot(t *testing.T) {
	m := &machine{launcher: &launcher{dir: "/vm", cgroups: cgroups{version: 2, parent: "vms"}}, id: "A", uid: 100_000}
	got := strings.Join(m.jailerCommand(t.Context(), bounds{memory: 1 << 30, fileSize: 1}).Args, " ")
	// Firecracker's own filter is in force unless one of its two seccomp options is given.
	for _, unwanted := range []string{"seccomp", "--enable-pci", "--netns", "cpuset"} {
		if strings.Contains(got, unwanted) {
			t.Errorf("got %s, want no %s", got, unwanted)
		}
	}
	for _, want := range []string{"/vm/bin/jailer ", "--uid 100000 --gid 100000", "--cgroup-version 2", "memory.max=", "pids.max=", "fsize=1 "} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
}

func TestOnlyTheMachinesOwnSocketIsDialled(t *testing.T) {
	t.Chdir(t.TempDir())
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: "own"})
	must(t, err)
	defer func() { _ = listener.Close() }()
	must(t, os.Symlink("own", "link"))
	must(t, os.WriteFile("file", nil, 0o600))

	conn, err := dialOwned(t.Context(), "own", os.Geteuid())
	must(t, err)
	must(t, conn.Close())
	for name, uid := range map[string]int{"link": os.Geteuid(), "file": os.Geteuid(), "own": os.Geteuid() + 1} {
		if _, err := dialOwned(t.Context(), name, uid); err == nil || !strings.Contains(err.Error(), "not the microVM's own") {
			t.Errorf("got %v for %s as user %d, want a refusal", err, name, uid)
		}
	}
}

func TestTheHandshakeLeavesTheAgentsBytes(t *testing.T) {
	for answer, want := range map[string]bool{"OK 1073741824\nagent": true, "NO\nagent": false, "OK ": false, "OK " + strings.Repeat("9", 99) + "\n": false} {
		rest := strings.NewReader(answer)
		got := connectPort(struct {
			io.Reader
			io.Writer
		}{rest, io.Discard})
		if got != want || got && rest.Len() != len("agent") {
			t.Errorf("got %v with %d bytes left of %q, want %v", got, rest.Len(), answer, want)
		}
	}
}

func TestTheConsoleKeepsItsEndAsPlainText(t *testing.T) {
	var c console
	for _, text := range [][]byte{bytes.Repeat([]byte("a"), 1<<20), []byte("\r\n\x1b[2Jpanic\a\n")} {
		if n, err := c.Write(text); n != len(text) || err != nil {
			t.Fatalf("got %d, %v, want %d", n, err, len(text))
		}
	}
	if got := c.String(); len(got) > maxConsole || !strings.HasSuffix(got, "aa\n[2Jpanic") {
		t.Errorf("got %d bytes that end in %q, want at most %d without control characters", len(got), got[len(got)-20:], maxConsole)
	}
}

func TestAProcessDiesWhenItsLifelineCloses(t *testing.T) {
	lifeline, held, err := os.Pipe()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), "sleep", "60")
	cmd.Stdin = lifeline
	must(t, cmd.Start())
	must(t, killOnHangUp(lifeline, cmd.Process.Pid))
	must(t, lifeline.Close())
	must(t, held.Close())
	_ = cmd.Wait()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); !ok || status.Signal() != syscall.SIGKILL {
		t.Errorf("got %v, want it killed", cmd.ProcessState)
	}
}

func TestAProcessThatEndedByItselfIsNotTakenForKilled(t *testing.T) {
	for script, want := range map[string]bool{"exec sleep 600": true, "exit 1": false, "kill -SEGV $$": false} {
		p := &process{cmd: exec.Command("sh", "-c", script), done: make(chan struct{})}
		must(t, p.cmd.Start())
		if want {
			must(t, p.cmd.Process.Kill())
		}
		if _ = p.cmd.Wait(); p.wasKilled() != want {
			t.Errorf("%s: got %v, want %v", script, !want, want)
		}
	}
}
