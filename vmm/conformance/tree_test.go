package conformance

import (
	"errors"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"sparkler/vmm"
	"sparkler/vmm/sandboxtest"
)

func (b box) put(path, text string, disk int64) error {
	return b.Put(b.t.Context(), path, vmm.Upload{Content: strings.NewReader(text), Size: int64(len(text))}, disk)
}

func TestTheWorkspaceKeepsItsFilesWhole(t *testing.T) {
	b := open(t, sandboxtest.Backend(t))
	ctx := t.Context()
	if err := errors.Join(b.put("/workspace/a/old", "kept", vmm.MB), b.Move(ctx, "/workspace/a/old", "/workspace/a/Zoë"), b.Mkdir(ctx, "/workspace/a/b/c")); err != nil {
		t.Fatal(err)
	}
	b.prints(isolated(sh("ls -A /workspace; touch /workspace/left")), "")
	b.prints(sh("ls /workspace; ln -s /etc /workspace/out; mkfifo /workspace/fifo"), "a\n")
	for _, c := range []struct {
		path, text string
		want       syscall.Errno
	}{
		{"/workspace/a/Zoë", strings.Repeat("x", 2*vmm.MB), syscall.ENOSPC},
		{"/workspace/a/new", strings.Repeat("x", 2*vmm.MB), syscall.ENOSPC},
		{"/workspace/a", "x", syscall.EISDIR},
		{"/workspace/fifo", "x", syscall.ENXIO},
		{"/workspace/out/passwd", "x", 0},
		{"/etc/passwd", "x", 0},
	} {
		if got, ok := errors.AsType[vmm.PathError](b.put(c.path, c.text, vmm.MB)); !ok || c.want != 0 && got.Errno != c.want {
			t.Errorf("put %s: got %v, want a refusal with errno %d", c.path, got, c.want)
		}
	}
	var got []byte
	if err := b.Get(ctx, "/workspace/a/Zoë", func(content io.Reader, _ int64) (err error) {
		got, err = io.ReadAll(content)
		return err
	}); err != nil || string(got) != "kept" {
		t.Errorf("got %.20q and %v, want the old content", got, err)
	}
	if entries, err := b.List(ctx, "/workspace/a"); err != nil || len(entries) != 2 {
		t.Errorf("got %v and %v, want the file and the folder", entries, err)
	}
	if _, err := b.Stat(ctx, "/workspace/a/old"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v, want the old name gone", err)
	}
}

func TestAWatchFollowsNewAndRenamedFolders(t *testing.T) {
	b := open(t, sandboxtest.Backend(t))
	next, err := b.Watch(t.Context(), vmm.Workspace)
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		script string
		want   vmm.Change
	}{
		{"mkdir -p a/b; : > a/b/f", vmm.Change{Kind: "created", Path: "/workspace/a/b/f"}},
		{"mv a c", vmm.Change{Kind: "renamed", Path: "/workspace/c", From: "/workspace/a"}},
		{"echo x >> c/b/f", vmm.Change{Kind: "modified", Path: "/workspace/c/b/f"}},
		{"rm c/b/f", vmm.Change{Kind: "deleted", Path: "/workspace/c/b/f"}},
	} {
		b.prints(sh("cd /workspace; "+step.script), "")
		// A renaming whose halves are read apart is a deletion and a creation.
		split := vmm.Change{Kind: "created", Path: step.want.Path}
		for got := (vmm.Change{}); got != step.want && (step.want.From == "" || got != split); {
			if got, err = next(); err != nil {
				t.Fatalf("%s: got %v, want %v", step.script, err, step.want)
			}
		}
	}
}
