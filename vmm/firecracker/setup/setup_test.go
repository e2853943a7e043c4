package setup

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sparkler/vmm/firecracker/internal/vmdir"
)

func TestTheServiceRunsRootsOwnCopy(t *testing.T) {
	text, err := unit("/var/lib/sparkler-vm")
	if want := "\nExecStart=/var/lib/sparkler-vm/bin/sparkler launcher --vm-dir /var/lib/sparkler-vm\n"; !strings.Contains(string(text), want) {
		t.Errorf("got %s, %v, want the line %q", text, err, want)
	}
	for _, dir := range []vmdir.Dir{"/a b", "/a\nUser=x", "/%h", "/$HOME"} {
		if _, err := unit(dir); err == nil {
			t.Errorf("got a unit for %q, want an error", dir)
		}
	}
}

func TestOnlyAChangeOutdatesTheLauncher(t *testing.T) {
	s, _ := newSetup(t, nil)
	installed := time.Now().Add(-2 * time.Hour)
	for _, path := range []string{
		s.dir.Program(vmdir.Sparkler), s.dir.Program(vmdir.Agent), s.dir.Program(vmdir.Firecracker), s.dir.Program(vmdir.Jailer), s.dir.Image(), s.dir.Socket(),
	} {
		must(t, update(path, []byte("old"), 0o755))
		must(t, os.Chtimes(path, installed, installed))
	}
	for _, content := range []string{"old", "new"} {
		must(t, update(s.dir.Program(vmdir.Agent), []byte(content), 0o755))
		if got, want := s.outdated(), content == "new"; got != want {
			t.Errorf("got outdated %v after installing the %s agent, want %v", got, content, want)
		}
	}
}

func TestAFolderInOtherUseIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "sparkler.db"), nil, 0o644))
	want := "holds sparkler.db"
	if os.Geteuid() != 0 {
		want = "does not belong to root"
	}
	if _, err := makeDir(dir); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
