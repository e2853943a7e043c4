package conformance

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"testing"

	"sparkler/vmm"
)

func TestNoNetworkButTheSandboxsOwnLoopback(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	abstract, err := net.Listen("unix", fmt.Sprintf("@sparkler-test-%d", os.Getpid()))
	if err != nil {
		t.Fatal(err)
	}
	defer abstract.Close()
	each(t, func(t *testing.T, b box) {
		c := pythonFile(t, "network.py")
		c.Args = append(c.Args, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), abstract.Addr().String()[1:])
		b.prints(c, "devices ['lo']\nhost port ECONNREFUSED\nhost socket ECONNREFUSED\nown port ok\n"+
			"vsock EAFNOSUPPORT\nnetlink EAFNOSUPPORT\npacket EAFNOSUPPORT\n")
	})
}

func TestNoViewOfTheHost(t *testing.T) {
	secret := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(secret, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	each(t, func(_ *testing.T, b box) {
		c := sh(`for f in "$@" /etc/shadow /root/* /home/*/* /sys/* /dev/kvm /dev/vda /dev/vsock /dev/kmsg /proc/sys /proc/cmdline; do
			test -r "$f" && echo "$f"; done; true`)
		c.Args = append(c.Args, "sh", secret, self)
		b.prints(c, "")
		b.prints(sh("echo /proc/[0-9]*"), "/proc/2\n")
		b.prints(vmm.Command{Args: []string{"ls", "/proc/self/fd"}}, "0\n1\n2\n3\n") // 3 is the folder itself
	})
}

func TestNoViewOfAnotherSandbox(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		b.write(vmm.File{Path: "/data/mark"}, vmm.File{Path: "/build/mark"})
		c := pythonFile(t, "marks.py")
		c.Input = vmm.Typed
		p := b.start(c)
		p.expect("found: /build/mark /data/mark\n")
		open(t, b.backend).prints(pythonFile(t, "marks.py"), "found:\n")
		b.prints(pythonFile(t, "marks.py"), "found: /build/mark /data/mark /dev/shm/mark /tmp/mark /work/mark socket\n")
	})
}

func TestNoViewOfAnEarlierTest(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		b.write(vmm.File{Path: "/work/lib/source", Data: []byte("original")})
		for range 2 {
			b.prints(isolated(pythonFile(t, "marks.py")), "found:\n")
			b.prints(isolated(sh("cat lib/source; echo changed > lib/source; rm -r lib")), "original")
		}
		b.prints(sh("cat lib/source; ls -A /tmp"), "original")
	})
}

// The agent's thread and a cgroup may serve again, two or three tests later.
func TestAnEarlierTestLeavesNothingOnALaterOnesCounters(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		const probe = `test -e /tmp/mark || echo $$; : >/tmp/mark; while read -r k v; do case $k in Cap*) echo $((0x$v));; esac; done </proc/self/status`
		for _, earlier := range []struct {
			script string
			limits vmm.Limits
			want   vmm.Limit
		}{
			{"while :; do :; done", vmm.Limits{CPU: brief}, vmm.CPULimit},
			{"for i in 1 2 3; do (while :; do :; done) & done; wait", vmm.Limits{Processes: 2}, vmm.ProcessLimit},
			{"x=x; while :; do x=$x$x; done", vmm.Limits{Memory: 32 * vmm.MB}, vmm.MemoryLimit},
		} {
			if got := b.run(isolated(limited(sh(earlier.script), earlier.limits)), ""); got.Limit != earlier.want {
				t.Fatalf("%q: got %+v, want the %s limit", earlier.script, got.Exit, earlier.want)
			}
			for range 4 {
				got := b.run(isolated(limited(sh(probe), vmm.Limits{CPU: brief})), "")
				if got.stdout != "2\n0\n0\n0\n0\n0\n" || got.Limit != "" || got.Memory > 24*vmm.MB {
					t.Errorf("after %q: got %q and %+v, want process 2, no capabilities, no limit and little memory", earlier.script, got.stdout, got.Exit)
				}
			}
		}
	})
}

func TestNoWayToHarmTheAgent(t *testing.T) {
	each(t, func(t *testing.T, b box) {
		bystander := sh("read line; echo $line")
		bystander.Input = vmm.Typed
		p := b.start(bystander)
		b.prints(pythonFile(t, "privileges.py"), "every attempt failed\n")
		b.run(sh("for s in TERM STOP SEGV KILL; do kill -$s 1 -1; done; kill -KILL 0"), "")
		p.say("unharmed\n")
		p.expect("unharmed\n")
		b.prints(sh(`grep -E '^(Cap...:|NoNewPrivs|Seccomp:)' /proc/self/status | tr -d '0\t\n'`),
			"CapInh:CapPrm:CapEff:CapBnd:CapAmb:NoNewPrivs:1Seccomp:2")
	})
}
