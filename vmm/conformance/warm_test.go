package conformance

import (
	"strings"
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/sandboxtest"
)

// waiter is a standby that runs its message as a script, unless that is "no".
func waiter(before string) vmm.Standby {
	return vmm.Standby{Await: true, Args: []string{"sh", "-c", before + `
		printf . >&4; IFS= read -r script <&3; [ "$script" != no ] || exit; printf . >&4; exec 3<&- 4>&-; eval "$script"`}}
}

// warmly returns a command that prints "cold" unless the standby runs script in its place.
func (b box) warmly(standby vmm.Standby, script string) vmm.Command {
	b.t.Helper()
	c := sh("echo cold")
	c.Warm, c.Message, c.Isolated = standby.Warmth(), []byte(script), standby.Isolated
	if err := b.Warm(b.t.Context(), c.Warm); err != nil {
		b.t.Fatal(err)
	}
	return c
}

func TestAStandbyStandsInOnceWithTheCommandsFilesAndInput(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		for _, isolated := range []bool{false, true} {
			standby := waiter("read -r early </build/own")
			standby.Isolated, standby.Files = isolated, []vmm.File{{Path: "/build/own", Data: []byte("early\n")}}
			if err := b.AwaitWarm(t.Context(), standby.Warmth()); err != nil {
				t.Fatal(err)
			}
			b.write(vmm.File{Path: "/work/late", Data: []byte("late\n")}, vmm.File{Path: "/build/shared"})
			c := b.warmly(standby, "echo $early; cat late -; ls /build; rm late; exit 3")
			if got := b.run(c, "input\n"); got.stdout != "early\nlate\ninput\nshared\n" || got.Code != 3 || !got.Warm {
				t.Errorf("got %+v", got)
			}
			b.prints(sh("ls"), map[bool]string{true: "late\n"}[isolated])
			b.prints(c, "cold\n")
		}
	})
}

func TestACommandStartsColdWhenItsStandbyIsInDoubt(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		slow := waiter("read never")
		slow.Await = false
		for name, c := range map[string]vmm.Command{
			"declines":       b.warmly(waiter(": 1"), "no"),
			"dies":           b.warmly(waiter("exit"), "true"),
			"prints":         b.warmly(waiter("echo early >&2"), "true"),
			"is not ready":   b.warmly(slow, "true"),
			"is missing":     b.warmly(vmm.Standby{Args: []string{"no-such-program"}, Await: true}, "true"),
			"is not apart":   isolated(b.warmly(waiter(": 2"), "true")),
			"has less stack": limited(b.warmly(waiter(": 3"), "true"), vmm.Limits{Stack: 64 * vmm.MB}),
			"is told much":   b.warmly(waiter(": 4"), strings.Repeat(" ", 100_000)),
		} {
			if got := b.run(c, ""); got.stdout != "cold\n" || got.stderr != "" || got.Warm {
				t.Errorf("a standby that %s: got %+v", name, got)
			}
		}
		c := b.warmly(waiter(": 5"), "true")
		if err := b.Cool(t.Context(), ""); err != nil {
			t.Fatal(err)
		}
		b.prints(c, "cold\n")
	})
}

func TestAStandbyTakesTheCommandsLimitsAndTerminal(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		b.hits(limited(b.warmly(waiter(""), "tail /dev/zero"), vmm.Limits{Memory: 32 * vmm.MB}), vmm.MemoryLimit)
		b.prints(limited(b.warmly(waiter(""), "head -c 2000000 /dev/zero >big 2>&- || echo full; rm big"), vmm.Limits{Disk: vmm.MB}), "full\n")
		standby := waiter("")
		standby.Terminal = true
		c := b.warmly(standby, "stty size")
		c.Terminal, c.Returns = &vmm.Window{Rows: 7, Cols: 9}, true
		b.prints(c, "7 9\r\n")
	})
}

// forked has a child of a warm parent run the code of a Python command. Started cold, it fails.
func forked(t *testing.T, c vmm.Command) vmm.Command {
	c.Warm = vmm.Standby{Args: pythonFile(t, "parent.py").Args, Forks: true, Terminal: c.Terminal != nil}.Warmth()
	c.Args, c.Message = []string{"false"}, []byte(c.Args[len(c.Args)-1])
	return c
}

