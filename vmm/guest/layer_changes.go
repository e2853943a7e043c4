package guest

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"syscall"

	"sparkler/vmm/wire"
)

// stamp tells whether a file has changed. That of a folder holds its mode's type alone.
type stamp struct {
	mode              fs.FileMode
	inode             uint64
	size              int64
	modified, changed syscall.Timespec
}

// stamps lists the folders, files and symbolic links under root.
func stamps(root *os.Root) (map[string]stamp, error) {
	found := map[string]stamp{}
	return found, stampFolder(root, ".", found)
}

func stampFolder(folder *os.Root, name string, found map[string]stamp) error {
	if len(name) > syscall.PathMax {
		return fmt.Errorf("the path %.100s... is too long", name)
	}
	entries, err := fs.ReadDir(folder.FS(), ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		child := path.Join(name, entry.Name())
		switch entry.Type() {
		case fs.ModeDir:
			found[child] = stamp{mode: fs.ModeDir}
			inner, err := folder.OpenRoot(entry.Name())
			if err != nil {
				return err
			}
			if err := errors.Join(stampFolder(inner, child, found), inner.Close()); err != nil {
				return err
			}
		case 0, fs.ModeSymlink:
			info, err := folder.Lstat(entry.Name())
			if err != nil {
				return err
			}
			stat := info.Sys().(*syscall.Stat_t)
			found[child] = stamp{info.Mode(), stat.Ino, stat.Size, stat.Mtim, stat.Ctim}
		}
	}
	return nil
}

// sendChanges answers with what programs have done to the root of a build, as a layer.
func (l *layer) sendChanges(stream *wire.Stream) error {
	if l == nil {
		return errors.New("the sandbox is not building a template")
	}
	now, err := stamps(l.files)
	if err != nil {
		return err
	}
	if reply(stream, wire.Reply{}) == nil {
		out := bufio.NewWriterSize(stream, 32<<10)
		if l.writeChanges(out, now) == nil { // the host notices a layer without its end
			_ = out.Flush()
		}
	}
	return nil
}

func (l *layer) writeChanges(out io.Writer, now map[string]stamp) error {
	for _, name := range slices.Sorted(maps.Keys(l.before)) {
		parent := path.Dir(name)
		if _, kept := now[name]; !kept && (parent == "." || now[parent].mode.IsDir()) {
			if err := wire.WriteItem(out, wire.Item{Kind: wire.Deleted, Path: name}, nil); err != nil {
				return err
			}
		}
	}
	sent := map[uint64]string{}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if before, had := l.before[name]; !had || before != now[name] {
			if err := l.writeChange(out, name, now[name], sent); err != nil {
				return err
			}
		}
	}
	return wire.WriteItem(out, wire.Item{Kind: wire.End}, nil)
}

func (l *layer) writeChange(out io.Writer, name string, s stamp, sent map[uint64]string) error {
	switch {
	case s.mode.IsDir():
		return wire.WriteItem(out, wire.Item{Kind: wire.Folder, Path: name}, nil)
	case !s.mode.IsRegular():
		target, err := l.files.Readlink(name)
		if err != nil {
			return err
		}
		return wire.WriteItem(out, wire.Item{Kind: wire.Symlink, Path: name, Target: target}, nil)
	case sent[s.inode] != "":
		return wire.WriteItem(out, wire.Item{Kind: wire.HardLink, Path: name, Target: sent[s.inode]}, nil)
	}
	sent[s.inode] = name
	file, err := l.files.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return wire.WriteItem(out, wire.Item{Kind: wire.Regular, Path: name, Size: s.size, Executable: s.mode&0o111 != 0, Modified: s.modified.Sec}, file)
}
