package launcher

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

func keepOne(t *testing.T, s *snapshots, key string) {
	t.Helper()
	staging := filepath.Join(t.TempDir(), "staging")
	must(t, stage(staging, 100_000))
	must(t, s.keep(key, staging))
}

func has(s *snapshots, key string) bool { return s.use(key, func(string) error { return nil }) == nil }

func TestTheLeastRecentlyUsedSnapshotMakesRoom(t *testing.T) {
	needRoot(t)
	s, err := openSnapshots(vmdir.Dir(t.TempDir()), "host")
	must(t, err)
	for n := range maxSnapshots {
		keepOne(t, s, fmt.Sprint(n))
		must(t, os.Chtimes(filepath.Join(s.dir, fmt.Sprint(n)), time.Time{}, time.Unix(int64(n+1), 0)))
	}
	has(s, "0")
	keepOne(t, s, "new")
	for key, want := range map[string]bool{"0": true, "1": false, "2": true, "new": true} {
		if got := has(s, key); got != want {
			t.Errorf("got kept %v for snapshot %s, want %v", got, key, want)
		}
	}
	must(t, vmdir.RootOnly(s.dir))
}

func TestSnapshotsLastAsLongAsTheirIdentity(t *testing.T) {
	needRoot(t)
	dir := vmdir.Dir(t.TempDir())
	s, err := openSnapshots(dir, "host")
	must(t, err)
	keepOne(t, s, "template")
	for n, hostKey := range []string{"host", "upgraded", "host"} {
		s, err := openSnapshots(dir, hostKey)
		must(t, err)
		if got, want := has(s, "template"), n == 0; got != want {
			t.Errorf("got kept %v at start %d, want %v", got, n, want)
		}
	}
}

func TestEverythingThatASnapshotDependsOnChangesItsKey(t *testing.T) {
	keys := []string{
		snapshotKey(1, control.Template{}), snapshotKey(2, control.Template{}),
		snapshotKey(1, control.Template{MemoryMB: 1}), snapshotKey(1, control.Template{Warmth: [16]byte{1}}),
	}
	for _, id := range []identity{
		{}, {Firecracker: "x"}, {Program: [32]byte{1}}, {Kernel: "x"}, {CPU: "x"}, {Image: "x"}, {Initramfs: [32]byte{1}}, {BootArgs: "x"},
	} {
		keys = append(keys, digest(id))
	}
	seen := map[string]int{}
	for n, key := range keys {
		if other, found := seen[key]; found {
			t.Errorf("got key %s for both case %d and case %d", key, other, n)
		}
		seen[key] = n
	}
	cpuinfo := "processor\t: 0\nmodel\t\t: 85\ncpu MHz\t\t: 2499.9\nflags\t\t: vmx\n\nprocessor\t: 1\nmodel\t\t: 85\n"
	if got, want := cpuModel(cpuinfo), "model\t\t: 85\nflags\t\t: vmx"; got != want {
		t.Errorf("got CPU model %q, want %q", got, want)
	}
}

func TestAFailedBootIsRecalledUntilSomethingChanges(t *testing.T) {
	h := &host{dir: vmdir.Dir(t.TempDir()), key: "host"}
	must(t, h.recordNoBoot(errors.New("no answer; its console:\nlines")))
	if got := h.noBoot(); got != "no answer" {
		t.Errorf("got %q, want the reason", got)
	}
	if got := (&host{dir: h.dir, key: "new image"}).noBoot(); got != "" {
		t.Errorf("got %q for another image, want nothing", got)
	}
	must(t, h.recordBoot())
	if got := h.noBoot(); got != "" {
		t.Errorf("got %q after a guest booted, want nothing", got)
	}
}
