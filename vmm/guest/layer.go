package guest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// A template's root is put together on mount points that are still empty.
const (
	layerMount = wire.DataDir
	layerFiles = layerMount + "/root"
	layerWork  = layerMount + "/work"
	newRoot    = wire.BuildDir

	maxLayerInodes = 1 << 20
)

// layer is a template on its way into a sandbox. A nil layer is none.
type layer struct {
	wire.Layer
	conn *os.File
	dir  tree // of Dir
	// files and before are the writable root of a build, and what it held at first.
	files  *os.Root
	before map[string]stamp
}

// These are set before the agent serves.
var (
	customRoot bool
	building   *layer // of a sandbox that builds a template
)

// awaitLayer waits until the host speaks, and returns the layer if it begins with one.
func awaitLayer(conn *os.File) (*layer, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return nil, err
	}
	var first [1]byte
	err = raw.Read(func(fd uintptr) bool {
		_, _, err := unix.Recvfrom(int(fd), first[:], unix.MSG_PEEK|unix.MSG_DONTWAIT)
		return !errors.Is(err, unix.EAGAIN)
	})
	if err != nil || wire.Tag(first[0]) != wire.TagLayer {
		return nil, err
	}
	l := &layer{conn: conn}
	return l, wire.ReadJSON(conn, wire.TagLayer, &l.Layer)
}

// user returns the id that programs run as. In a build it is root's, without a capability.
func (l *layer) user() int {
	if l != nil && l.Building {
		return 0
	}
	return wire.UID
}

// hold takes the host's folder while the agent can still reach it.
func (l *layer) hold() (err error) {
	if l != nil && l.Dir != "" {
		l.dir, err = cloneTree(l.Dir, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NODEV)
		l.dir.path = layerFiles
	}
	return err
}

// apply makes the template's root the sandbox's. It comes after the host's file
// system is out of reach, so no link of the template leads there.
func (l *layer) apply(hide []string) error {
	if l == nil {
		return nil
	}
	if err := l.enter(hide); err != nil {
		return fmt.Errorf("enter the template: %w", err)
	}
	customRoot, baseEnv = true, environment(l.Env)
	if l.Building {
		building = l
	}
	if l.Dir != "" {
		return nil
	}
	_, err := l.conn.Write([]byte{1})
	return err
}

func (l *layer) enter(hide []string) error {
	if err := l.receive(); err != nil {
		return err
	}
	var err error
	if l.Whole || l.Building {
		err = mount(layerFiles, newRoot, "", unix.MS_BIND, "")
	} else {
		err = mountTmpfs(newRoot, 1<<20)
	}
	if err == nil && !l.Whole {
		err = (&merger{writable: l.Building}).mergeRoot()
	}
	if err != nil {
		return err
	}
	if l.Building {
		if l.before, err = stamps(l.files); err != nil {
			return err
		}
	}
	for _, dir := range []string{"/proc", "/dev", "/sys"} {
		if err := mount(dir, newRoot+dir, "", unix.MS_BIND|unix.MS_REC, ""); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err := unix.Chdir(newRoot); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return fmt.Errorf("change root: %w", err)
	}
	if err := errors.Join(unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/"), l.hideAgain(hide)); err != nil {
		return err
	}
	if l.Building {
		return pretendRoot()
	}
	return readOnly("/")
}

// hideAgain covers the hidden folders, since an overlay shows what lies under a mount.
func (l *layer) hideAgain(hide []string) error {
	if l.Whole {
		return nil
	}
	for _, dir := range hide {
		err := unix.Mount("tmpfs", dir, "tmpfs", unix.MS_RDONLY, "size=4k,mode=555")
		// With these, the template has covered the folder itself, or no program can reach it.
		if err != nil && !slices.Contains([]error{unix.ENOENT, unix.ENOTDIR, unix.ELOOP, unix.EACCES}, err) {
			return fmt.Errorf("hide %s: %w", dir, err)
		}
	}
	return nil
}

// receive puts the template's files at layerFiles.
func (l *layer) receive() (err error) {
	options := fmt.Sprintf("size=%d,nr_inodes=%d,mode=755", l.Room+1<<20, maxLayerInodes)
	if err := mount("tmpfs", layerMount, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, options); err != nil {
		return err
	}
	if l.Dir != "" {
		return l.dir.attach("")
	}
	if err := os.Mkdir(layerFiles, 0o755); err != nil {
		return err
	}
	if l.files, err = os.OpenRoot(layerFiles); err != nil {
		return err
	}
	return wire.Unpack(l.files, l.conn)
}

// pretendRoot has every change of owner or user succeed and do nothing, here and
// in all descendants. A sandbox has one user, and installers expect many.
func pretendRoot() error {
	calls := []uint32{
		unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_SETUID, unix.SYS_SETGID, unix.SYS_SETREUID, unix.SYS_SETREGID,
		unix.SYS_SETRESUID, unix.SYS_SETRESGID, unix.SYS_SETGROUPS,
	}
	if runtime.GOARCH == "amd64" {
		const chown, lchown = 92, 94 // which newer architectures lack
		calls = append(calls, chown, lchown)
	}
	filter := slices.Concat(load(callField), oneOf(calls, unix.SECCOMP_RET_ERRNO), answer(allow))
	header := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&header)))
	if errno != 0 {
		return fmt.Errorf("pretend to be root: %w", errno)
	}
	return nil
}
