package guest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// locate returns the folder that holds a path, and the path inside it. Going
// through the folder's os.Root keeps a program's symbolic links from leading out.
func (a *agent) locate(name string) (*os.Root, string, error) {
	top, rest, _ := strings.Cut(strings.TrimPrefix(path.Clean(name), "/"), "/")
	folder := a.folders["/"+top]
	if folder == nil || !path.IsAbs(name) {
		return nil, "", fmt.Errorf("%q is not under %s, %s, %s or %s", name, wire.WorkDir, wire.BuildDir, wire.DataDir, tmpDir)
	}
	return folder, path.Clean(rest), nil
}

func (a *agent) write(from io.Reader, w *wire.Write) error {
	for _, header := range w.Files {
		if err := a.writeFile(from, header); err != nil {
			return fmt.Errorf("write %s: %w", header.Path, err)
		}
	}
	return nil
}

func (a *agent) writeFile(from io.Reader, header wire.FileHeader) error {
	folder, name, err := a.locate(header.Path)
	if err != nil {
		return err
	}
	if err := folder.RemoveAll(name); err != nil {
		return err
	}
	if err := folder.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	mode := os.FileMode(0o644)
	if header.Executable {
		mode = 0o755
		a.writing.RLock()
		defer a.writing.RUnlock()
	}
	file, err := folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, from, header.Size)
	return errors.Join(err, file.Close())
}

func (a *agent) read(stream *wire.Stream, r *wire.Read) error {
	folder, name, err := a.locate(r.Path)
	if err != nil {
		return err
	}
	file, err := folder.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0) // it may be a FIFO
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", r.Path)
	case info.Size() > r.Max:
		return fmt.Errorf("%s has %d bytes, over the limit of %d", r.Path, info.Size(), r.Max)
	}
	if reply(stream, wire.Reply{Size: info.Size()}) == nil {
		_, _ = io.CopyN(stream, file, info.Size()) // the host notices a short file
	}
	return nil
}

func (a *agent) remove(r *wire.Remove) error {
	for _, target := range r.Paths {
		folder, name, err := a.locate(target)
		if err != nil {
			return err
		}
		if name == "." {
			err = empty(folder)
		} else {
			err = folder.RemoveAll(name)
		}
		if err != nil {
			return fmt.Errorf("remove %s: %w", target, err)
		}
	}
	return nil
}

func empty(folder *os.Root) error {
	entries, err := fs.ReadDir(folder.FS(), ".")
	for _, entry := range entries {
		err = errors.Join(err, folder.RemoveAll(entry.Name()))
	}
	return err
}
