package jail_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"sparkler/vmm"
	"sparkler/vmm/jail"
	"sparkler/vmm/sandboxtest"
)

// The test binary is started again to play a server, in the role that this names.
const roleVariable = "SPARKLER_TEST_ROLE"

func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "":
		m.Run()
	case "refused":
		if err := os.WriteFile("/proc/sys/user/max_user_namespaces", []byte("0"), 0); err != nil {
			panic(err)
		}
		_, err := jail.New(jail.Config{})
		_, refused := errors.AsType[*jail.Refusal](err)
		fmt.Println(refused, err)
	default:
		serve(os.Getenv(roleVariable))
	}
}

type report struct {
	Isolation vmm.Isolation
	Cgroups   []string
}

// serve reports on its jail and runs a program there, named by mark, until it is killed.
func serve(mark string) {
	backend, err := jail.New(jail.Config{})
	if err != nil {
		panic(err)
	}
	sandbox, err := backend.Start(context.Background(), vmm.Spec{})
	if err != nil {
		panic(err)
	}
	p, err := sandbox.Start(context.Background(), vmm.Command{Args: []string{"sh", "-c", "read never", mark}, Input: vmm.Typed})
	if err != nil {
		panic(err)
	}
	_ = json.NewEncoder(os.Stdout).Encode(report{backend.Isolation(), backend.CgroupDirs()})
	_, _ = p.Wait()
}

// server returns a command that plays role, from copies that any user can execute.
func server(t *testing.T, role string) *exec.Cmd {
	dir, err := os.MkdirTemp("", "jail-")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	for name, source := range map[string]string{"server": "/proc/self/exe", "sparkler-agent": sandboxtest.Agent(t)} {
		data, err := os.ReadFile(source)
		if err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o755), os.Chmod(dir, 0o755)); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command(filepath.Join(dir, "server"))
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(os.Environ(), roleVariable+"="+role, "SPARKLER_AGENT=")
	return cmd
}

// startServer returns a server's report and the host's /proc folder of its program.
func startServer(t *testing.T, credential *syscall.Credential) (cmd *exec.Cmd, r report, program string) {
	mark := fmt.Sprintf("%s-%d", t.Name(), os.Getpid())
	cmd = server(t, mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: credential}
	stdout, err := cmd.StdoutPipe()
	if err = errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	if err := json.NewDecoder(stdout).Decode(&r); err != nil {
		t.Fatalf("the server did not start: %v", err)
	}
	sandboxtest.Eventually(t, "the program shows in /proc", func() bool {
		names, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, name := range names {
			if text, _ := os.ReadFile(name); strings.HasSuffix(string(text), mark+"\x00") {
				program = filepath.Dir(name)
			}
		}
		return program != ""
	})
	return cmd, r, program
}

func status(t *testing.T, process, field string) string {
	text, err := os.ReadFile(process + "/status")
	if err != nil {
		return ""
	}
	_, rest, found := strings.Cut(string(text), "\n"+field+":")
	if !found {
		t.Fatalf("%s/status has no %s", process, field)
	}
	value, _, _ := strings.Cut(rest, "\n")
	return strings.Join(strings.Fields(value), " ")
}

