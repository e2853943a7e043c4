package image

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

// smallImage has every file of an image, with root as the root's content.
func smallImage(t *testing.T, dir, root string) *Image {
	t.Helper()
	img := &Image{Dir: dir, Format: format}
	must(t, os.MkdirAll(filepath.Join(dir, modulesName), 0o700))
	must(t, os.WriteFile(img.Kernel(), []byte("kernel"), 0o600))
	must(t, os.WriteFile(img.Root(), []byte(root), 0o600))
	for _, name := range guestModules {
		must(t, os.WriteFile(filepath.Join(dir, modulesName, name+moduleSuffix), []byte(name), 0o600))
	}
	must(t, img.seal())
	return img
}

func TestVersionFollowsContentAlone(t *testing.T) {
	a, same, other := smallImage(t, t.TempDir(), "a"), smallImage(t, t.TempDir(), "a"), smallImage(t, t.TempDir(), "b")
	if a.Version != same.Version || a.Version == other.Version {
		t.Errorf("got versions %s, %s and %s, want the first two alone equal", a.Version, same.Version, other.Version)
	}
	if info, err := os.Stat(a.Root()); err != nil || info.Mode() != 0o644 {
		t.Errorf("got root %v, %v, want one that everybody can read", info, err)
	}
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	if _, err := Open(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for an empty folder, want fs.ErrNotExist", err)
	}
	img := smallImage(t, t.TempDir(), "a")
	must(t, os.Remove(img.Root()))
	_, err := Open(img.Dir)
	wantError(t, err, "incomplete")
	for manifest, want := range map[string]string{"{": "damaged", `{"format": 99, "version": "x"}`: "format 99"} {
		must(t, os.WriteFile(filepath.Join(img.Dir, manifestName), []byte(manifest), 0o644))
		_, err = Open(img.Dir)
		wantError(t, err, want)
	}
}

func TestPublishReplacesAnImage(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "image")
	for _, root := range []string{"first", "second"} {
		built := smallImage(t, t.TempDir(), root)
		must(t, publish(built.Dir, dir))
		if got, err := Open(dir); err != nil || got.Version != built.Version {
			t.Errorf("got %+v, %v, want version %s", got, err, built.Version)
		}
	}
}

func TestMissingToolsAreNamedWithTheirInstallCommand(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := Build(t.Context(), t.TempDir(), Options{})
	wantError(t, err, "sudo apt-get install mmdebstrap debian-archive-keyring squashfs-tools")
}

func TestAFolderOfOtherFilesIsNotReplaced(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "thesis.tex"), nil, 0o644))
	wantError(t, checkReplaceable(dir), "thesis.tex")
}

func TestAFailedBuildKeepsTheOldImage(t *testing.T) {
	for _, tool := range []string{"mmdebstrap", "sqfstar"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip("SKIPPED: needs mmdebstrap and squashfs-tools")
		}
	}
	mirror := httptest.NewServer(http.NotFoundHandler())
	defer mirror.Close()
	parent := t.TempDir()
	old := smallImage(t, filepath.Join(parent, "image"), "old")

	_, err := Build(t.Context(), old.Dir, Options{Mirrors: []string{mirror.URL}})
	wantError(t, err, "mmdebstrap failed")
	if got, err := Open(old.Dir); err != nil || got.Version != old.Version {
		t.Errorf("got %+v, %v, want version %s", got, err, old.Version)
	}
	if left, _ := os.ReadDir(parent); len(left) != 1 {
		t.Errorf("got %v beside the image, want nothing", left)
	}
}
