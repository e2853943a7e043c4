package firecracker

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/vmdir"
)

// serverUser is whom the lab's set-up allows to start microVMs.
const serverUser = 61000

// rig is a host that the lab has set up, with a launcher of the test's own.
type rig struct {
	*testing.T
	dir      vmdir.Dir
	launcher *exec.Cmd
}

func newRig(t *testing.T) *rig {
	t.Helper()
	if os.Getenv("SPARKLER_TEST_ISOLATION") != "firecracker" || os.Geteuid() != 0 {
		t.Skip("SKIPPED: needs root and real microVMs; make test-vm runs it")
	}
	r := &rig{T: t, dir: vmdir.Dir(os.Getenv("SPARKLER_VM_DIR"))}
	r.startLauncher()
	t.Cleanup(func() {
		r.must(r.launcher.Process.Signal(syscall.SIGTERM))
		r.must(r.launcher.Wait())
		if left := r.remains(); left != nil {
			t.Errorf("got %q after the launcher stopped, want nothing", left)
		}
	})
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) eventually(what string, done func() bool) {
	r.Helper()
	for deadline := time.Now().Add(vmm.Scale(time.Minute)); !done(); time.Sleep(vmm.Scale(10 * time.Millisecond)) {
		if time.Now().After(deadline) {
			r.Fatalf("gave up waiting until %s; the host has %q", what, r.remains())
		}
	}
}

// sparkler returns a command of the installed program, run as a user.
func (r *rig) sparkler(user uint32, args ...string) *exec.Cmd {
	cmd := exec.Command(r.dir.Program(vmdir.Sparkler), args...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	return cmd
}

func (r *rig) startLauncher() {
	r.Helper()
	r.launcher = r.sparkler(0, "launcher")
	r.launcher.Stderr = os.Stderr
	r.must(r.launcher.Start())
	r.eventually("the launcher answers", func() bool {
		_, err := describe(r.Context(), r.dir)
		return err == nil
	})
}

func (r *rig) backend() *Backend {
	r.Helper()
	b, err := New(r.Context(), Config{Dir: string(r.dir), Warm: [][]string{{"python3", "-c", "import random; open('/tmp/warm', 'w')"}}})
	r.must(err)
	r.Cleanup(func() { r.must(b.Close()) })
	return b
}

func (r *rig) sandbox(b *Backend) *vmm.Sandbox {
	r.Helper()
	sandbox, err := b.Start(r.Context(), vmm.Spec{})
	r.must(err)
	r.Cleanup(func() { _ = sandbox.Close() })
	return sandbox
}

func (r *rig) output(sandbox *vmm.Sandbox, args ...string) string {
	r.Helper()
	var stdout, stderr bytes.Buffer
	exit, err := sandbox.Run(r.Context(), vmm.Command{Args: args, Stdout: &stdout, Stderr: &stderr}, nil)
	if err != nil || exit.Code != 0 {
		r.Fatalf("got %+v, %v and %q from %q, want success", exit, err, stderr.String(), args)
	}
	return strings.TrimSpace(stdout.String())
}

// cgroups returns those of this folder's microVMs.
func (r *rig) cgroups() []string {
	name := r.dir.Cgroup()
	v2, _ := filepath.Glob("/sys/fs/cgroup/" + name + "/*/cgroup.procs")
	v1, _ := filepath.Glob("/sys/fs/cgroup/*/" + name + "/*/cgroup.procs")
	return append(v2, v1...)
}

// monitors returns the /proc folders of this folder's running Firecrackers.
func (r *rig) monitors() (found []string) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		groups, _ := os.ReadFile(process + "/cgroup")
		command, _ := os.ReadFile(process + "/cmdline")
		if bytes.Contains(groups, []byte(r.dir.Cgroup())) && len(command) > 0 {
			found = append(found, process)
		}
	}
	return found
}

// remains lists the processes, cgroups, files and mounts of microVMs.
func (r *rig) remains() (left []string) {
	left = append(r.monitors(), r.cgroups()...)
	for _, pattern := range []string{"jails/*/*", "staging-*"} {
		files, _ := filepath.Glob(filepath.Join(r.dir.Run(), pattern))
		left = append(left, files...)
	}
	if mounts, _ := os.ReadFile("/proc/self/mountinfo"); bytes.Contains(mounts, []byte(r.dir.Run())) {
		left = append(left, fmt.Sprint("mounts under ", r.dir.Run()))
	}
	return left
}
