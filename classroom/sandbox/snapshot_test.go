package sandbox_test

import (
	"context"
	"crypto/rand"
	"io"
	"net"
	"strings"
	"sync"
	"testing"

	"sparkler/classroom/db"
	"sparkler/classroom/sandbox"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

// snapshotting stands in for snapshots where there are no microVMs. A pause hangs
// up on a frozen jail, and a resume connects to the same agent anew.
type snapshotting struct {
	vmm.Backend
	paused sync.Map
}

func (b *snapshotting) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	jail, err := b.Backend.Start(ctx, spec)
	if err != nil {
		return nil, err
	}
	return b.connect(ctx, jail)
}

func (b *snapshotting) connect(ctx context.Context, jail *vmm.Sandbox) (*vmm.Sandbox, error) {
	// The relay never hears of the hanging up, which would end the jail.
	host, near := net.Pipe()
	far, relayed := net.Pipe()
	jail.Relay(relayed)
	go func() { _, _ = io.Copy(far, near) }()
	go func() {
		_, _ = io.Copy(near, far)
		_, _ = io.Copy(io.Discard, far)
		_ = near.Close()
	}()
	var handle string
	return vmm.Connect(ctx, vmm.Machine{
		Conn: host,
		Pause: func(ctx context.Context, hangUp func()) (string, error) {
			hangUp()
			handle = rand.Text()
			b.paused.Store(handle, jail)
			return handle, jail.Freeze(ctx)
		},
		Destroy: func() error {
			if handle != "" {
				return nil
			}
			return jail.Close()
		},
	})
}

func (b *snapshotting) Resume(ctx context.Context, handle string) (*vmm.Sandbox, error) {
	kept, _ := b.paused.LoadAndDelete(handle)
	jail, ok := kept.(*vmm.Sandbox)
	if !ok {
		return nil, vmm.ErrNoSnapshot
	}
	if err := jail.Thaw(ctx); err != nil {
		return nil, err
	}
	return b.connect(ctx, jail)
}

func (b *snapshotting) Forget(_ context.Context, handle string) error {
	if jail, ok := b.paused.LoadAndDelete(handle); ok {
		return jail.(*vmm.Sandbox).Close()
	}
	return nil
}

func TestASnapshotOutlastsARestartWithItsProcesses(t *testing.T) {
	t.Parallel()
	parts := gradertest.Config(t)
	if backend := sandboxtest.Backend(t, parts.Toolchains.Paths()...); backend.Isolation().Name == "jail" {
		parts.Pool = pool.New(&snapshotting{Backend: backend}, pool.Config{})
		t.Cleanup(parts.Pool.Close)
	}
	database, err := db.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { _ = database.Close() })
	config := sandbox.Config{Pool: parts.Pool, Grader: grader.New(parts), DB: database}
	f := start(t, config)
	b := create(t, f, sandbox.Options{Env: map[string]string{"GIVEN": "1"}})
	token, _, err := b.NewToken(t.Context())
	must(t, err)
	restart := func() {
		t.Helper()
		f.Close()
		f = start(t, config)
		b.Sandbox, err = f.ByToken(token)
	}
	b.prints(shell("mkfifo one two three"), "")
	b.run(python("kept = 7"))
	early := b.begin(shell("echo before; cat one"), "before")
	late := b.begin(shell("echo before; cat two; exit 3"), "before")
	b.prints(shell("sleep 600 & echo left"), "left\n")

	must(t, b.Pause(t.Context()))
	must(t, b.Resume(t.Context()))
	b.prints(shell("echo after > one"), "")
	if got := b.wait(early); got.Status != sandbox.Completed || got.Stdout != "before\nafter\n" {
		t.Errorf("got %+v, want all of its output", got)
	}

	cell := b.begin(python("print('before'); kept += int(open('three').read())"), "before")
	must(t, b.Pause(t.Context()))
	restart()
	must(t, err)
	if info := b.Info(); info.Status != sandbox.Paused || !info.Lasts || len(b.Executions()) != 3 {
		t.Errorf("got %+v with %d executions, want it paused with the 3 that have processes", info, len(b.Executions()))
	}
	must(t, b.Resume(t.Context()))
	b.prints(shell("echo after > two; echo $GIVEN > three"), "")
	for id, want := range map[string]sandbox.Result{late.ID: {ExitCode: 3, Stdout: "after\n"}, cell.ID: {}} {
		e, err := b.Execution(id)
		must(t, err)
		if got := b.wait(e); got.ExitCode != want.ExitCode || got.Stdout != want.Stdout || !got.Truncated {
			t.Errorf("got %+v, want %+v and word of the lost start", got, want)
		}
	}
	b.prints(python("print(kept)"), "8\n")

	must(t, b.Pause(t.Context()))
	must(t, b.Kill(t.Context()))
	if restart(); err == nil || !strings.Contains(err.Error(), "No sandbox") {
		t.Errorf("got %v, want a killed sandbox to stay away", err)
	}
}
