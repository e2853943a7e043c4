package conformance

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"sparkler/vmm"
)

func TestStreamsAndExitCodeArriveApart(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		got := b.run(sh(`read word; printf "out $word"; echo err >&2; exit 7`), "Zoë\n")
		if got.stdout != "out Zoë" || got.stderr != "err\n" || got.Code != 7 || got.Limit != "" {
			t.Errorf(`got %+v, want "out Zoë", "err\n" and code 7`, got)
		}
	})
}

func TestBinaryDataLargerThanAnyBufferPassesUnchanged(t *testing.T) {
	data := make([]byte, 3*vmm.MB)
	_, _ = rand.NewChaCha8([32]byte{1}).Read(data)
	each(t, func(t *testing.T, b box) {
		got := b.run(limited(sh("cat"), vmm.Limits{Output: int64(len(data))}), string(data))
		if got.stdout != string(data) || got.Limit != "" {
			t.Errorf("got %d bytes and exit %+v, want the same %d bytes", len(got.stdout), got.Exit, len(data))
		}
		if got := b.run(sh("exit 0"), string(data)); got.Code != 0 {
			t.Errorf("with its input unread, got exit %+v, want success", got.Exit)
		}
	})
}

func TestOutputArrivesWhileTheProgramRuns(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		p := b.start(sh(`printf "Name? "; read name; echo "Hi $name"; cat; echo bye`))
		p.expect("Name? ")
		p.say("Ada\n")
		p.expect("Hi Ada\n")
		if err := p.CloseInput(); err != nil {
			t.Fatal(err)
		}
		p.expect("bye\n")
	})
}

func TestAnUnreadOutputHoldsUpNoOtherProcess(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		flood := b.start(limited(sh("yes"), vmm.Limits{Output: 1 << 40}))
		flood.expect("y\n")
		b.prints(sh("echo free"), "free\n")
	})
}

func TestTerminalEchoesResizesAndInterrupts(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		c := sh(`test -t 0 -a -t 1 && stty size >&2; read word; stty size; cat; echo done; exec cat`)
		c.Terminal, c.Input = &vmm.Window{Rows: 24, Cols: 80}, vmm.Typed
		p := b.start(c)
		p.expect("24 80\n")
		if err := p.Resize(t.Context(), vmm.Window{Rows: 50, Cols: 132}); err != nil {
			t.Fatal(err)
		}
		p.say("typed\n")
		p.expect("typed\n50 132\n")
		if err := p.CloseInput(); err != nil {
			t.Fatal(err)
		}
		p.expect("done\n")
		p.say("again\n")
		p.expect("again\nagain\n")
		p.say("\x03")
		if exit := p.end(); exit.Signal != int(syscall.SIGINT) || exit.Code != 130 {
			t.Errorf("after Ctrl-C got %+v, want death by SIGINT", exit)
		}
	})
}

func TestSignalsActAsOnAnyMachine(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		if got := b.run(sh("kill -ABRT $$"), ""); got.Signal != int(syscall.SIGABRT) || got.Code != 134 {
			t.Errorf("got %+v, want death by SIGABRT", got.Exit)
		}
		b.prints(vmm.Command{Args: []string{"grep", "-cE", `^Sig(Ign|Blk):\s0+$`, "/proc/self/status"}}, "2\n")
		p := b.start(python("import signal\ntry: print('up'); signal.pause()\nexcept KeyboardInterrupt: print('caught')"))
		p.expect("up\n")
		if err := p.Signal(t.Context(), syscall.SIGINT); err != nil {
			t.Fatal(err)
		}
		p.expect("caught\n")
		p.end()
		if err := p.Signal(t.Context(), syscall.SIGINT); err != nil {
			t.Errorf("signalling an ended process: got %v, want no error", err)
		}
	})
}

type bracketed struct{ *strings.Builder }

func (w bracketed) Write(line []byte) (int, error) {
	w.WriteString("<" + string(line) + ">")
	return len(line), nil
}