func TestAWarmProcessIsAsConfinedAsAColdOne(t *testing.T) {
	const circumstances = `import os, resource
print(os.getpid(), os.getppid(), os.getsid(0), os.getresuid(), os.getcwd(), os.listdir("/proc/self/fd"), [p for p in os.listdir("/proc") if p.isdigit()])
print([line for line in open("/proc/self/status") if line.startswith(("Cap", "NoNewPrivs", "Seccomp:", "SigBlk"))])
print(open("/proc/self/cgroup").read(), [resource.getrlimit(limit) for limit in range(16)])
print(sorted((line.split()[1], line.split()[3][:2]) for line in open("/proc/self/mounts")))`
	each(t, func(t *testing.T, b box) {
		standby := waiter("")
		standby.Isolated = true
		for _, c := range []vmm.Command{python(circumstances), pythonFile(t, "privileges.py"), pythonFile(t, "marks.py")} {
			cold := b.run(isolated(c), "")
			if cold.Code != 0 || cold.Warm {
				t.Fatalf("the cold start: got %+v", cold)
			}
			for range 2 {
				b.prints(isolated(forked(t, c)), cold.stdout)
			}
			b.write(vmm.File{Path: "/build/code", Data: []byte(c.Args[len(c.Args)-1])})
			b.prints(b.warmly(standby, `exec python3 -ISu -c "$(cat /build/code)"`), cold.stdout)
		}
	})
}

func TestAParentSeesNoFilesAndIsOutOfItsChildrensReach(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		b.write(vmm.File{Path: "/work/a"}, vmm.File{Path: "/tmp/b"}, vmm.File{Path: "/build/c"}, vmm.File{Path: "/data/d"})
		b.prints(forked(t, python(`print(seen, mounted, os.listdir()); seen.append("mark")`)), "[] False ['a']\n")
		b.run(forked(t, python(`os.system("kill -KILL -1"); os.kill(0, 9)`)), "")
		b.prints(forked(t, python(`print(seen, ctypes.CDLL(None).setns(0, 0), syscall(435, 0, 0, 0, 0, 0))`)), "[] -1 -1\n")

		c := python(`print(os.isatty(0), os.tcgetpgrp(0), input())`)
		c.Terminal, c.Input = &vmm.Window{Rows: 1, Cols: 1}, vmm.Typed
		if got := b.run(forked(t, c), "typed\n"); got.stdout != "typed\nTrue 2 typed\n" || !got.Warm {
			t.Errorf("on a terminal: got %+v", got)
		}
	})
}

func TestAForkedProcessHasLimitsAndUsageOfItsOwn(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		b.hits(limited(forked(t, python(`x = b"x" * (200 << 20); input()`)), vmm.Limits{Memory: 32 * vmm.MB}), vmm.MemoryLimit)
		spin := b.hits(limited(forked(t, python("while True: pass")), vmm.Limits{CPU: 100 * time.Millisecond}), vmm.CPULimit)
		large := b.run(forked(t, python(`x = b"x" * (40 << 20)`)), "")
		small := b.run(forked(t, python("pass")), "")
		if !small.Warm || small.CPU >= spin.CPU || large.Memory < 40*vmm.MB || small.Memory > 20*vmm.MB {
			t.Errorf("got %+v after %+v and %+v", small.Exit, spin.Exit, large.Exit)
		}
	})
}

func TestACommandStartsColdWhenItsParentHasDied(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		// It says hello, and ends when it is asked for a child.
		c := sh("echo cold")
		c.Warm = vmm.Standby{Forks: true, Args: python(`import os; os.write(3, b"\1" * 40); os.read(3, 1)`).Args}.Warmth()
		for range 2 {
			b.prints(c, "cold\n")
		}
		spin := isolated(limited(sh("while :; do :; done"), vmm.Limits{CPU: 20 * time.Millisecond}))
		spin.Warm = c.Warm
		b.hits(spin, vmm.CPULimit)
	})
}

func TestATestIsNotBlamedForTheStartThatALateParentLeftToIt(t *testing.T) {
	t.Parallel()
	b := open(t, sandboxtest.Backend(t))
	// It says hello, and never answers again.
	late := vmm.Standby{Forks: true, Args: python(`import os, signal; os.write(3, b"\1" * 40); signal.pause()`).Args}.Warmth()
	spin, echo := isolated(limited(sh("while :; do :; done"), vmm.Limits{CPU: 20 * time.Millisecond})), isolated(sh("echo cold"))
	spin.Warm, echo.Warm = late, late
	if got := b.run(spin, ""); got.Limit != vmm.CPULimit || !got.Starved {
		t.Errorf("past its limit: got %+v, want it starved", got.Exit)
	}
	if got := b.run(echo, ""); got.stdout != "cold\n" || got.Starved {
		t.Errorf("within its limits: got %+v", got)
	}
}
