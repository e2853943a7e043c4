// Package setup takes a KVM host from nothing to microVMs: Firecracker, the
// image, root's own copies of Sparkler's programs, and a running launcher. Each
// step leaves alone what is already right, so it is also the way to upgrade.
package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"

	"sparkler/vmm"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/firecracker/internal/vmdir"
	"sparkler/vmm/image"
)

// Config says what to set up.
type Config struct {
	// Dir is the folder to fill.
	Dir string
	// User is the name or ID of the user who will run the server. It may be empty.
	User string
	// Mirrors, Packages and Scripts are those of image.Options.
	Mirrors, Packages, Scripts []string
	// ReleaseURL is another address of Firecracker's release archive. Its checksum is fixed.
	ReleaseURL string
	// Service makes the launcher a systemd service, where systemd runs.
	Service bool
	// Out is told of each step.
	Out io.Writer
}

type setup struct {
	Config
	dir vmdir.Dir
}

// Run sets the host up, and succeeds only once a guest has booted.
func Run(ctx context.Context, config Config) error {
	if err := checkHost(); err != nil {
		return err
	}
	uid, err := lookUpUser(config.User)
	if err != nil {
		return err
	}
	s := &setup{Config: config}
	if s.dir, err = makeDir(config.Dir); err != nil {
		return err
	}
	for _, step := range []func(context.Context) error{s.installSparkler, s.installFirecracker, s.installImage} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	if err := s.dir.Allow(uid); err != nil {
		return err
	}
	stays, err := s.launchAndProve(ctx)
	if err != nil {
		return err
	}
	s.sayNext(stays, uid)
	return nil
}

func checkHost() error {
	if runtime.GOARCH != "amd64" {
		return fmt.Errorf("microVMs need an x86-64 host, and this one is %s; the jail needs no set-up", runtime.GOARCH)
	}
	if _, err := os.Stat("/dev/kvm"); err != nil {
		return errors.New("this host has no /dev/kvm: turn on virtualisation in the firmware, or nested virtualisation for a rented server; the jail needs no set-up")
	}
	if os.Geteuid() != 0 {
		return errors.New("setting up microVMs needs root: run this with sudo")
	}
	return nil
}

func lookUpUser(name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	if uid, err := strconv.ParseUint(name, 10, 32); err == nil {
		return int(uid), nil
	}
	found, err := user.Lookup(name)
	if err != nil {
		return 0, fmt.Errorf("find the server's user: %w", err)
	}
	return strconv.Atoi(found.Uid)
}

func makeDir(path string) (vmdir.Dir, error) {
	if err := makeOpenDir(path); err != nil {
		return "", err
	}
	dir, err := vmdir.Resolve(path)
	if err != nil {
		return "", err
	}
	if name, err := dir.Stranger(); err != nil {
		return "", err
	} else if name != "" {
		return "", fmt.Errorf("microVMs need a folder of their own, and %s holds %s", dir, name)
	}
	bin := filepath.Dir(dir.Program(vmdir.Sparkler))
	if err := makeOpenDir(bin); err != nil {
		return "", err
	}
	return dir, vmdir.RootOnly(bin)
}

// makeOpenDir makes a missing folder that the server's user can enter, whatever the umask.
func makeOpenDir(path string) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := makeOpenDir(filepath.Dir(path)); err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(path, 0o755), os.Chmod(path, 0o755))
}

// installSparkler copies the programs, since the originals may belong to the server's user.
func (s *setup) installSparkler(context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	agent, err := vmm.AgentPath()
	if err != nil {
		return err
	}
	s.say("Sparkler: keeping root's own copy in %s", filepath.Dir(s.dir.Program(vmdir.Sparkler)))
	return errors.Join(s.copyProgram(vmdir.Sparkler, self), s.copyProgram(vmdir.Agent, agent))
}

func (s *setup) copyProgram(name, from string) error {
	program, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return update(s.dir.Program(name), program, 0o755)
}

// update leaves a file that is already right untouched, so that its age tells when it last changed.
func update(path string, content []byte, mode os.FileMode) error {
	if present, err := os.ReadFile(path); err == nil && bytes.Equal(present, content) {
		return nil
	}
	return vmdir.WriteFile(path, content, mode)
}

func (s *setup) installImage(ctx context.Context) error {
	img, err := image.Open(s.dir.Image())
	if err != nil {
		s.say("Image: building it from Debian's packages")
		if img, err = image.Build(ctx, s.dir.Image(), image.Options{Mirrors: s.Mirrors, Packages: s.Packages, Scripts: s.Scripts, Progress: s.Out}); err != nil {
			return err
		}
	}
	s.say("Image: %s, Debian %s with kernel %s", img.Version, img.Suite, img.Release)
	return nil
}

func (s *setup) sayNext(launcherStays bool, uid int) {
	var dirFlag string
	if s.dir != firecracker.DefaultDir {
		dirFlag = " --vm-dir " + string(s.dir)
	}
	s.say("\nMicroVMs work on this host.")
	if !launcherStays {
		s.say("Keep the launcher running, as root:\n  %s launcher%s", s.dir.Program(vmdir.Sparkler), dirFlag)
	}
	who := s.User
	if uid == 0 {
		who = "that user"
		s.say("Name an ordinary user for the server, if you have not yet:\n  sudo sparkler setup --user NAME%s", dirFlag)
	}
	s.say("Start the server as %s:\n  sparkler serve --isolation firecracker%s", who, dirFlag)
}

func (s *setup) say(format string, args ...any) {
	_, _ = fmt.Fprintf(s.Out, format+"\n", args...)
}
