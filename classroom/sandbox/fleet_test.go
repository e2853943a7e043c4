package sandbox_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
)

func TestAKeyHasItsQuotaAndSeesItsOwnAlone(t *testing.T) {
	t.Parallel()
	f := start(t, sandbox.Config{StaffQuota: 2, Quota: -1})
	one, other := sandbox.Owner{Key: 1}, sandbox.Owner{Key: 2}
	var makers sync.WaitGroup
	var refused atomic.Int32
	for range 5 {
		makers.Go(func() {
			if _, err := f.Create(t.Context(), one, sandbox.Options{}); classroom.CodeOf(err) == sandbox.OverQuota {
				refused.Add(1)
			}
		})
	}
	makers.Wait()
	own := f.List(one)
	if len(own) != 2 || refused.Load() != 3 || len(f.List(other)) != 0 {
		t.Fatalf("got %d sandboxes and %d refusals, want 2 and 3", len(own), refused.Load())
	}
	_, err := f.Get(other, own[0].ID)
	wantCode(t, "another key's sandbox", err, sandbox.Unknown)
	_, err = f.Create(t.Context(), sandbox.Local, sandbox.Options{})
	wantCode(t, "a quota of none", err, classroom.Forbidden)
	must(t, own[0].Kill(t.Context()))
	_, err = f.Create(t.Context(), one, sandbox.Options{})
	must(t, err)
}

func TestTokensAndSandboxesExpire(t *testing.T) {
	t.Parallel()
	clock := new(classroom.Clock)
	f := start(t, sandbox.Config{Clock: clock})
	b := create(t, f, sandbox.Options{})
	if got := b.Info().Timeout; got != time.Hour {
		t.Errorf("got %v, want an hour by default", got)
	}
	old, _, _ := b.NewToken(t.Context())
	must(t, b.SetTimeout(t.Context(), 30*time.Hour))
	e := b.begin(shell("echo on; sleep 600"), "on")
	clock.Advance(25 * time.Hour)
	fresh, _, _ := b.NewToken(t.Context())
	for token, want := range map[string]classroom.Code{old: sandbox.TokenExpired, fresh: "", "": classroom.Unauthenticated} {
		_, err := f.ByToken(token)
		wantCode(t, "the token "+token, err, want)
	}
	clock.Advance(5 * time.Hour)
	if got := b.wait(e); got.Status != sandbox.Killed || got.Stdout != "on\n" || !strings.Contains(got.Message, "timed out at") {
		t.Errorf("got %+v, want it ended with its sandbox", got)
	}
	_, err := f.ByToken(fresh)
	wantCode(t, "a token of a sandbox that timed out", err, sandbox.Ended)
}

func TestAPauseStopsProgramsAndTheirClocks(t *testing.T) {
	b := newBox(t)
	b.run(python("kept = 7"))
	const pause = 1200 * time.Millisecond
	ticking := b.begin(sandbox.Job{Code: `import os, time
last = time.time(); print('on')
while not os.path.exists('stop'):
    time.sleep(0.01); last, gap = time.time(), time.time() - last
    if gap > 1: print('stood still')`, Fresh: true, Timeout: time.Minute}, "on")
	must(t, b.Pause(t.Context()))
	must(t, b.Pause(t.Context()))
	before := ticking.Progress().Duration
	_, err := b.Start(python("1"))
	wantCode(t, "running code", err, sandbox.IsPaused)
	wantCode(t, "writing a file", b.WriteFile(t.Context(), "a", nil), sandbox.IsPaused)
	time.Sleep(pause)
	if after := ticking.Progress().Duration; after != before {
		t.Errorf("got %v after the pause, want the %v from before it", after, before)
	}
	must(t, b.Resume(t.Context()))
	b.prints(python("import time; time.sleep(0.05); open('stop', 'w').close(); print(kept)"), "7\n")
	if got := b.wait(ticking); got.Status != sandbox.Completed || !strings.Contains(got.Stdout, "stood still") {
		t.Errorf("got %+v, want it to have stood still and gone on", got)
	}
}

func TestAClassKeepsItsMemoryAndItsCores(t *testing.T) {
	parts := gradertest.Config(t)
	backend := sandboxtest.Backend(t, parts.Toolchains.Paths()...)
	budget := 240*vmm.MB + 20*backend.Isolation().Footprint
	parts.Pool = pool.New(backend, pool.Config{Budget: budget})
	t.Cleanup(parts.Pool.Close)
	class := grader.New(parts)
	f := start(t, sandbox.Config{Pool: parts.Pool, Grader: class, Share: 40})
	student := func(code string) string {
		t.Helper()
		got, err := class.Run(t.Context(), "student", grader.Program{Language: "python", Files: []exercises.File{{Name: "main.py", Content: code}}}, "")
		must(t, err)
		return got.Stdout + got.Stderr
	}

	var lent []*sandbox.Sandbox
	for {
		s, err := f.Create(t.Context(), sandbox.Local, sandbox.Options{})
		if err != nil {
			wantCode(t, "a sandbox past the share", err, sandbox.OverQuota)
			break
		}
		lent = append(lent, s)
	}
	if used := parts.Pool.Stats().Memory; used > budget/2 || student("print(1)") != "1\n" {
		t.Errorf("got %d of %d bytes used, want room for a student's run", used, budget)
	}
	for _, s := range lent[2:] {
		must(t, s.Kill(t.Context()))
	}
	small, hog := box{lent[0], t}, box{lent[1], t}
	if got := hog.run(python("import time; x = b'x' * (300 << 20); time.sleep(60)")); !strings.Contains(got.Message, "went over their limit") {
		t.Errorf("got %+v, want the sandbox stopped for its memory", got)
	}

	if strings.Contains(strings.Join(backend.Isolation().Weaknesses, " "), "cgroup") || backend.Isolation().Name != "jail" {
		t.Skip("SKIPPED: shares of a core are tested only in a jail with cgroups")
	}
	// Both tell the time after each 10 ms on the same core, where equal shares would give each as many.
	const spin = `import os, time
os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
for _ in range(%d):
    until = time.process_time() + 0.01
    while time.process_time() < until: pass
    print(time.time_ns())`
	rival := small.begin(sandbox.Job{Code: fmt.Sprintf(spin, 10_000), Fresh: true}, "\n")
	turns := strings.Fields(student(fmt.Sprintf(spin, 20)))
	rival.Kill()
	taken := slices.DeleteFunc(strings.Fields(small.wait(rival).Stdout), func(at string) bool { return at < turns[0] || at > turns[len(turns)-1] })
	if len(turns) != 20 || len(taken) > 4 {
		t.Errorf("got %d turns for the lent sandbox during %d of the student's, want hardly any during 20", len(taken), len(turns))
	}
}
