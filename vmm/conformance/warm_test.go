package conformance

import (
	"strings"
	"testing"

	"sparkler/vmm"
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
