package conformance

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
)

func TestAProgramsLinksLeadNoRequestOutOfItsFolder(t *testing.T) {
	host := t.TempDir()
	if err := os.WriteFile(filepath.Join(host, "kept"), []byte("secret"), 0o600); err != nil {
		t.Fatal(err)
	}
	each(t, func(t *testing.T, b box) {
		ctx := t.Context()
		b.write(vmm.File{Path: "/data/kept", Data: []byte("secret")})
		// The agent can write /data and a program cannot, so that stands for the host where the host is out of sight.
		for _, target := range []string{host, "../../.." + host, "/data", "../data"} {
			plant := sh(`rm -rf dir file; ln -s "$1" dir; ln -s "$1/kept" file`)
			plant.Args = append(plant.Args, "sh", target)
			plant.Collect = []*vmm.Collected{{Name: "file", Max: 99}, {Name: "dir/kept", Max: 99}}
			if b.prints(plant, ""); plant.Collect[0].Found || plant.Collect[1].Found {
				t.Errorf("a link to %s: got its file collected", target)
			}
			_, read := b.ReadFile(ctx, "/work/file", 99)
			_, listed := b.List(ctx, "/work/dir")
			for what, err := range map[string]error{
				"read": read, "list": listed,
				"get":    b.Get(ctx, "/work/dir/kept", func(io.Reader, int64) error { return nil }),
				"put":    b.put("/work/file", "changed", vmm.MB),
				"write":  b.WriteFiles(ctx, []vmm.File{{Path: "/work/dir/new"}}),
				"mkdir":  b.Mkdir(ctx, "/work/dir/new"),
				"move":   b.Move(ctx, "/work/dir/kept", "/work/taken"),
				"remove": b.Remove(ctx, "/work/dir/kept"),
			} {
				if err == nil {
					t.Errorf("%s through a link to %s: got no error", what, target)
				}
			}
			if err := b.Remove(ctx, "/work"); err != nil {
				t.Fatal(err)
			}
		}
		b.prints(sh("ls /data; cat /data/kept"), "kept\nsecret")
	})
	entries, listErr := os.ReadDir(host)
	info, statErr := os.Stat(filepath.Join(host, "kept"))
	if err := errors.Join(listErr, statErr); err != nil || len(entries) != 1 || info.Mode() != 0o600 || info.Size() != int64(len("secret")) {
		t.Errorf("got %v and %v on the host after the sandboxes were closed, want the one file as it was", entries, err)
	}
}

func TestNoDescriptorOfTheServersReachesAProgram(t *testing.T) {
	// As one that the server inherited, it is not closed on exec.
	fd, err := unix.Open(filepath.Join(t.TempDir(), "verdict"), unix.O_RDWR|unix.O_CREAT, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	high, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD, 2000)
	if err != nil {
		high = -1 // the host allows fewer
	}
	defer func() { _, _ = unix.Close(fd), unix.Close(high) }()
	each(t, func(t *testing.T, b box) {
		c := python(`import os; print(*os.listdir("/proc/self/fd"))`)
		for _, c := range []vmm.Command{c, isolated(c), forked(t, c)} {
			b.prints(c, "0 1 2 3\n") // 3 is the folder itself
		}
	})
}

func TestALimitOfZeroOrLessIsTheDefault(t *testing.T) {
	want := vmm.WithDefaults(vmm.Limits{})
	none := vmm.Limits{CPU: -1, Wall: -1, Memory: -1, Disk: -1, Output: -1, Processes: -1}
	if got := vmm.WithDefaults(none); got != want || min(int64(want.CPU), int64(want.Wall), want.Memory, want.Disk, want.Output, int64(want.Processes)) <= 0 {
		t.Errorf("got %+v for negative limits and %+v for none, want the same positive ones", got, want)
	}
	each(t, func(t *testing.T, b box) {
		for _, limits := range []vmm.Limits{{}, none} {
			if got := b.hits(limited(sh("yes"), limits), vmm.OutputLimit); len(got.stdout) != vmm.MB {
				t.Errorf("got %d bytes under %+v, want 1 MB", len(got.stdout), limits)
			}
		}
		b.prints(sh("ulimit -n; ulimit -s; stat -f -c %c /work"), "1024\n8192\n20000\n")
	})
}

func TestNamesAndArgumentsReachNoShell(t *testing.T) {
	const text = "$(touch ran); `touch ran` \"'\\ * >ran\n"
	each(t, func(_ *testing.T, b box) {
		b.write(vmm.File{Path: "/work/" + text})
		b.prints(vmm.Command{Args: []string{"printf", "%s", text}}, text)
		b.prints(vmm.Command{Args: []string{"printenv", "A"}, Env: []string{"A=" + text}}, text+"\n")
		b.prints(vmm.Command{Args: []string{"ls", "--quoting-style=literal"}}, text+"\n")
	})
}

func TestNoMountHonoursSetuid(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		mounts := b.run(isolated(sh("cat /proc/self/mounts")), "").stdout
		if !strings.Contains(mounts, " /work ") {
			t.Fatalf("got the mounts %q, want /work among them", mounts)
		}
		for line := range strings.Lines(mounts) {
			fields := strings.Fields(line)
			holdsNoFile := strings.HasPrefix(fields[2], "dev") || strings.HasPrefix(fields[3], "ro,") && strings.Contains(fields[3], "size=4k")
			if !holdsNoFile && !strings.Contains(fields[3], "nosuid") {
				t.Errorf("got the mount %q, want nosuid", line)
			}
		}
	})
}