func TestNothingIsLeftAfterTheServerIsKilled(t *testing.T) {
	mounts, err := os.ReadFile("/proc/self/mounts")
	if err != nil {
		t.Fatal(err)
	}
	living, err := jail.New(jail.Config{Agent: sandboxtest.Agent(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer living.Close()
	cmd, crashed, program := startServer(t, nil)
	agent := "/proc/" + status(t, program, "PPid")
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	sandboxtest.Eventually(t, "the program and its agent are dead", func() bool {
		state := status(t, agent, "State")
		return status(t, program, "State") == "" && (state == "" || state[0] == 'Z')
	})

	next, err := jail.New(jail.Config{Agent: sandboxtest.Agent(t)})
	if err != nil {
		t.Fatal(err)
	}
	if err := next.Close(); err != nil {
		t.Fatal(err)
	}
	// Another package's tests may be sweeping the same groups at this moment.
	sandboxtest.Eventually(t, "the cgroups are gone", func() bool {
		return !slices.ContainsFunc(append(crashed.Cgroups, next.CgroupDirs()...), exists)
	})
	for _, dir := range living.CgroupDirs() {
		if !exists(dir) {
			t.Errorf("%s is gone, though its server lives", dir)
		}
	}
	if after, _ := os.ReadFile("/proc/self/mounts"); string(after) != string(mounts) {
		t.Errorf("the host's mounts: got\n%s\nwant\n%s", after, mounts)
	}
	if files, _ := os.ReadDir(cmd.Dir); len(files) != 2 {
		t.Errorf("got the files %v, want only the two programs", files)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestUnderRootAProgramHasAnUnprivilegedHostUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("NOT TESTED: needs root")
	}
	_, _, program := startServer(t, nil)
	for _, process := range []string{program, "/proc/" + status(t, program, "PPid")} {
		for _, field := range []string{"Uid", "Gid", "Groups"} {
			if ids := status(t, process, field); slices.Contains(strings.Fields(ids), "0") {
				t.Errorf("%s has %s %s, want no root among them", process, field, ids)
			}
		}
	}
}

func TestAnOrdinaryUserGetsAJailAndIsToldWhatIsWeaker(t *testing.T) {
	var credential *syscall.Credential
	uid := os.Geteuid()
	if uid == 0 {
		uid = 61001
		credential = &syscall.Credential{Uid: 61001, Gid: 61001}
	}
	_, r, program := startServer(t, credential)
	if got := strings.Fields(status(t, program, "Uid"))[0]; got != fmt.Sprint(uid) {
		t.Errorf("got host user %s, want %d", got, uid)
	}
	said := strings.Join(r.Isolation.Weaknesses, "\n")
	if !strings.Contains(said, "own user id") || strings.Contains(said, "no cgroups") != (len(r.Cgroups) == 0) {
		t.Errorf("with cgroups %v, got the weaknesses %q", r.Cgroups, said)
	}
}

func TestWithoutUserNamespacesTheJailRefuses(t *testing.T) {
	// The server's own user namespace is where it turns further ones off.
	cmd := server(t, "refused")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	got, err := cmd.Output()
	if want := "true this host cannot isolate programs"; err != nil || !strings.HasPrefix(string(got), want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestAToolchainIsShownThroughItsLinksAndNothingBesideIt(t *testing.T) {
	home, err := os.MkdirTemp("/var/tmp", "jail-") // a sandbox has its own /tmp
	if err != nil {
		t.Skipf("NOT TESTED: needs a writable /var/tmp: %v", err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"versions/1/bin/tool", "versions/1/data/grades", "versions/2/bin/tool", "secret"} {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink("versions/1", home+"/current"); err != nil {
		t.Fatal(err)
	}
	config := jail.Config{Agent: sandboxtest.Agent(t), Paths: []string{home + "/current", home + "/missing"}, Hide: []string{home + "/current/data"}}
	backend, err := jail.New(config)
	if err != nil {
		t.Fatal(err)
	}
	defer backend.Close()
	sandbox, err := backend.Start(t.Context(), vmm.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	var got strings.Builder
	_, err = sandbox.Run(t.Context(), vmm.Command{Args: []string{"sh", "-c", `cd "$0"; find -L . -type f | sort`, home}, Stdout: &got, Stderr: &got}, nil)
	if want := "./current/bin/tool\n./versions/1/bin/tool\n"; err != nil || got.String() != want {
		t.Errorf("got %q and %v, want %q", &got, err, want)
	}

	t.Setenv("HOME", home)
	for _, path := range []string{home, "/", "/etc"} {
		config.Paths = []string{path}
		if _, err := jail.New(config); err == nil || !strings.Contains(err.Error(), "may not see all of") {
			t.Errorf("showing %s: got %v, want a refusal", path, err)
		}
	}
}
