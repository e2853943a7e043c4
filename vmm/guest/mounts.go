package guest

import (
	"errors"
	"fmt"
	"os"
	"path"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

const (
	tmpDir = "/tmp"
	shmDir = "/dev/shm"
	// maxInodes bounds the kernel memory that empty files can take.
	maxInodes = 20000
	// hostFiles bounds what the host can store before any limit is known.
	hostFiles = 1 << 30
)

var devices = []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"}

// mountFolders gives the sandbox its writable folders and opens them for the agent.
func mountFolders() (map[string]*os.Root, error) {
	scratch := func() error { return mountScratch(hostFiles, wire.WorkDir, wire.BuildDir, shmDir) }
	if err := errors.Join(keepingWorkspace(scratch), mountTmpfs(wire.DataDir, hostFiles)); err != nil {
		return nil, err
	}
	folders := map[string]*os.Root{}
	for _, dir := range append(workspace(), wire.WorkDir, wire.BuildDir, wire.DataDir, tmpDir) {
		root, err := os.OpenRoot(dir)
		if err != nil {
			return nil, err
		}
		folders[dir] = root
	}
	return folders, nil
}

// mountScratch covers /tmp, the workspace and dirs with empty folders of one file system, so
// that one size limits them together.
func mountScratch(size int64, dirs ...string) error {
	if err := mountTmpfs(tmpDir, size); err != nil {
		return err
	}
	for _, dir := range append(append(dirs, workspace()...), tmpDir) { // /tmp goes last, since it covers the others' sources
		source := path.Join(tmpDir, path.Base(dir))
		if err := os.Mkdir(source, 0o755); err != nil {
			return err
		}
		if err := mount(source, dir, "", unix.MS_BIND, ""); err != nil {
			return err
		}
	}
	return nil
}

// resizeScratch limits the sandbox's own folders. If they already hold more
// than size, they are limited to what they hold.
func resizeScratch(size int64) error {
	var stat unix.Statfs_t
	if err := unix.Statfs(tmpDir, &stat); err != nil {
		return err
	}
	used := int64(stat.Blocks-stat.Bfree) * int64(stat.Bsize)
	err := mount("", tmpDir, "", unix.MS_REMOUNT|unix.MS_NOSUID|unix.MS_NODEV, fmt.Sprintf("size=%d", max(size, used)))
	if errors.Is(err, unix.EINVAL) {
		return nil // another process filled it further meanwhile, under the limit that it had
	}
	return err
}

// mountExchange relies on a bind mount being as read-only as its source.
func mountExchange() error {
	if _, err := os.Stat(wire.InputDir); err != nil {
		return fmt.Errorf(`this root has no %s; "sparkler image build" makes one that has`, wire.InputDir)
	}
	return errors.Join(mount(wire.DataDir, wire.InputDir, "", unix.MS_BIND, ""), mount(wire.OutputSource, wire.OutputDir, "", unix.MS_BIND, ""))
}

func mountTmpfs(dir string, size int64) error {
	return mount("tmpfs", dir, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, fmt.Sprintf("size=%d,nr_inodes=%d,mode=755", size, maxInodes))
}

// cloneDevices takes the harmless devices from the present /dev.
func cloneDevices() (trees []tree, err error) {
	for _, device := range devices {
		t, err := cloneTree(device, unix.MOUNT_ATTR_RDONLY)
		if err != nil {
			return nil, err
		}
		trees = append(trees, t)
	}
	return trees, nil
}

// fillDev makes /dev under root, which must be writable.
func fillDev(root string, trees []tree) error {
	for _, t := range trees {
		if err := t.attach(root); err != nil {
			return err
		}
	}
	err := errors.Join(os.Mkdir(root+"/dev/pts", 0o755), os.Mkdir(root+shmDir, 0o755))
	for name, target := range map[string]string{
		"ptmx": "pts/ptmx", "fd": "/proc/self/fd",
		"stdin": "/proc/self/fd/0", "stdout": "/proc/self/fd/1", "stderr": "/proc/self/fd/2",
	} {
		err = errors.Join(err, os.Symlink(target, root+"/dev/"+name))
	}
	return err
}

// tree is a detached copy of the mounts at a path.
type tree struct {
	path string
	fd   int
}

func cloneTree(name string, attributes uint64) (tree, error) {
	fd, err := unix.OpenTree(unix.AT_FDCWD, name, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC|unix.AT_RECURSIVE)
	if err == nil {
		err = unix.MountSetattr(fd, "", unix.AT_EMPTY_PATH|unix.AT_RECURSIVE,
			&unix.MountAttr{Attr_set: attributes | unix.MOUNT_ATTR_NOSUID, Propagation: unix.MS_PRIVATE})
	}
	if err != nil {
		return tree{}, fmt.Errorf("mount %s: %w", name, err)
	}
	return tree{name, fd}, nil
}

// attach mounts the tree at its own path under root.
func (t tree) attach(root string) error {
	defer func() { _ = unix.Close(t.fd) }()
	target := root + t.path
	var stat unix.Stat_t
	err := errors.Join(unix.Fstat(t.fd, &stat), os.MkdirAll(path.Dir(target), 0o755))
	switch {
	case err != nil:
	case stat.Mode&unix.S_IFMT == unix.S_IFDIR:
		err = os.Mkdir(target, 0o755)
	default:
		err = unix.Mknod(target, unix.S_IFREG|0o644, 0)
	}
	if err == nil {
		err = unix.MoveMount(t.fd, "", unix.AT_FDCWD, target, unix.MOVE_MOUNT_F_EMPTY_PATH)
	}
	if err != nil {
		return fmt.Errorf("mount %s: %w", t.path, err)
	}
	return nil
}

func readOnly(dir string) error {
	if err := unix.MountSetattr(unix.AT_FDCWD, dir, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY}); err != nil {
		return fmt.Errorf("make %s read-only: %w", dir, err)
	}
	return nil
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mount %s: %w", target, err)
	}
	return nil
}