func TestPacedInputComesALineAtEachWait(t *testing.T) {
	waits := map[string]string{
		"read":   "pass",
		"reopen": "fd = os.open('/dev/stdin', os.O_RDONLY)",
		"select": "select.select([0], [], [])",
		"poll":   "p = select.poll(); p.register(0, select.POLLIN); p.poll()",
		"epoll":  "p = select.epoll(); p.register(0, select.EPOLLIN); p.poll()",
	}
	each(t, func(t *testing.T, b box) {
		for name, wait := range waits {
			// The nap shows that a pause is not taken for a wait.
			c := python("import os, select, time\nfd = 0\nfor i in range(3):\n" +
				" time.sleep(0.02); print(i, end='? '); " + wait + "; print(os.read(fd, 99))")
			var transcript strings.Builder
			c.Input, c.Stdout, c.Echo = vmm.Paced, &transcript, bracketed{&transcript}
			exit, err := b.Run(t.Context(), c, []byte("a\nb"))
			const want = "0? <a\n>b'a\\n'\n1? <b>b'b'\n2? <>b''\n"
			if err != nil || exit.Code != 0 || transcript.String() != want {
				t.Errorf("%s: got %q, %+v, %v; want %q", name, transcript.String(), exit, err, want)
			}
		}
	})
}

func TestCancelKillsTheProcessAndItsChildren(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		ctx, cancel := context.WithCancel(t.Context())
		p, err := b.Start(ctx, sh("flock /tmp/lock sh -c 'touch /tmp/held; sleep 9999' & wait"))
		if err != nil {
			t.Fatal(err)
		}
		b.prints(sh("until test -e /tmp/held; do sleep 0.01; done"), "")
		cancel()
		if _, err := p.Wait(); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
		b.prints(sh("flock /tmp/lock echo free"), "free\n")
	})
}

func TestAClosedSandboxIsAnErrorAndNoExit(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		p := b.start(sh("sleep 9999"))
		if err := b.Close(); err != nil {
			t.Fatal(err)
		}
		if _, err := p.Wait(); !errors.Is(err, vmm.ErrGone) {
			t.Errorf("Wait: got %v, want ErrGone", err)
		}
		if _, err := b.Run(t.Context(), sh("true"), nil); !errors.Is(err, vmm.ErrGone) {
			t.Errorf("Run: got %v, want ErrGone", err)
		}
	})
}

func TestABadCommandIsRefusedAndTheSandboxLives(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		for _, name := range []string{"no-such-program", "/work/no-such-program"} {
			if _, err := b.Run(t.Context(), vmm.Command{Args: []string{name}}, nil); !errors.Is(err, fs.ErrNotExist) {
				t.Errorf("%s: got %v, want fs.ErrNotExist", name, err)
			}
		}
		if _, err := b.Run(t.Context(), sh("a\x00b"), nil); err == nil || !strings.Contains(err.Error(), "zero byte") {
			t.Errorf("got %v, want an error about the zero byte", err)
		}
		b.prints(sh("echo alive"), "alive\n")
	})
}

func TestACommandCanFollowTheLast(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		c := sh("echo ran")
		c.Last = true
		b.prints(c, "ran\n")
		b.prints(c, "ran\n")
	})
}

func TestEnvironmentIsTheCommandsAndNotTheHosts(t *testing.T) {
	each(t, func(_ *testing.T, b box) {
		b.prints(vmm.Command{Args: []string{"env"}, Env: []string{"TERM=xterm", "A=b c"}},
			"PATH=/usr/local/bin:/usr/bin:/bin\nHOME=/tmp\nUSER=student\nLANG=C.UTF-8\nTERM=xterm\nA=b c\n")
		b.prints(sh("pwd; id -un; uname -n; umask"), "/work\nstudent\nsandbox\n0022\n")
	})
}

func TestSandboxesHaveTheirOwnRandomNumbersAndTheRightTime(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		random := sh("head -c 16 /dev/urandom | od -An -tx1")
		if one, other := b.run(random, "").stdout, open(t, b.backend).run(random, "").stdout; one == other {
			t.Errorf("both sandboxes drew %q", one)
		}
		before := time.Now()
		text := b.run(sh("date -u +%FT%T.%NZ"), "").stdout
		slack := vmm.Scale(time.Second)
		got, err := time.Parse(time.RFC3339Nano, strings.TrimSpace(text))
		if err != nil || got.Before(before.Add(-slack)) || got.After(time.Now().Add(slack)) {
			t.Errorf("got the time %q, want about %v", text, before.UTC())
		}
	})
}
