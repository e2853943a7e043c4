package firecracker

import (
	"bufio"
	"errors"
	"io"
	"path/filepath"
	"syscall"
	"testing"

	"sparkler/vmm"
)

func TestRealPausedSandboxSurvivesARestart(t *testing.T) {
	r := newRig(t)
	b := r.backend()
	sandbox := r.sandbox(b)
	r.output(sandbox, "sh", "-c", "echo kept >/work/note")
	output, sink := io.Pipe()
	lines := bufio.NewScanner(output)
	command := vmm.Command{
		Args:  []string{"sh", "-c", `while read n; do total=$((total + n)); echo $total; done`},
		Input: vmm.Typed, Lasting: true, Stdout: sink,
	}
	add := func(p *vmm.Process, n, want string) {
		t.Helper()
		_, err := io.WriteString(p, n+"\n")
		r.must(err)
		if !lines.Scan() || lines.Text() != want {
			t.Fatalf("got a total of %q, want %s", lines.Text(), want)
		}
	}
	stored := func() int {
		found, _ := filepath.Glob(filepath.Join(r.dir.Paused(), "*", "*"))
		return len(found)
	}
	pause := func(p *vmm.Process) string {
		t.Helper()
		handle, err := sandbox.Pause(t.Context())
		r.must(errors.Join(err, sandbox.Close()))
		if _, err := p.Wait(); !errors.Is(err, vmm.ErrPaused) || r.remains() != nil || stored() != 1 {
			t.Fatalf("got %v, remains %q and %d snapshots, want ErrPaused, nothing running and one", err, r.remains(), stored())
		}
		return handle
	}
	p, err := sandbox.Start(t.Context(), command)
	r.must(err)
	add(p, "40", "40")
	handle := pause(p)

	r.must(errors.Join(r.launcher.Process.Signal(syscall.SIGTERM), r.launcher.Wait()))
	r.startLauncher()
	b = r.backend()
	if _, err := b.Resume(t.Context(), "2048"+handle[4:]); !errors.Is(err, vmm.ErrNoSnapshot) {
		t.Fatalf("got %v for the handle with another size, want ErrNoSnapshot", err)
	}
	sandbox, err = b.Resume(t.Context(), handle)
	r.must(err)
	p, err = sandbox.Attach(t.Context(), p.ID(), command)
	r.must(err)
	add(p, "2", "42")
	if got := r.output(sandbox, "cat", "/work/note"); got != "kept" {
		t.Errorf("got %q, want the file from before the pause", got)
	}
	if _, err := b.Resume(t.Context(), handle); !errors.Is(err, vmm.ErrNoSnapshot) {
		t.Errorf("got %v from a second resume, want ErrNoSnapshot", err)
	}

	r.must(b.Forget(t.Context(), pause(p)))
	if stored() != 0 {
		t.Errorf("got %d snapshots, want none once it is forgotten", stored())
	}
}
