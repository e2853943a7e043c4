package web_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"sparkler/classroom/status"
	"sparkler/web/webtest"
)

// smallDisk returns a tmpfs of its own. A test that calls it runs again in a
// mount namespace, and there alone gets a folder; outside it gets "".
func smallDisk(t *testing.T) string {
	t.Helper()
	const inside = "SPARKLER_TEST_DISK"
	if dir := os.Getenv(inside); dir != "" {
		if err := errors.Join(unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""), unix.Mount("tmpfs", dir, "tmpfs", 0, "size=16m")); err != nil {
			t.Fatal(err)
		}
		return dir
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	again.Env = append(os.Environ(), inside+"="+t.TempDir())
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNS}
	if uid, gid := os.Getuid(), os.Getgid(); uid != 0 {
		again.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags: unix.CLONE_NEWNS | unix.CLONE_NEWUSER, AmbientCaps: []uintptr{unix.CAP_SYS_ADMIN},
			UidMappings: []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}},
		}
	}
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return ""
}

func TestAFullDiskRefusesNewWorkHarmsNothingAndMendsByItself(t *testing.T) {
	dir := smallDisk(t)
	if dir == "" {
		return
	}
	const refusal, right = "disk is full", "print(input())"
	s := webtest.Start(t, webtest.Echo(t))
	book := keepLog(s)
	s.RestartIn(filepath.Join(dir, "data"))
	defer status.WatchDisk(s.DB, s.Log)()
	owner, pupil, operator := s.Admin("Owner"), s.Student("Sam"), s.Operator()
	wantTexts(t, saveFile(pupil, "before.py", "kept = 1"), http.StatusOK)
	earlier := await(pupil, submit(pupil, "echo", right).ID, 50)
	free := occupyCores(t, s)
	caught := submit(pupil, "echo", right)

	ballast := filepath.Join(dir, "ballast")
	fill := func() {
		t.Helper()
		if err := os.WriteFile(ballast, make([]byte, 16<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
			t.Fatalf("got %v, want the disk filled", err)
		}
	}
	fill()
	free()
	eventually(t, "the result finds no room", func() bool { return book.has("msg", "a result waits for room on the disk") })
	refused := webtest.Message{"key": rand.Text(), "code": right}
	wantTexts(t, pupil.Post("/api/exercises/echo/submissions", refused), http.StatusServiceUnavailable, refusal, `"code":"unavailable"`)
	wantTexts(t, saveFile(pupil, "during.py", "lost = 1"), http.StatusServiceUnavailable, refusal)
	wantTexts(t, s.Stranger().Post("/join", url.Values{"code": {s.Course.Code}, "name": {"Kim"}, "password": {webtest.Password}}), http.StatusServiceUnavailable, refusal)
	if got := owner.Post("/admin/backups", url.Values{}); !strings.Contains(got.Body+owner.Get("/admin/backups").Body, "disk is full") {
		t.Errorf("a backup: got %d %s, want the cause", got.Status, got.Body)
	}

	read := func() {
		t.Helper()
		wantTexts(t, pupil.Get("/api/exercises/echo/draft"), http.StatusOK, "kept = 1")
		for _, path := range []string{"/", "/exercises/echo", "/progress", fmt.Sprint("/submissions/", earlier.ID), "/playground", "/account"} {
			wantTexts(t, pupil.Get(path), http.StatusOK)
		}
		for _, path := range []string{"/class", "/gradebook", "/people", "/library", "/assignments"} {
			wantTexts(t, owner.Get(path), http.StatusOK)
		}
	}
	read()
	wantTexts(t, pupil.Post("/api/run", webtest.Message{"language": "python", "code": "print(6 * 7)"}), http.StatusOK, "42")
	wantTexts(t, pupil.Post("/api/exercises/sum-of-two/check", webtest.Message{"code": "pass"}), http.StatusOK, "wrong_answer")
	wantTexts(t, owner.Get("/admin"), http.StatusOK, "The disk is full.")
	wantTexts(t, operator.Get("/metrics"), http.StatusOK, "sparkler_disk_full 1\n", "sparkler_queue_depth 1\n")
	wantTexts(t, operator.Get("/healthz"), http.StatusOK, "disk_full")
	eventually(t, "the log says so", func() bool { return strings.Contains(book.String(), "the disk is full, so new work is refused") })

	if err := os.Remove(ballast); err != nil {
		t.Fatal(err)
	}
	if got := await(pupil, caught.ID, 50); got.Status != "graded" || got.Result.Score != 100 {
		t.Errorf("got %+v, want the result that had found no room", got)
	}
	wantTexts(t, operator.Get("/metrics"), http.StatusOK, "sparkler_disk_full 0\n", `sparkler_gradings_total{outcome="graded"} 2`, `sparkler_gradings_total{outcome="failed"} 0`)
	wantTexts(t, operator.Get("/healthz"), http.StatusOK, `"ok"`)
	wantTexts(t, pupil.Post("/api/exercises/echo/submissions", refused), http.StatusOK, `"attempt":3`)
	wantTexts(t, saveFile(pupil, "after.py", "kept = 2"), http.StatusOK, `"accepted":true`)

	// A stop on a full disk cannot copy the write-ahead log back, and must not lose it.
	fill()
	s.Restart()
	read()
	if got := pupil.Get("/api/exercises/echo/draft").Body; !strings.Contains(got, "kept = 2") || strings.Contains(got, "lost") {
		t.Errorf("got %s, want the edits that were acknowledged and no other", got)
	}
	var verdict string
	if err := s.DB.QueryRowContext(t.Context(), "PRAGMA integrity_check").Scan(&verdict); err != nil || verdict != "ok" {
		t.Errorf("got %q, %v; want a whole database", verdict, err)
	}
}
