// Package vmdir names what root keeps for microVMs, all in one folder, and
// checks that nobody else could have shaped it.
package vmdir

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// The programs that root runs or boots.
const (
	Sparkler    = "sparkler"
	Agent       = "sparkler-agent"
	Firecracker = "firecracker"
	Jailer      = "jailer"
)

// Dir is the folder's path.
type Dir string

// Program returns the path of an installed program.
func (d Dir) Program(name string) string { return d.join("bin", name) }

// Image returns the folder of the image.
func (d Dir) Image() string { return d.join("image") }

// Users returns the file that lists who may start microVMs.
func (d Dir) Users() string { return d.join("users") }

// Socket returns where the launcher listens.
func (d Dir) Socket() string { return d.join("launcher.sock") }

// Lock returns the file that a running launcher holds locked.
func (d Dir) Lock() string { return d.join("launcher.lock") }

// NoBoot returns the file that records why no guest boots.
func (d Dir) NoBoot() string { return d.join("no-boot.json") }

// Snapshots returns the folder of the templates' snapshots.
func (d Dir) Snapshots() string { return d.join("snapshots") }

// Paused returns the folder of the paused microVMs.
func (d Dir) Paused() string { return d.join("paused") }

// Run returns the folder of everything that ends with the launcher.
func (d Dir) Run() string { return d.join("run") }

// Cgroup names the parent of the microVMs' cgroups after the folder, so that a launcher sweeps its own alone.
func (d Dir) Cgroup() string {
	sum := sha256.Sum256([]byte(d))
	return fmt.Sprintf("sparkler-vm-%x", sum[:4])
}

func (d Dir) join(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Stranger returns the name of something in the folder that is no part of it, if there is any.
func (d Dir) Stranger() (string, error) {
	entries, err := os.ReadDir(string(d))
	own := []string{d.join("bin"), d.Image(), d.Image() + ".building", d.Users(), d.Socket(), d.Lock(), d.NoBoot(), d.Snapshots(), d.Paused(), d.Run(), d.join("lost+found")}
	for _, entry := range entries {
		if !slices.Contains(own, d.join(entry.Name())) && !strings.HasPrefix(entry.Name(), newPrefix) {
			return entry.Name(), nil
		}
	}
	return "", err
}

// Resolve returns the real path of a folder that root alone can change or replace.
func Resolve(path string) (Dir, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return "", err
	}
	if err := rootOnly(path, false); err != nil {
		return "", err
	}
	for above := path; above != "/"; {
		above = filepath.Dir(above)
		if err := rootOnly(above, true); err != nil {
			return "", err
		}
	}
	return Dir(path), nil
}

// RootOnly checks that root alone can change path and everything under it.
// path must lie directly in a folder that Resolve returned.
func RootOnly(path string) error {
	return filepath.WalkDir(path, func(name string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return rootOnly(name, false)
	})
}

func rootOnly(path string, stickyWillDo bool) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	switch mode := info.Mode(); {
	case !mode.IsDir() && !mode.IsRegular():
		return fmt.Errorf("%s is a link or special file, so root will not rely on it", path)
	case !ok || stat.Uid != 0:
		return fmt.Errorf("%s does not belong to root, so root will not rely on it", path)
	case mode&0o022 != 0 && (!stickyWillDo || mode&fs.ModeSticky == 0):
		return fmt.Errorf("%s can be written by others than root, so root will not rely on it", path)
	}
	return nil
}
