package launcher

import (
	"bytes"
	"context"
	"crypto/sha256"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"sparkler/vmm/firecracker/internal/vmdir"
	"sparkler/vmm/image"
)

// host is what every microVM of this launcher has in common.
type host struct {
	identity
	key string
	dir vmdir.Dir
	// emptyFilter says that Firecracker's seccomp filter allows everything.
	emptyFilter bool
}

// identity holds all that a snapshot depends on.
type identity struct {
	Firecracker string // its version
	Program     [sha256.Size]byte
	Kernel      string // the host's
	CPU         string
	Image       string // covers the root and the guest's kernel
	Initramfs   [sha256.Size]byte
	BootArgs    string
}

func digest(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%#v", parts))
	return fmt.Sprintf("%x", sum[:16])
}

// prepareHost fixes Firecracker, the image and the agent as they are now, so
// that a later set-up cannot change them under a snapshot.
func prepareHost(ctx context.Context, dir vmdir.Dir) (*host, error) {
	if err := os.Mkdir(dir.Run(), 0o700); err != nil {
		return nil, err
	}
	h := &host{dir: dir, identity: identity{BootArgs: bootArgs()}}
	if err := errors.Join(h.pinImage(), h.pinFirecracker(ctx), h.identify()); err != nil {
		return nil, err
	}
	h.key = digest(h.identity)
	return h, nil
}

func checkInstalled(dir vmdir.Dir) error {
	for _, path := range []string{
		filepath.Dir(dir.Program(vmdir.Jailer)), dir.Program(vmdir.Jailer), dir.Program(vmdir.Firecracker), dir.Program(vmdir.Agent), dir.Image(),
	} {
		if err := vmdir.RootOnly(path); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is missing: run sudo sparkler setup", path)
		} else if err != nil {
			return err
		}
	}
	var mount unix.Statfs_t
	if err := unix.Statfs(string(dir), &mount); err != nil {
		return err
	}
	if mount.Flags&(unix.ST_NODEV|unix.ST_NOEXEC) != 0 {
		return fmt.Errorf("%s is on a file system mounted nodev or noexec, where the jailer cannot work: choose another with --vm-dir", dir)
	}
	return nil
}

func (h *host) pinImage() error {
	img, err := image.Open(h.dir.Image())
	if err != nil {
		return fmt.Errorf("%w: run sudo sparkler image build", err)
	}
	initramfs, err := img.Initramfs(h.dir.Program(vmdir.Agent))
	if err != nil {
		return err
	}
	h.Image, h.Initramfs = img.Version, sha256.Sum256(initramfs)
	err = errors.Join(
		vmdir.WriteFile(filepath.Join(h.dir.Run(), initramfsFile), initramfs, 0o444),
		os.Link(img.Kernel(), filepath.Join(h.dir.Run(), kernelFile)),
		os.Link(img.Root(), filepath.Join(h.dir.Run(), rootFile)),
	)
	if err != nil {
		return err
	}
	if after, err := image.Open(img.Dir); err != nil || after.Version != img.Version {
		return errors.New("the image was replaced while the launcher started: start it again")
	}
	return nil
}

func (h *host) pinFirecracker(ctx context.Context) error {
	pinned := filepath.Join(h.dir.Run(), vmdir.Firecracker)
	if err := os.Link(h.dir.Program(vmdir.Firecracker), pinned); err != nil {
		return err
	}
	program, err := os.ReadFile(pinned)
	if err != nil {
		return err
	}
	output, err := exec.CommandContext(ctx, pinned, "--version").Output()
	if err != nil {
		return fmt.Errorf("ask %s for its version: %w", h.dir.Program(vmdir.Firecracker), err)
	}
	line, _, _ := bytes.Cut(output, []byte("\n"))
	h.Firecracker, h.Program = strings.TrimPrefix(string(line), "Firecracker "), sha256.Sum256(program)
	h.emptyFilter = builtForGlibc(program)
	return nil
}

// builtForGlibc looks for the note that glibc adds to a program. Firecracker has
// a real filter only when built for musl, as its official releases are.
func builtForGlibc(program []byte) bool {
	file, err := elf.NewFile(bytes.NewReader(program))
	return err == nil && file.Section(".note.ABI-tag") != nil
}

func (h *host) identify() error {
	kernel, err := os.ReadFile("/proc/version")
	cpus, cpuErr := os.ReadFile("/proc/cpuinfo")
	h.Kernel, h.CPU = string(kernel), cpuModel(string(cpus))
	return errors.Join(err, cpuErr)
}

// cpuModel returns the lines of /proc/cpuinfo that tell one kind of CPU from another.
func cpuModel(cpuinfo string) string {
	lasting := []string{"vendor_id", "cpu family", "model", "model name", "stepping", "microcode", "flags"}
	first, _, _ := strings.Cut(cpuinfo, "\n\n")
	var model strings.Builder
	for line := range strings.Lines(first) {
		if name, _, _ := strings.Cut(line, ":"); slices.Contains(lasting, strings.TrimSpace(name)) {
			model.WriteString(line)
		}
	}
	return model.String()
}
