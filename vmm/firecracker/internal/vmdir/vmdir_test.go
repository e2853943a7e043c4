package vmdir

import (
	"os"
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

func rootsDir(t *testing.T) Dir {
	t.Helper()
	if os.Geteuid() != 0 {
		t.Skip("SKIPPED: only root can make the files that root relies on")
	}
	dir, err := Resolve(t.TempDir())
	must(t, err)
	return dir
}

func TestRootReliesOnNothingThatOthersCanChange(t *testing.T) {
	for want, spoil := range map[string]func(file string) error{
		"does not belong to root":  func(file string) error { return os.Chown(file, 1000, 0) },
		"can be written by others": func(file string) error { return os.Chmod(file, 0o664) },
		"image can be written":     func(file string) error { return os.Chmod(filepath.Dir(file), os.ModeSticky|0o777) },
		"is a link":                func(file string) error { return os.Symlink(file, file+"2") },
	} {
		dir := rootsDir(t)
		file := filepath.Join(dir.Image(), "root")
		must(t, os.Mkdir(dir.Image(), 0o755))
		must(t, WriteFile(file, nil, 0o644))
		must(t, RootOnly(dir.Image()))
		must(t, spoil(file))
		if err := RootOnly(dir.Image()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestAFolderThatAnotherCouldReplaceIsRefused(t *testing.T) {
	home := string(rootsDir(t))
	must(t, os.Mkdir(home+"/vm", 0o755))
	must(t, os.Chown(home, 1000, 1000))
	if _, err := Resolve(home + "/vm"); err == nil || !strings.Contains(err.Error(), home+" does not belong") {
		t.Errorf("got %v, want an error that names %s", err, home)
	}
}

func TestOnlyListedUsersAndRootAreAllowed(t *testing.T) {
	dir := rootsDir(t)
	for _, uid := range []int{1000, 1002, 1000} {
		must(t, dir.Allow(uid))
	}
	for uid, want := range map[int]bool{0: true, 100: false, 1000: true, 1001: false, 1002: true} {
		if got, err := dir.Allows(uid); got != want || err != nil {
			t.Errorf("got %v, %v for user %d, want %v", got, err, uid, want)
		}
	}
	must(t, os.Chmod(dir.Users(), 0o666))
	if got, err := dir.Allows(1000); got || err == nil {
		t.Errorf("got %v, %v from a list that anyone can write, want a refusal", got, err)
	}
}
