// Package image builds what a microVM boots, from Debian's packages: a
// read-only root, a kernel with its modules, and an initramfs. The agent is in
// the initramfs alone, so an image outlives Sparkler's builds. Running the
// result is left to package firecracker.
package image

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	manifestName = "manifest.json"
	kernelName   = "vmlinux"
	rootName     = "root.squashfs"
	modulesName  = "modules"

	// format changes when an older image can no longer be booted.
	format = 1
)

// Image is a built image and its manifest.
type Image struct {
	Dir    string `json:"-"`
	Format int    `json:"format"`
	// Version is a hash of the root, the kernel and its modules.
	Version string `json:"version"`
	// Suite is the Debian release that the packages came from.
	Suite string `json:"suite"`
	// Release is the kernel's, as uname prints it.
	Release  string   `json:"kernel_release"`
	Packages []string `json:"packages"`
}

// Open reads the image in dir. The error is fs.ErrNotExist when dir holds none.
func Open(dir string) (*Image, error) {
	text, err := os.ReadFile(filepath.Join(dir, manifestName))
	if err != nil {
		return nil, fmt.Errorf("no image in %s: %w", dir, err)
	}
	img := &Image{Dir: dir}
	if err := json.Unmarshal(text, img); err != nil {
		return nil, fmt.Errorf("the manifest of the image in %s is damaged: %w", dir, err)
	}
	if img.Format != format || img.Version == "" {
		return nil, fmt.Errorf("the image in %s has format %d, and this build needs %d", dir, img.Format, format)
	}
	for _, path := range []string{img.Kernel(), img.Root()} {
		if _, err := os.Stat(path); err != nil {
			return nil, fmt.Errorf("the image in %s is incomplete: %w", dir, err)
		}
	}
	return img, nil
}

// Kernel returns the path of the kernel, an ELF file.
func (i *Image) Kernel() string { return filepath.Join(i.Dir, kernelName) }

// Root returns the path of the root file system, a squashfs.
func (i *Image) Root() string { return filepath.Join(i.Dir, rootName) }

// seal names the image after its content and writes the manifest.
func (i *Image) seal() error {
	hash := sha256.New()
	err := fs.WalkDir(os.DirFS(i.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return sealFile(hash, i.Dir, name, entry.IsDir())
	})
	if err != nil {
		return err
	}
	i.Version = hex.EncodeToString(hash.Sum(nil)[:8])
	text, err := json.MarshalIndent(i, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(i.Dir, manifestName), append(text, '\n'), 0o644); err != nil {
		return err
	}
	return sealFile(io.Discard, i.Dir, manifestName, false)
}

func sealFile(hash io.Writer, dir, name string, isDir bool) error {
	path := filepath.Join(dir, name)
	// Every microVM reads the image as a user of its own, whatever the umask was.
	if isDir {
		return os.Chmod(path, 0o755)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	size, err := io.Copy(hash, file)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(hash, "\x00%s\x00%d\x00", name, size); err != nil {
		return err
	}
	return file.Chmod(0o644)
}
