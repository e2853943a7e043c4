package setup

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

const (
	unitName = "sparkler-launcher.service"
	unitPath = "/etc/systemd/system/" + unitName
	// launchTime bounds the wait for a launcher to listen, and to stop.
	launchTime = 30 * time.Second
)

//go:embed launcher.service
var unitTemplate string

// plainPath matches a path in which nothing has a meaning to systemd.
var plainPath = regexp.MustCompile(`^[A-Za-z0-9/._+-]+$`)

// launchAndProve boots a guest through a launcher, and reports whether that one keeps running.
func (s *setup) launchAndProve(ctx context.Context) (stays bool, err error) {
	_, noSystemd := os.Stat("/run/systemd/system")
	switch {
	case s.Service && noSystemd == nil:
		if err := s.startService(ctx); err != nil {
			return false, err
		}
	case !s.listening(ctx):
		return false, s.proveWithOwnLauncher(ctx)
	case s.outdated():
		return false, errors.New("the running launcher is older than what is now installed: restart it, and run this again")
	}
	return true, s.prove(ctx)
}

func unit(dir vmdir.Dir) ([]byte, error) {
	if !plainPath.MatchString(string(dir)) {
		return nil, fmt.Errorf("a service's folder may hold only letters, digits and /._+- in its path, unlike %q", dir)
	}
	return []byte(strings.NewReplacer("@PROGRAM@", dir.Program(vmdir.Sparkler), "@DIR@", string(dir)).Replace(unitTemplate)), nil
}

func (s *setup) startService(ctx context.Context) error {
	text, err := unit(s.dir)
	if err != nil {
		return err
	}
	if err := update(unitPath, text, 0o644); err != nil {
		return err
	}
	// A restart ends every running sandbox, so it needs a reason.
	start := "start"
	if s.outdated(unitPath) {
		start = "restart"
	}
	s.say("Launcher: systemctl %s %s", start, unitName)
	for _, args := range [][]string{{"daemon-reload"}, {"enable", unitName}, {start, unitName}} {
		if output, err := exec.CommandContext(ctx, "systemctl", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("systemctl %s failed (%w): %s", strings.Join(args, " "), err, bytes.TrimSpace(output))
		}
	}
	if err := s.awaitLauncher(ctx); err != nil {
		return fmt.Errorf("%w; see: journalctl -u %s", err, unitName)
	}
	if s.outdated(unitPath) {
		return errors.New("an older launcher that systemd did not start is running: stop it, and run this again")
	}
	return nil
}

// outdated reports whether anything was installed after the launcher began to listen.
func (s *setup) outdated(also ...string) bool {
	socket, err := os.Stat(s.dir.Socket())
	if err != nil {
		return true
	}
	for _, name := range []string{vmdir.Sparkler, vmdir.Agent, vmdir.Firecracker, vmdir.Jailer} {
		also = append(also, s.dir.Program(name))
	}
	for _, path := range append(also, s.dir.Image()) {
		if info, err := os.Stat(path); err != nil || info.ModTime().After(socket.ModTime()) {
			return true
		}
	}
	return false
}

func (s *setup) proveWithOwnLauncher(ctx context.Context) error {
	s.say("Launcher: starting one for a test")
	running, stop := context.WithCancel(ctx)
	defer stop()
	cmd := exec.CommandContext(running, s.dir.Program(vmdir.Sparkler), "launcher", "--vm-dir", string(s.dir))
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = vmm.Scale(launchTime)
	ended := make(chan []byte)
	go func() {
		output, err := cmd.CombinedOutput()
		stop()
		ended <- fmt.Appendf(bytes.TrimSpace(output), " (%v)", err)
	}()
	if err := s.awaitLauncher(running); err != nil {
		stop()
		return fmt.Errorf("%w: %s", err, <-ended)
	}
	err := s.prove(ctx)
	stop()
	<-ended
	return err
}

func (s *setup) listening(ctx context.Context) bool {
	conn, err := control.Dial(ctx, s.dir.Socket())
	return err == nil && conn.Close() == nil
}

func (s *setup) awaitLauncher(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, vmm.Scale(launchTime))
	defer cancel()
	for !s.listening(ctx) {
		select {
		case <-ctx.Done():
			return errors.New("the launcher did not start")
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

func (s *setup) prove(ctx context.Context) error {
	s.say("Test: booting a guest")
	for _, finding := range firecracker.Check(ctx, firecracker.Config{Dir: string(s.dir)}) {
		if !finding.OK {
			return fmt.Errorf("%s\n%s", finding.What, finding.Fix)
		}
		s.say("Test: %s", finding.What)
	}
	return nil
}
