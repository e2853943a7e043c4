package conformance

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/sandboxtest"
)

const brief = 300 * time.Millisecond

func TestCPULimitKeepsTheOutputAndCountsChildren(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		for _, script := range []string{
			"echo before; while :; do :; done",
			"echo before; trap '' TERM XCPU; (setsid sh -c 'while :; do :; done' &); sleep 9999",
		} {
			got := b.hits(limited(sh(script), vmm.Limits{CPU: brief, Wall: time.Minute}), vmm.CPULimit)
			if got.stdout != "before\n" || got.CPU < vmm.Scale(brief) {
				t.Errorf(`got %q after %v of CPU, want "before\n" and at least the limit`, got.stdout, got.CPU)
			}
		}
	})
}

func TestWallLimitEndsAProgramThatOnlyWaits(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		for _, script := range []string{"sleep 9999", "kill -STOP $$", "exec >&- 2>&-; sleep 9999"} {
			b.hits(limited(sh(script), vmm.Limits{Wall: brief}), vmm.WallLimit)
		}
		if exit := b.start(limited(sh("read never"), vmm.Limits{Wall: brief})).end(); exit.Limit != vmm.WallLimit {
			t.Errorf("waiting for piped input: got %+v, want the wall limit", exit)
		}
	})
}

func TestWaitingForAPersonIsFreeButSleepingIsNot(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		for _, terminal := range []*vmm.Window{nil, {Rows: 24, Cols: 80}} {
			c := limited(sh("echo up; read line; touch /tmp/read; exec sleep 9999"), vmm.Limits{Wall: brief})
			c.Input, c.Terminal = vmm.Typed, terminal
			p := b.start(c)
			p.expect("up\n")
			b.hits(limited(sh("sleep 9999"), vmm.Limits{Wall: 2 * brief}), vmm.WallLimit) // outlasts the other's limit
			p.say("late\n")
			if exit := p.end(); exit.Limit != vmm.WallLimit {
				t.Errorf("got %+v, want the wall limit", exit)
			}
			b.prints(sh("rm /tmp/read"), "")
		}
	})
}

func TestRenewGivesTheLimitsAgain(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		const share = 400 * time.Millisecond
		c := python("import time\nprint('up')\nwhile True:\n" +
			" end = time.process_time() + float(input())\n while time.process_time() < end: pass\n print('x' * 59)")
		c.Limits, c.Input = vmm.Limits{CPU: 2 * share, Output: 100}, vmm.Typed
		p := b.start(c)
		p.expect("up\n")
		for range 3 {
			if err := p.Renew(t.Context()); err != nil {
				t.Fatal(err)
			}
			p.say(strconv.FormatFloat(vmm.Scale(share).Seconds(), 'f', 3, 64) + "\n")
			p.expect(strings.Repeat("x", 59) + "\n")
		}
		p.say("9999\n")
		if exit := p.end(); exit.Limit != vmm.CPULimit {
			t.Errorf("got %+v, want the CPU limit", exit)
		}
	})
}

func TestMemoryLimitHoldsForAProcessAndItsChildren(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		limits := vmm.Limits{Memory: 64 * vmm.MB}
		b.hits(limited(python("kept = []\nwhile True: kept.append(b'x' * 1000000)"), limits), vmm.MemoryLimit)
		b.hits(limited(python("import os, signal\nos.fork(); os.fork()\nkept = b'x' * 25000000\nsignal.pause()"), limits), vmm.MemoryLimit)

		got := b.run(limited(python("import mmap\nreserved = mmap.mmap(-1, 1 << 27, mmap.MAP_PRIVATE)\nkept = b'x' * 30000000"), limits), "")
		if got.Code != 0 || got.Limit != "" || got.Memory < 30_000_000 || got.Memory > limits.Memory {
			t.Errorf("within the limit: got %+v and stderr %q, want success with a peak of 30 to 64 MB", got.Exit, got.stderr)
		}
		if got := b.run(sh("true"), ""); got.Memory > 20*vmm.MB {
			t.Errorf("the next process reports a peak of %d bytes, want its own small one", got.Memory)
		}
	})
}

