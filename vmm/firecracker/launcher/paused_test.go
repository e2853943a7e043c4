package launcher

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sparkler/vmm/firecracker/internal/control"
)

func TestPausedMachinesAreBoundedAndTheirUsersAlone(t *testing.T) {
	p := &paused{dir: t.TempDir(), limitMB: 2048}
	pause := func(key string) error {
		if err := p.reserve(1024); err != nil {
			return err
		}
		defer p.release(1024)
		from := t.TempDir()
		return errors.Join(os.WriteFile(filepath.Join(from, memoryFile), nil, 0o600), os.WriteFile(filepath.Join(from, stateFile), nil, 0o600), p.put(key, from))
	}
	key := func(uid int, n byte) string { return pausedKey(uid, 1024, control.Handle{n}) }
	take := func(key string) error { return p.take(key, filepath.Join(t.TempDir(), "taken"), 1024) }
	if err := errors.Join(pause(key(7, 1)), pause(key(7, 2))); err != nil {
		t.Fatal(err)
	}
	if pause(key(7, 3)) == nil {
		t.Error("got room for a third, want two")
	}
	if err := errors.Join(p.forget(key(8, 1)), take(key(8, 1))); !errors.Is(err, errNoSnapshot) {
		t.Errorf("got %v for another user, want no snapshot", err)
	}
	if first, second := take(key(7, 1)), take(key(7, 1)); first != nil || !errors.Is(second, errNoSnapshot) {
		t.Errorf("got %v and then %v, want one resume", first, second)
	}
	if pause(key(7, 3)) == nil {
		t.Error("got the room of a snapshot that is still mapped")
	}
	if err := errors.Join(os.Chtimes(filepath.Join(p.dir, key(7, 2)), time.Time{}, time.Now().Add(-pausedLife-time.Hour)), pause(key(7, 3))); err != nil {
		t.Errorf("got %v, want the room of one that is past its life", err)
	}
}
