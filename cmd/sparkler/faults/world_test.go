package faults

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/remote/bus"
)

var binary, _ = filepath.Abs("../../../bin/sparkler")

// build does what "make build" does, which takes no time if that is current.
var build = sync.OnceValues(exec.Command("go", "build", "-o", filepath.Dir(binary)+"/", "sparkler/cmd/...").CombinedOutput)

// inWorld runs a test again in namespaces of its own, and there calls body.
func inWorld(t *testing.T, body func(*world)) {
	if os.Getpid() == 1 && os.Getenv("FAULTS_TEST") == t.Name() {
		w := newWorld(t)
		body(w)
		w.checkNothingIsLeft()
		return
	}
	t.Parallel()
	if output, err := build(); err != nil {
		t.Fatalf("build the server: %v: %s", err, output)
	}
	// go test reuses a cached result until a file that the test itself looked at changes.
	_, _ = os.Stat(binary)
	args := []string{"-test.run=^" + t.Name() + "$"}
	flag.Visit(func(f *flag.Flag) {
		if slices.Contains([]string{"rounds", "seed", "test.v", "test.timeout"}, f.Name) {
			args = append(args, "-"+f.Name+"="+f.Value.String())
		}
	})
	again := exec.Command("/proc/self/exe", args...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), "FAULTS_TEST="+t.Name()), t.Output(), t.Output()
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWPID | unix.CLONE_NEWNS | unix.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	runtime.LockOSThread() // Pdeathsig follows the thread.
	defer runtime.UnlockOSThread()
	if err := again.Run(); err != nil {
		t.Fatalf("in its namespaces: %v", err)
	}
}

// world is a test's namespaces, with the programs that it has started.
type world struct {
	*testing.T
	dir, data string
	mounts    string
	// cgroups are all that those programs were seen to own.
	cgroups  map[string]bool
	programs []*program
	// nats has the flags for an operator's cluster, or is nil for the embedded one.
	nats []string
	bus  *bus.Bus
}

func newWorld(t *testing.T) *world {
	w := &world{T: t, dir: t.TempDir(), cgroups: map[string]bool{}}
	w.data = filepath.Join(w.dir, "data")
	w.must(unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""), unix.Mount("proc", "/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""))
	loopback, err := netlink.LinkByName("lo")
	w.must(err)
	w.must(netlink.LinkSetUp(loopback))
	w.mounts = read("/proc/self/mountinfo")
	t.Cleanup(func() {
		for _, p := range w.programs {
			if t.Failed() {
				log := read(p.log)
				t.Logf("the end of %s:\n%s", filepath.Base(p.log), log[max(0, len(log)-4000):])
			}
			if p.cmd != nil {
				p.kill()
			}
		}
	})
	return w
}

func (w *world) must(errs ...error) {
	w.Helper()
	if err := errors.Join(errs...); err != nil {
		w.Fatal(err)
	}
}

func (w *world) await(what string, done func() bool) {
	w.Helper()
	for deadline := time.Now().Add(vmm.Scale(90 * time.Second)); !done(); time.Sleep(20 * time.Millisecond) {
		if w.Failed() || time.Now().After(deadline) {
			w.Fatalf("gave up waiting until %s", what)
		}
	}
}

func read(path string) string {
	text, _ := os.ReadFile(path) // a process may have ended
	return string(text)
}

// program is a server or a worker, which keeps its arguments and its log from one start to the next.
type program struct {
	w    *world
	args []string
	log  string
	// apart gives it a network namespace of its own.
	apart   bool
	cmd     *exec.Cmd // nil while it is not running
	started time.Time
}

func (w *world) program(name string, args ...string) *program {
	p := &program{w: w, args: args, log: filepath.Join(w.dir, name+".log")}
	w.programs = append(w.programs, p)
	return p
}

func command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(setting string) bool {
		return strings.HasPrefix(setting, "SPARKLER_") && !strings.HasPrefix(setting, "SPARKLER_TIME_SCALE=")
	})
	cmd.Env = append(cmd.Env, "SPARKLER_ISOLATION=jail", "SPARKLER_POOL_SIZE=1", "SPARKLER_LOG_LEVEL=warn")
	return cmd
}