func TestOutputLimitIsExactAndEndsAFlood(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		limits := vmm.Limits{Output: 10_000}
		got := b.hits(limited(sh("yes & yes >&2"), limits), vmm.OutputLimit)
		if n := len(got.stdout) + len(got.stderr); n != 10_000 {
			t.Errorf("got %d bytes, want 10000", n)
		}
		b.prints(limited(sh("head -c 10000 /dev/zero"), limits), strings.Repeat("\x00", 10_000))
		b.hits(limited(sh("head -c 10001 /dev/zero"), limits), vmm.OutputLimit)
	})
}

func TestProcessLimitEndsAForkBomb(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		limits := vmm.Limits{Processes: 16}
		b.hits(limited(python("import os, signal\nfor _ in range(12):\n try: os.fork()\n except OSError: pass\nsignal.pause()"),
			vmm.Limits{Processes: 16, Memory: 2048 * vmm.MB}), vmm.ProcessLimit)
		b.prints(limited(sh("for i in 1 2 3 4 5 6 7 8; do sleep 0.1 & done; wait"), limits), "")
		// Orphans are reaped, so they do not add up.
		b.prints(limited(sh("for i in $(seq 30); do (true &); sleep 0.01; done"), limits), "")
	})
}

func TestARefusedForkNeedNotEndTheProcess(t *testing.T) {
	const forks = "import os, time\ntry:\n for _ in range(200): os.fork() or os.execlp('sleep', 'sleep', '60')\n" +
		"except BlockingIOError:\n time.sleep(0.1)\n print('refused')"
	each(t, func(_ *testing.T, b box) {
		b.prints(limited(python(forks), vmm.Limits{Processes: 8, Memory: 2048 * vmm.MB, RefuseForks: true}), "refused\n")
	})
}

func TestDiskLimitCoversEveryWritableFolderTogether(t *testing.T) {
	const fill = `for d in /work /tmp /dev/shm; do head -c 3000000 /dev/zero > $d/fill 2>/dev/null && echo ok || echo full; done`
	each(t, func(_ *testing.T, b box) {
		c := limited(sh(fill), vmm.Limits{Disk: 8 * vmm.MB})
		b.prints(isolated(c), "ok\nok\nfull\n")
		b.prints(isolated(c), "ok\nok\nfull\n")
		b.prints(c, "ok\nok\nfull\n")
	})
}

func TestNoDescendantOutlivesItsProgram(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		b.prints(sh("setsid flock /tmp/lock sh -c 'touch /tmp/held; sleep 9999' & until test -e /tmp/held; do sleep 0.01; done"), "")
		b.prints(sh("flock -n /tmp/lock echo free"), "free\n")
	})
}

func TestASandboxReportsItsMemoryUntilItIsClosed(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		b.start(python("kept = b'x' * 40000000; print('up'); input()")).expect("up\n")
		if got := b.Memory(); got < 40_000_000 {
			t.Errorf("got %d bytes, want at least the program's 40 MB", got)
		}
		go b.Close()
		sandboxtest.Eventually(t, "it reports none", func() bool { return b.Memory() == 0 })
	})
}

func TestMemorySharedAfterAForkCountsOnce(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		c := python("import os, time\nkept = b'x' * 30000000\nfor _ in range(3):\n if not os.fork(): time.sleep(0.3); os._exit(0)\nfor _ in range(3): os.wait()")
		b.prints(limited(c, vmm.Limits{Memory: 80 * vmm.MB}), "")
	})
}

func TestMemoryCannotBeParkedInAnonymousFiles(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		c := python("import os\nfor _ in range(20): os.write(os.memfd_create('m'), bytes(5000000))")
		if got := b.run(limited(c, vmm.Limits{Memory: 32 * vmm.MB}), ""); got.Code == 0 {
			t.Errorf("got %+v, want a failure", got.Exit)
		}
	})
}

func TestWakingOftenDoesNotEvadeTheWallLimit(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		c := python("import threading, time\nfor _ in range(40): threading.Thread(target=time.sleep, args=(9999,)).start()\nwhile True: time.sleep(0.0003)")
		b.hits(limited(c, vmm.Limits{Wall: brief}), vmm.WallLimit)
	})
}
