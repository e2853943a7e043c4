package image

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

const (
	suite         = "trixie"
	kernelPackage = "linux-image-cloud-amd64"
)

// packages join Debian's essential ones in the root.
var packages = []string{
	"python3", "python3-numpy", "python3-pandas", "python3-matplotlib", "nodejs", "default-jdk-headless", "gcc", "g++", "binutils-gold", "libc6-dev",
	"python3-pytest", "jest", "junit5", "libassertj-core-java", "libcatch2-dev", "golang-go", "rustc",
	"python3-pip", "npm", "ca-certificates",
}

// compileGoLibrary runs in the new root. Go ships its standard library as source,
// and each sandbox would otherwise compile it again.
const compileGoLibrary = `chroot "$1" env GOROOT=/usr/lib/go-1.24 GOCACHE=/tmp/go GOFLAGS=-gcflags=all=-dwarf=false GODEBUG=installgoroot=all CGO_ENABLED=0 GOTOOLCHAIN=local /usr/lib/go-1.24/bin/go install std`

// Options say how to build an image.
type Options struct {
	// Mirrors are Debian mirrors or sources.list lines. With none, mmdebstrap chooses.
	Mirrors []string
	// Packages are Debian packages to install beside the usual ones.
	Packages []string
	// Scripts are run by the shell in the new root, once its packages are installed.
	Scripts []string
	// Progress gets a line for each step. It may be nil.
	Progress io.Writer
}

// Build makes an image and puts it in dir in one step, in place of any that is
// there. If it fails, dir is as it was.
func Build(ctx context.Context, dir string, o Options) (*Image, error) {
	if err := checkHost(); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := checkReplaceable(dir); err != nil {
		return nil, err
	}
	parent, err := lockParent(dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = parent.Close() }()

	img := &Image{Dir: dir + ".building", Format: format, Suite: suite, Packages: slices.Concat(packages, o.Packages)}
	if err := os.RemoveAll(img.Dir); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(img.Dir) }()
	if err := os.MkdirAll(filepath.Join(img.Dir, modulesName), 0o755); err != nil {
		return nil, err
	}
	b := &builder{Options: o, began: time.Now()}
	if err := b.fill(ctx, img); err != nil {
		return nil, err
	}
	if err := flush(img.Dir); err != nil {
		return nil, fmt.Errorf("flush the image: %w", err)
	}
	if err := publish(img.Dir, dir); err != nil {
		return nil, err
	}
	return Open(dir)
}

type builder struct {
	Options
	began time.Time
}

func (b *builder) fill(ctx context.Context, img *Image) error {
	b.say("1/3 Kernel")
	err := b.bootstrap(ctx, "extract", []string{kernelPackage}, nil, func(archive io.Reader) (err error) {
		img.Release, err = extractKernel(archive, img.Dir)
		return err
	})
	if err != nil {
		return fmt.Errorf("fetch the kernel: %w", err)
	}
	b.say("2/3 Root file system: " + strings.Join(img.Packages, ", "))
	err = b.bootstrap(ctx, "essential", img.Packages, b.Scripts, func(archive io.Reader) error {
		return squash(ctx, archive, img.Root())
	})
	if err != nil {
		return fmt.Errorf("build the root file system: %w", err)
	}
	b.say("3/3 Manifest")
	return img.seal()
}

func (b *builder) say(line string) {
	if b.Progress != nil {
		_, _ = fmt.Fprintf(b.Progress, "[%4.0fs] %s\n", time.Since(b.began).Seconds(), line)
	}
}

func checkHost() error {
	if runtime.GOARCH != "amd64" {
		return fmt.Errorf("microVM images are for x86-64 hosts, and this one is %s", runtime.GOARCH)
	}
	var missing, install []string
	for _, tool := range []struct{ program, install string }{
		{"mmdebstrap", "mmdebstrap debian-archive-keyring"}, {"sqfstar", "squashfs-tools"},
	} {
		if _, err := exec.LookPath(tool.program); err != nil {
			missing, install = append(missing, tool.program), append(install, tool.install)
		}
	}
	if missing != nil {
		return fmt.Errorf("building an image needs %s; install with: sudo apt-get install %s",
			strings.Join(missing, " and "), strings.Join(install, " "))
	}
	return nil
}

// checkReplaceable keeps a mistyped path from costing somebody a folder.
func checkReplaceable(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	for _, entry := range entries {
		switch entry.Name() {
		case manifestName, kernelName, rootName, modulesName:
		default:
			return fmt.Errorf("%s holds %s, which is no part of an image, so it will not be replaced", dir, entry.Name())
		}
	}
	return nil
}

// lockParent keeps two builds from sharing a staging folder.
func lockParent(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return nil, err
	}
	parent := flock.New(filepath.Dir(dir), flock.SetFlag(os.O_RDONLY))
	if locked, err := parent.TryLock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", parent, err)
	} else if !locked {
		return nil, fmt.Errorf("another image is being built in %s", parent)
	}
	return parent, nil
}

// flush writes out the file system that holds dir.
func flush(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(unix.Syncfs(int(folder.Fd())), folder.Close())
}

// publish moves staging to dir, and whatever was there to staging.
func publish(staging, dir string) error {
	err := unix.Renameat2(unix.AT_FDCWD, staging, unix.AT_FDCWD, dir, unix.RENAME_EXCHANGE)
	if errors.Is(err, unix.ENOENT) {
		err = unix.Rename(staging, dir)
	}
	if err != nil {
		return fmt.Errorf("put the image in %s: %w", dir, err)
	}
	return nil
}