func (p *program) start() *program {
	log, err := os.OpenFile(p.log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	p.w.must(err)
	defer log.Close()
	cmd := command(context.Background(), p.args...)
	if cmd.Stdout, cmd.Stderr = log, log; p.apart {
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET}
	}
	p.w.must(cmd.Start())
	p.cmd, p.started = cmd, time.Now()
	return p
}

var cgroupPattern = regexp.MustCompile(`^/sys/fs/cgroup/.*sparkler-jail-\w+$`)

// noteCgroups finds the program's groups among its open folders.
func (p *program) noteCgroups() {
	links, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.cmd.Process.Pid))
	for _, link := range links {
		if target, _ := os.Readlink(link); cgroupPattern.MatchString(target) {
			p.w.cgroups[target] = true
		}
	}
}

func (p *program) kill() {
	p.noteCgroups()
	_ = p.cmd.Process.Kill()
	if err := p.cmd.Wait(); err == nil || err.Error() != "signal: killed" {
		p.w.Errorf("%v had ended by itself: %v", p.args, err)
	}
	p.cmd = nil
}

// stop ends programs as systemd would.
func (w *world) stop(programs ...*program) {
	for _, p := range programs {
		p.noteCgroups()
		w.must(p.cmd.Process.Signal(syscall.SIGTERM))
	}
	for _, p := range programs {
		p.wait()
	}
}

func (p *program) wait() {
	process := p.cmd.Process
	defer time.AfterFunc(vmm.Scale(time.Minute), func() { _ = process.Signal(syscall.SIGQUIT) }).Stop()
	if err := p.cmd.Wait(); err != nil {
		p.w.Errorf("%v: got %v, want exit status 0", p.args, err)
	}
	p.cmd = nil
}

// process is a living one in the test's PID namespace.
type process struct {
	pid, parent int
	name        string
}

func processes() map[int]process {
	all := map[int]process{}
	paths, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range paths {
		stat := []byte(read(path))
		open, shut := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
		if shut < 0 {
			continue
		}
		if fields := strings.Fields(string(stat[shut+1:])); fields[0] != "Z" {
			p := process{name: string(stat[open+1 : shut])}
			p.pid, _ = strconv.Atoi(string(stat[:open-1]))
			p.parent, _ = strconv.Atoi(fields[1])
			all[p.pid] = p
		}
	}
	return all
}

// sandboxesWith lists the agents of the program's sandboxes in which a process has that name.
func (p *program) sandboxesWith(name string) (agents []int) {
	all := processes()
	for _, found := range all {
		for at, ok := found, found.name == name; ok; at, ok = all[at.parent] {
			if at.parent == p.cmd.Process.Pid {
				agents = append(agents, at.pid)
			}
		}
	}
	slices.Sort(agents)
	return agents
}

func (w *world) checkNothingIsLeft() {
	var left map[int]process
	for deadline := time.Now().Add(vmm.Scale(10 * time.Second)); ; time.Sleep(20 * time.Millisecond) {
		if left = processes(); len(left) == 1 || time.Now().After(deadline) {
			break
		}
	}
	if len(left) != 1 {
		w.Errorf("got the processes %v, want the test alone", left)
	}
	// One of the host's may have gone meanwhile, with the folder that it was on.
	for mount := range strings.Lines(read("/proc/self/mountinfo")) {
		if id, _, _ := strings.Cut(mount, " "); !strings.Contains("\n"+w.mounts, "\n"+id+" ") {
			w.Errorf("this mount is left: %s", mount)
		}
	}
	for group := range w.cgroups {
		if _, err := os.Stat(group); !errors.Is(err, fs.ErrNotExist) {
			w.Errorf("the cgroup %s is left", group)
		}
	}
	if len(w.cgroups) == 0 {
		w.Log("NOT CHECKED: this user is given no cgroups, so none could be left")
	}
}
