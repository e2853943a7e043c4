package firecracker

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"sparkler/vmm"
)

func TestRealCopiesHaveTheirOwnRandomnessAndTheRightTime(t *testing.T) {
	r := newRig(t)
	b := r.backend()
	// A clock that stood still since the snapshot is now behind by more than the check allows.
	time.Sleep(2 * time.Second)
	copies := []*vmm.Sandbox{r.sandbox(b), r.sandbox(b)}
	seen := map[string]bool{}
	for _, sandbox := range copies {
		for _, number := range strings.Fields(r.output(sandbox, "python3", "-c", "import os, random; print(os.urandom(16).hex(), random.random())")) {
			if seen[number] {
				t.Errorf("got %s from both copies", number)
			}
			seen[number] = true
		}
		before := time.Now()
		nanos, err := strconv.ParseInt(r.output(sandbox, "date", "+%s%N"), 10, 64)
		r.must(err)
		// The guest sets its clock as late as the greeting takes to arrive.
		if got, after := time.Unix(0, nanos), time.Now(); got.Before(before.Add(-1500*time.Millisecond)) || got.After(after.Add(time.Second)) {
			t.Errorf("got time %v, want one from %v to %v", got, before, after)
		}
	}
	if got := r.output(copies[0], "ls", "-A", "/tmp", "/work"); got != "/tmp:\n\n/work:" {
		t.Errorf("got %q, want nothing that warming wrote", got)
	}
}

func TestRealMonitorsAreJailedRestoresWithoutPrivilege(t *testing.T) {
	r := newRig(t)
	b := r.backend()
	sandbox := r.sandbox(b)
	r.sandbox(b)
	read := func(path string) string {
		text, err := os.ReadFile(path)
		r.must(err)
		return string(text)
	}
	users := map[string]bool{}
	for _, process := range r.monitors() {
		status := read(process + "/status")
		user := regexp.MustCompile(`\nUid:\t(19\d{8})\t19\d{8}\t19\d{8}\t19\d{8}\nGid:\t19`).FindStringSubmatch(status)
		if user == nil || !strings.Contains(status, "\nCapPrm:\t0000000000000000\n") || !regexp.MustCompile(`\nGroups:\s*\n`).MatchString(status) {
			t.Fatalf("got status\n%s\nwant a user of its own without groups or capabilities", status)
		}
		users[user[1]] = true
		if !strings.Contains(status, "\nSeccomp:\t2\n") {
			t.Errorf("got status\n%s\nwant seccomp in filter mode", status)
		}
		if _, err := os.Stat(process + "/root/etc"); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("got %v for /etc in the jail, want none", err)
		}
		for _, kind := range []string{"mnt", "net", "ipc"} {
			own, _ := os.Readlink("/proc/self/ns/" + kind)
			if its, err := os.Readlink(process + "/ns/" + kind); err != nil || its == own {
				t.Errorf("got namespace %s, %v, want another than the host's", its, err)
			}
		}
		if maps := read(process + "/maps"); !regexp.MustCompile(`rw-p .*/memory\n`).MatchString(maps) {
			t.Errorf("got mappings\n%s\nwant a private one of the snapshot", maps)
		}
		for _, name := range []string{"memory", "state", "root.squashfs"} {
			var stat syscall.Stat_t
			if err := syscall.Stat(filepath.Join(process, "root", name), &stat); err != nil || stat.Uid != 0 || stat.Mode&0o022 != 0 {
				t.Errorf("got %s of user %d with mode %o, %v, want it root's alone to write", name, stat.Uid, stat.Mode, err)
			}
		}
	}
	if len(users) != 2 {
		t.Errorf("got users %v, want two", users)
	}
	if got := sandbox.Memory(); got <= 0 || got > 256*vmm.MB {
		t.Errorf("got %d bytes for an idle copy, want a small part of its 1024 MB", got)
	}
	t.Logf("an idle copy takes %d KB; weaknesses: %q", sandbox.Memory()>>10, b.Isolation().Weaknesses)
}

func TestRealLimitsBeyondTheUsualGetALargerGuest(t *testing.T) {
	r := newRig(t)
	sandbox, err := r.backend().Start(t.Context(), vmm.SpecFor(vmm.Limits{Memory: 1024 * vmm.MB}))
	r.must(err)
	defer func() { r.must(sandbox.Close()) }()
	pages, err := strconv.ParseInt(r.output(sandbox, "getconf", "_AVPHYS_PAGES"), 10, 64)
	if got, want := pages*int64(os.Getpagesize()), room(2048); err != nil || got < want {
		t.Errorf("got %d bytes free, %v, want the %d that Fit promises", got, err, want)
	}
}

func TestRealDamagedSnapshotIsMadeAgain(t *testing.T) {
	r := newRig(t)
	b := r.backend()
	states, err := filepath.Glob(filepath.Join(r.dir.Snapshots(), "*", "*", "state"))
	r.must(err)
	for _, state := range states {
		r.must(os.Truncate(state, 100))
	}
	if got := r.output(r.sandbox(b), "echo", "again"); got != "again" || len(states) == 0 {
		t.Errorf("got %q after damaging %q, want again", got, states)
	}
}

func TestRealMonitorsDeathIsReported(t *testing.T) {
	r := newRig(t)
	sandbox := r.sandbox(r.backend())
	pid, err := strconv.Atoi(filepath.Base(r.monitors()[0]))
	r.must(err)
	r.must(syscall.Kill(pid, syscall.SIGKILL))
	<-sandbox.Done()
	if _, err := sandbox.Run(t.Context(), vmm.Command{Args: []string{"true"}}, nil); !errors.Is(err, vmm.ErrGone) {
		t.Errorf("got %v, want vmm.ErrGone", err)
	}
	r.eventually("the launcher has noticed", func() bool { return syscall.Kill(pid, 0) != nil })
	if err := sandbox.Close(); err == nil || r.remains() != nil {
		t.Errorf("got %v and remains %q, want the crash told and nothing left", err, r.remains())
	}
}

func TestRealLaunchersCrashLeavesNothing(t *testing.T) {
	r := newRig(t)
	b := r.backend()
	sandbox := r.sandbox(b)
	r.must(r.launcher.Process.Kill())
	_ = r.launcher.Wait()
	<-sandbox.Done()
	r.eventually("the microVM has died with its launcher", func() bool { return r.monitors() == nil })
	if _, err := b.Start(t.Context(), vmm.Spec{}); err == nil || !strings.Contains(err.Error(), "no microVM launcher is running") {
		t.Errorf("got %v, want to hear that the launcher is gone", err)
	}
	r.startLauncher()
	if left := r.remains(); left != nil {
		t.Errorf("got %q after the next start, want nothing", left)
	}
	if got := r.output(r.sandbox(b), "echo", "back"); got != "back" {
		t.Errorf("got %q through the new launcher, want back", got)
	}
}
