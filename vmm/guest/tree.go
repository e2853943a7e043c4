package guest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// workspace lists wire.Workspace, unless the root has no such folder to mount it on.
func workspace() []string {
	if info, err := os.Lstat(wire.Workspace); err != nil || !info.IsDir() || building != nil {
		return nil
	}
	return []string{wire.Workspace}
}

// keepingWorkspace calls cover, and copies what the root had in wire.Workspace to the folder that hides it.
func keepingWorkspace(cover func() error) error {
	if workspace() == nil {
		return cover()
	}
	given, err := os.OpenRoot(wire.Workspace)
	if err != nil {
		return err
	}
	defer func() { _ = given.Close() }()
	if err := cover(); err != nil {
		return err
	}
	return os.CopyFS(wire.Workspace, given.FS())
}

// tree always replies, and never with a wire.Reply.
func (a *agent) tree(stream *wire.Stream, t *wire.Tree) error {
	folder, name, err := a.locate(t.Path)
	if err == nil {
		err = a.operate(stream, t, folder, name)
	}
	if err != nil {
		errno, _ := errors.AsType[unix.Errno](err)
		_ = wire.WriteJSON(stream, wire.TagReply, wire.TreeReply{Error: err.Error(), Errno: int(errno)})
	}
	return nil
}

// operate returns an error only if it has not replied.
func (a *agent) operate(stream *wire.Stream, t *wire.Tree, folder *os.Root, name string) (err error) {
	switch t.Op {
	case wire.TreeList:
		return sendList(stream, folder, name)
	case wire.TreeGet:
		return sendContent(stream, folder, name)
	case wire.TreeWatch:
		return sendChanges(stream, folder, name)
	case wire.TreePut:
		err = a.put(stream, t, folder, name)
	case wire.TreeMkdir:
		err = folder.MkdirAll(name, 0o755)
	case wire.TreeMove:
		name, err = a.move(folder, name, t.To)
	case wire.TreeStat:
	default:
		err = fmt.Errorf("unknown operation %q", t.Op)
	}
	if err != nil {
		return err
	}
	info, err := describe(folder, name)
	if err == nil {
		_ = wire.WriteJSON(stream, wire.TagReply, wire.TreeReply{Entry: info})
	}
	return err
}

// describe follows a link, unless that leads nowhere or out of the folder.
func describe(folder *os.Root, name string) (wire.Entry, error) {
	info, err := folder.Stat(name)
	if err != nil {
		if info, err = folder.Lstat(name); err != nil {
			return wire.Entry{}, err
		}
	}
	return wire.Entry{Name: path.Base(name), Size: info.Size(), Mode: info.Mode(), Modified: info.ModTime()}, nil
}

func sendList(stream *wire.Stream, folder *os.Root, name string) error {
	dir, err := folder.OpenFile(name, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	names, err := dir.Readdirnames(-1)
	if err != nil {
		return err
	}
	var entries []wire.Entry
	for _, child := range names {
		if entry, err := describe(folder, path.Join(name, child)); err == nil { // it may be gone already
			entries = append(entries, entry)
		}
	}
	_ = wire.WriteJSON(stream, wire.TagReply, wire.TreeReply{Entry: wire.Entry{Size: int64(len(entries))}})
	for _, entry := range entries {
		_ = wire.WriteJSON(stream, wire.TagReply, entry)
	}
	return nil
}

// openRegular does not wait for the other end of a FIFO.
func openRegular(folder *os.Root, name string, flags int) (*os.File, fs.FileInfo, error) {
	file, err := folder.OpenFile(name, flags|unix.O_NONBLOCK, 0o644)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = unix.EISDIR
	case !info.Mode().IsRegular():
		err = unix.ENXIO
	default:
		return file, info, nil
	}
	_ = file.Close()
	return nil, nil, err
}

func sendContent(stream *wire.Stream, folder *os.Root, name string) error {
	file, info, err := openRegular(folder, name, os.O_RDONLY)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if wire.WriteJSON(stream, wire.TagReply, wire.TreeReply{Entry: wire.Entry{Size: info.Size(), Mode: info.Mode()}}) == nil {
		_, _ = io.CopyN(stream, file, info.Size()) // the host notices a short file
	}
	return nil
}

// put reserves the room first, so that a full disk leaves the old content whole.
func (a *agent) put(from io.Reader, t *wire.Tree, folder *os.Root, name string) error {
	if err := errors.Join(resizeScratch(t.Disk), folder.MkdirAll(path.Dir(name), 0o755)); err != nil {
		return err
	}
	_, missing := folder.Lstat(name)
	flags := os.O_WRONLY | os.O_CREATE
	if t.Exclusive {
		flags |= os.O_EXCL
	}
	file, _, err := openRegular(folder, name, flags)
	if err != nil {
		return err
	}
	if t.Size > 0 {
		err = withFD(file, func(fd int) error {
			for {
				if err := unix.Fallocate(fd, unix.FALLOC_FL_KEEP_SIZE, 0, t.Size); !errors.Is(err, unix.EINTR) {
					return err
				}
			}
		})
	}
	if err == nil {
		_, err = io.CopyN(file, from, t.Size)
	}
	if err == nil {
		err = file.Truncate(t.Size)
	}
	if err == nil && t.Mode != nil {
		err = file.Chmod(*t.Mode)
	}
	if err = errors.Join(err, file.Close()); err != nil && missing != nil {
		_ = folder.Remove(name)
	}
	return err
}

func (a *agent) move(folder *os.Root, name, to string) (string, error) {
	other, target, err := a.locate(to)
	if err != nil {
		return "", err
	}
	if other != folder {
		return "", unix.EXDEV
	}
	if err := folder.MkdirAll(path.Dir(target), 0o755); err != nil {
		return "", err
	}
	return target, folder.Rename(name, target)
}
