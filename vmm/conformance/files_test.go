package conformance

import (
	"bytes"
	"errors"
	"io/fs"
	"testing"

	"sparkler/vmm"
)

func TestFilesPassBetweenHostAndPrograms(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		large := bytes.Repeat([]byte("0123456789\x00"), 200_000)
		b.write(
			vmm.File{Path: "/work/a/b/Zoë $x.txt", Data: []byte("one\n")},
			vmm.File{Path: "/work/empty"},
			vmm.File{Path: "/data/large", Data: large},
			vmm.File{Path: "/build/tool", Data: []byte("#!/bin/sh\necho tool\n"), Executable: true},
		)
		b.prints(sh(`cat a/b/* empty; /build/tool; echo two >> a/b/'Zoë $x.txt'; cp /data/large copy`), "one\ntool\n")
		for path, want := range map[string][]byte{"/work/a/b/Zoë $x.txt": []byte("one\ntwo\n"), "/work/copy": large, "/work/empty": {}} {
			if got, err := b.ReadFile(t.Context(), path, int64(len(want))); err != nil || !bytes.Equal(got, want) {
				t.Errorf("%s: got %d bytes and %v, want %d bytes", path, len(got), err, len(want))
			}
		}
		b.prints(sh("chmod 0 a/b a"), "")
		if err := b.Remove(t.Context(), "/work/a", "/work/missing", "/data"); err != nil {
			t.Fatal(err)
		}
		b.prints(sh("ls -A /work /data"), "/data:\n\n/work:\ncopy\nempty\n")
	})
}

func TestFileRequestsStayInsideTheSandboxFolders(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		b.prints(sh("ln -s /proc/1/status out; ln -s ../etc up; ln -s /data/kept link; mkfifo fifo; mkdir dir; echo 12345 > five"), "")
		for _, path := range []string{"/etc/passwd", "/work/../etc/passwd", "work/five", "/work/out", "/work/up/passwd", "/work/fifo", "/work/dir", "/work/five"} {
			if got, err := b.ReadFile(t.Context(), path, 4); err == nil {
				t.Errorf("read %s: got %q, want an error", path, got)
			}
		}
		if _, err := b.ReadFile(t.Context(), "/work/missing", 4); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v, want fs.ErrNotExist", err)
		}
		for _, path := range []string{"/etc/x", "/work/up/x", "/work"} {
			if err := b.WriteFiles(t.Context(), []vmm.File{{Path: path, Data: make([]byte, vmm.MB)}}); err == nil {
				t.Errorf("write %s: got no error", path)
			}
		}
		for _, name := range []string{"link", "fifo", "dir"} {
			b.write(vmm.File{Path: "/work/" + name, Data: []byte(name)})
		}
		b.prints(sh("cat link fifo dir; ls /data"), "linkfifodir")
	})
}

func TestOnlyTheScratchFoldersAreWritable(t *testing.T) {
	const probe = `for d in / /usr /usr/bin /etc /dev /proc /data /build /work /tmp /dev/shm; do touch $d/new 2>/dev/null && echo $d; done; true`
	each(t, func(_ *testing.T, b box) {
		b.prints(isolated(sh(probe)), "/work\n/tmp\n/dev/shm\n")
		b.prints(sh(probe), "/build\n/work\n/tmp\n/dev/shm\n")
	})
}
