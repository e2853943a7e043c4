package guest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// maxMerged bounds the mounts that a template can ask for.
const maxMerged = 2000

// merger lays a template's files over the present root, at newRoot. Each folder
// that both have becomes an overlay. A jail's root is a frame of folders that
// holds mounts, which an overlay would not show, so it is merged name by name.
type merger struct {
	// writable says that newRoot is the template's own folder, which takes every change.
	writable bool
	frame    uint64 // the device of a jail's frame
	merged   int
}

func (m *merger) mergeRoot() error {
	var kind unix.Statfs_t
	var root unix.Stat_t
	if err := errors.Join(unix.Statfs("/", &kind), unix.Stat("/", &root)); err != nil {
		return err
	}
	if kind.Type == unix.TMPFS_MAGIC {
		m.frame = root.Dev
	}
	return m.mergeFolder("")
}

func (m *merger) mergeFolder(dir string) error {
	below, err := os.ReadDir(dir + "/")
	above, aboveErr := os.ReadDir(layerFiles + dir)
	if err = errors.Join(err, aboveErr); err != nil {
		return err
	}
	var names []string
	for _, entry := range slices.Concat(below, above) {
		names = append(names, dir+"/"+entry.Name())
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if m.merged++; m.merged > maxMerged {
			return fmt.Errorf("it has more than %d entries directly in / and /etc", maxMerged)
		}
		if err := m.merge(name); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) merge(name string) error {
	if slices.Contains(wire.OwnDirs, name) {
		return os.MkdirAll(newRoot+name, 0o755)
	}
	below, _ := os.Lstat(name)
	above, _ := os.Lstat(layerFiles + name)
	switch {
	case below != nil && below.IsDir() && (above != nil && above.IsDir() || above == nil && m.writable):
		if err := os.MkdirAll(newRoot+name, 0o755); err != nil {
			return err
		}
		if below.Sys().(*syscall.Stat_t).Dev == m.frame {
			return m.mergeFolder(name)
		}
		return m.overlay(name)
	case above != nil && m.writable:
		return nil
	case above != nil:
		return m.place(layerFiles+name, newRoot+name, above)
	case below != nil:
		return m.place(name, newRoot+name, below)
	}
	return nil
}

func (m *merger) place(from, to string, info fs.FileInfo) error {
	switch {
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(from)
		return errors.Join(err, os.Symlink(target, to))
	case m.writable && info.Mode().IsRegular() && info.Size() < 1<<20:
		// A step can replace a copy, and could not replace a mount.
		if content, err := os.ReadFile(from); err == nil {
			return os.WriteFile(to, content, info.Mode().Perm())
		}
	}
	t, err := cloneTree(from, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NODEV)
	if err != nil {
		return err
	}
	t.path = to
	return t.attach("")
}

func (m *merger) overlay(name string) error {
	// The folders go by descriptor, so no name needs quoting.
	var opened []*os.File
	defer func() { closeFiles(opened...) }()
	var err error
	open := func(dir string) string {
		file, openErr := os.OpenFile(dir, unix.O_PATH|unix.O_DIRECTORY, 0)
		opened, err = append(opened, file), errors.Join(err, openErr)
		return fmt.Sprint("/proc/self/fd/", file.Fd())
	}
	var options string
	flags := uintptr(unix.MS_NOSUID | unix.MS_NODEV)
	if m.writable {
		work := layerWork + "/" + strconv.Itoa(m.merged)
		err = errors.Join(os.MkdirAll(work, 0o755), mirrorFolders(name))
		options = "lowerdir=" + open(name) + ",upperdir=" + open(layerFiles+name) + ",workdir=" + open(work)
	} else {
		options, flags = "lowerdir="+open(layerFiles+name)+":"+open(name), flags|unix.MS_RDONLY
	}
	if err != nil {
		return err
	}
	if err := unix.Mount("overlay", newRoot+name, "overlay", flags, "userxattr,"+options); err != nil {
		return fmt.Errorf("lay it over %s, which needs overlayfs and no other mount within that folder: %w", name, err)
	}
	return nil
}

// mirrorFolders gives the template each folder under dir, unless the programs'
// user owns dir. In a jail the host's root does, and nobody could write there.
func mirrorFolders(dir string) error {
	var stat unix.Stat_t
	if err := unix.Stat(dir, &stat); err != nil || int(stat.Uid) == os.Geteuid() {
		return err
	}
	mirror(dir)
	return nil
}

func mirror(dir string) {
	entries, _ := os.ReadDir(dir) // what cannot be read stays as it is
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		name := dir + "/" + entry.Name()
		var stat unix.Stat_t
		if unix.Mkdir(layerFiles+name, 0o755) == nil || unix.Lstat(layerFiles+name, &stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFDIR {
			mirror(name)
		}
	}
}
