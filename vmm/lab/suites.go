package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ordinaryUser runs whatever must work without root.
const ordinaryUser = 61000

// suite is a set of test packages, or a command of sparkler's, and the circumstances that they run in.
type suite struct {
	name      string
	packages  []string
	command   []string
	only      string // the tests to run unless others are asked for
	isolation string
	user      int
	launcher  bool // one is running
	delegated bool // the user owns a cgroup v2
}

var jailPackages = []string{"vmm/conformance", "vmm/jail"}

var suites = []suite{
	{name: "machines", packages: []string{"vmm/firecracker"}, only: "^TestReal", isolation: "firecracker"},
	{name: "conformance", packages: []string{"vmm/conformance"}, isolation: "firecracker", user: ordinaryUser, launcher: true},
	{name: "jail-root", packages: jailPackages, isolation: "jail"},
	{name: "jail-user", packages: jailPackages, isolation: "jail", user: ordinaryUser, delegated: true},
	{name: "course", packages: []string{"grader"}, only: "^TestBuiltinCourse$", isolation: "firecracker", user: ordinaryUser, launcher: true},
	{name: "warm", packages: []string{"grader"}, only: "^TestCopiesOfASnapshot", isolation: "firecracker", user: ordinaryUser, launcher: true},
	bench("bench", "--rows sandbox,run-python,run-javascript --samples 2"),
	bench("bench-compilers", "--rows run-cpp,run-java --samples 2"),
	bench("bench-limit", "--rows limit --submissions 10 --at-once 32 --time-limit 0.25"),
}

// bench is a part of the benchmark, at a size that suits an emulated host.
func bench(name, flags string) suite {
	return suite{name: name, command: strings.Fields("bench --isolation firecracker " + flags), isolation: "firecracker", user: ordinaryUser, launcher: true}
}

func suiteNames() (names []string) {
	for _, s := range suites {
		names = append(names, s.name)
	}
	return names
}

func (p plan) suites() []suite {
	return slices.DeleteFunc(slices.Clone(suites), func(s suite) bool { return !slices.Contains(p.Suites, s.name) })
}

// run carries out the bundle's plan on this machine, as root.
func (b bundle) run(ctx context.Context) error {
	var p plan
	text, err := os.ReadFile(b.planFile())
	if err = errors.Join(err, json.Unmarshal(text, &p)); err != nil {
		return err
	}
	if slices.ContainsFunc(p.suites(), func(s suite) bool { return s.isolation == "firecracker" }) {
		if err := b.command(ctx, b.program("sparkler"), "setup", "--no-service", "--user", strconv.Itoa(ordinaryUser)).Run(); err != nil {
			return cmp.Or(ctx.Err(), errNoBoot)
		}
	}
	var results []result
	for _, s := range p.suites() {
		packages := s.packages
		if s.command != nil && p.Run == "" {
			packages = []string{"sparkler"}
		}
		for _, pkg := range packages {
			r := result{name: s.name + " " + pkg}
			say("running %s", r.name)
			began := time.Now()
			r.err = b.test(ctx, s, pkg, cmp.Or(p.Run, s.only), &r.tally)
			r.took = time.Since(began)
			results = append(results, r)
		}
	}
	return report(results, p.Run != "")
}

func (b bundle) test(ctx context.Context, s suite, pkg, pattern string, counts *tally) (err error) {
	home, err := os.MkdirTemp("", "lab-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()
	if err := errors.Join(os.Chown(home, s.user, s.user), os.Chmod(home, 0o755)); err != nil {
		return err
	}
	cmd := b.command(ctx, filepath.Join(b.tests(pkg), "test"), "-test.v", "-test.timeout=2h", "-test.run="+pattern)
	cmd.Dir = b.tests(pkg)
	if s.command != nil {
		cmd = b.command(ctx, b.program(pkg), s.command...)
		cmd.Dir = home
		defer func() { counts.countCommand(err) }()
	}
	cmd.Stdout, cmd.Stderr = counts, counts
	cmd.Env = append(cmd.Env, "HOME="+home, "SPARKLER_TEST_ISOLATION="+s.isolation)
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uint32(s.user), Gid: uint32(s.user)}}
	if s.launcher {
		stop, failed := b.startLauncher(ctx)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, stop()) }()
	}
	if s.delegated {
		remove, failed := delegate(cmd, s.user)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, remove()) }()
	}
	return cmd.Run()
}

// command runs in an environment that knows the bundle and nothing of the developer's.
func (b bundle) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := command(ctx, name, args...)
	cmd.Env = []string{
		"PATH=" + b.program("") + ":/usr/local/bin:/usr/bin:/bin",
		"LANG=C.UTF-8",
		"SPARKLER_AGENT=" + b.program("sparkler-agent"),
		"SPARKLER_VM_DIR=" + b.vmDir(),
		"SPARKLER_TIME_SCALE=" + os.Getenv("SPARKLER_TIME_SCALE"),
	}
	return cmd
}

func (b bundle) startLauncher(ctx context.Context) (stop func() error, err error) {
	socket := filepath.Join(b.vmDir(), "launcher.sock")
	if err := os.RemoveAll(socket); err != nil {
		return nil, err
	}
	cmd := b.command(ctx, filepath.Join(b.vmDir(), "bin", "sparkler"), "launcher")
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for {
		// The launcher opens its socket to everyone last of all.
		if info, err := os.Stat(socket); err == nil && info.Mode().Perm() == 0o666 {
			return func() error { return errors.Join(cmd.Process.Signal(syscall.SIGTERM), <-ended) }, nil
		}
		select {
		case err := <-ended:
			return nil, errors.Join(errors.New("the launcher ended before it listened"), err)
		case <-time.After(50 * time.Millisecond):
		}
	}
}
