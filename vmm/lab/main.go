// Command lab runs the tests that need real microVMs or cgroup v2. Where guests
// boot it runs them on this host, as root. Elsewhere it runs them in a machine
// that QEMU emulates, virtualisation included, and is that machine's init.
//
//	go run ./vmm/lab [-run REGEXP] [-suite NAME,...] [-where auto|here|qemu]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// noBootStatus is how a run on this host says that it could not set microVMs up.
const noBootStatus = 3

var errNoBoot = errors.New("microVMs could not be set up")

// plan is what to run. It travels in the bundle.
type plan struct {
	Run    string
	Suites []string
}

type options struct {
	plan
	where  string
	mirror string
	scale  int
}

func main() {
	if os.Args[0] == "/init" {
		emulatedInit()
		return
	}
	var o options
	flag.StringVar(&o.Run, "run", "", "run only the tests that match, as in go test")
	names := flag.String("suite", strings.Join(suiteNames(), ","), "the suites to run")
	flag.StringVar(&o.where, "where", "auto", "here, qemu, or auto: here if a guest boots")
	flag.StringVar(&o.mirror, "mirror", "", "the Debian mirror for the image, which is built once")
	flag.IntVar(&o.scale, "scale", 20, "the factor on every deadline and time limit under emulation")
	bundled := flag.String("bundle", "", "run a copy of this bundle, as root; the lab passes this to itself")
	inPlace := flag.Bool("in-place", false, "run the bundle itself; the lab passes this to itself")
	flag.Parse()
	o.Suites = strings.Split(*names, ",")

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	switch {
	case *bundled == "":
		err = run(ctx, o)
	case *inPlace:
		err = bundle(*bundled).run(ctx)
	default:
		err = runCopy(ctx, *bundled)
	}
	stop()
	if err != nil {
		say("FAIL: %v", err)
		if errors.Is(err, errNoBoot) {
			os.Exit(noBootStatus)
		}
		os.Exit(1)
	}
}

func run(ctx context.Context, o options) error {
	if !slices.Contains([]string{"auto", "here", "qemu"}, o.where) {
		return fmt.Errorf("-where is auto, here or qemu, not %q", o.where)
	}
	for _, name := range o.Suites {
		if !slices.Contains(suiteNames(), name) {
			return fmt.Errorf("there is no suite %q, only %s", name, strings.Join(suiteNames(), ", "))
		}
	}
	work, img, err := prepare(ctx, o)
	if work != "" {
		defer func() { _ = os.RemoveAll(work) }()
	}
	if err != nil {
		return err
	}
	if o.where != "qemu" {
		err := runHere(ctx, bundleIn(work))
		if o.where == "here" || !errors.Is(err, errNoBoot) {
			return err
		}
		say("%v on this host, so QEMU emulates one", err)
	}
	return runEmulated(ctx, work, img, o)
}

// runHere runs the bundle on this host, through sudo unless this is root.
func runHere(ctx context.Context, b bundle) error {
	if _, err := os.Stat("/dev/kvm"); err != nil {
		return fmt.Errorf("%w without /dev/kvm", errNoBoot)
	}
	args := []string{b.program("lab"), "-bundle", string(b)}
	if os.Geteuid() != 0 {
		say("the launcher needs root; -where qemu does not")
		if err := command(ctx, "sudo", "true").Run(); err != nil {
			return fmt.Errorf("%w without root", errNoBoot)
		}
		args = append([]string{"sudo"}, args...)
	}
	cmd := command(ctx, args[0], args[1:]...)
	if err := cmd.Run(); cmd.ProcessState.ExitCode() == noBootStatus {
		return errNoBoot
	} else if err != nil {
		return fmt.Errorf("the run on this host failed: %w", err)
	}
	return nil
}

// runCopy runs a copy of the bundle, since the launcher takes root's own files alone.
func runCopy(ctx context.Context, from string) error {
	syscall.Umask(0o022)
	dir, err := os.MkdirTemp("/var/tmp", "sparkler-lab-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := errors.Join(os.Chmod(dir, 0o755), os.CopyFS(dir, os.DirFS(from))); err != nil {
		return err
	}
	return bundle(dir).run(ctx)
}

// command shares the lab's output, and gets time to tidy up when ctx ends.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stdout
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = time.Minute
	return cmd
}

func say(format string, args ...any) { fmt.Printf("lab: "+format+"\n", args...) }
