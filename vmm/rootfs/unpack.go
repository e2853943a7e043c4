package rootfs

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

// sendTime bounds the sending of a version to an agent.
const sendTime = 10 * time.Minute

// openFiles are the layers that contents are read from.
type openFiles map[string]*os.File

func (f openFiles) close() {
	for _, file := range f {
		_ = file.Close()
	}
}

func (s *Store) reader(c *content, files openFiles) (io.Reader, error) {
	if c.item.Size == 0 {
		return strings.NewReader(c.extra), nil
	}
	if files[c.layer] == nil {
		file, err := s.openLayer(c.layer)
		if err != nil {
			return nil, err
		}
		files[c.layer] = file
	}
	return io.MultiReader(io.NewSectionReader(files[c.layer], c.offset, c.item.Size), strings.NewReader(c.extra)), nil
}

func (s *Store) read(c *content) (string, error) {
	files := openFiles{}
	defer files.close()
	r, err := s.reader(c, files)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(r)
	return string(text), err
}

// write sends what a root's layers come to, as wire.Unpack takes it.
func (s *Store) write(w io.Writer, root Root) error {
	t, err := s.combine(root)
	if err != nil {
		return err
	}
	files, sent, out := openFiles{}, map[*content]string{}, bufio.NewWriterSize(w, 64<<10)
	defer files.close()
	err = t.top.each("", func(name string, n *node) error {
		switch {
		case n.children != nil:
			return wire.WriteItem(out, wire.Item{Kind: wire.Folder, Path: name}, nil)
		case n.file == nil:
			return wire.WriteItem(out, wire.Item{Kind: wire.Symlink, Path: name, Target: n.target}, nil)
		case sent[n.file] != "":
			return wire.WriteItem(out, wire.Item{Kind: wire.HardLink, Path: name, Target: sent[n.file]}, nil)
		}
		sent[n.file] = name
		r, err := s.reader(n.file, files)
		if err != nil {
			return err
		}
		item := n.file.item
		item.Kind, item.Path, item.Size = wire.Regular, name, item.Size+int64(len(n.file.extra))
		return wire.WriteItem(out, item, r)
	})
	if err != nil {
		return err
	}
	return errors.Join(wire.WriteItem(out, wire.Item{Kind: wire.End}, nil), out.Flush())
}

// Send gives a new agent a root to keep in memory, and waits until it is in place.
// With spare bytes, the sandbox is one that builds. If ctx ends first, agent is closed.
func (s *Store) Send(ctx context.Context, agent io.ReadWriteCloser, root Root, spare int64) error {
	ctx, cancel := context.WithTimeout(ctx, vmm.Scale(sendTime))
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = agent.Close() })()
	if err := wire.WriteJSON(agent, wire.TagLayer, wire.Layer{Whole: root.Whole, Building: spare > 0, Env: root.Env, Room: root.Size + spare}); err != nil {
		return err
	}
	if err := s.write(agent, root); err != nil {
		return err
	}
	_, err := io.ReadFull(agent, make([]byte, 1))
	return err
}

// Unpack returns the open folder of a version's files, which it makes on first
// use. The folder is not swept until it is closed.
func (s *Store) Unpack(ctx context.Context, version string) (*os.File, error) {
	root, err := s.Load(version)
	if err != nil {
		return nil, err
	}
	for {
		dir, err := os.Open(s.path(treesDir, version))
		if err == nil {
			// Sweep moves a folder away while it holds the lock.
			if err := unix.Flock(int(dir.Fd()), unix.LOCK_SH); err != nil {
				return nil, errors.Join(err, dir.Close())
			}
			held, _ := dir.Stat()
			if now, err := os.Stat(dir.Name()); err == nil && os.SameFile(held, now) {
				return dir, nil
			}
			_ = dir.Close()
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		attempt, _ := s.unpacking.LoadOrStore(version, sync.OnceValue(func() error {
			defer s.unpacking.Delete(version)
			return s.unpack(version, root)
		}))
		if err := attempt.(func() error)(); err != nil {
			return nil, err
		}
	}
}

func (s *Store) unpack(version string, root Root) error {
	scratch, err := s.scratch()
	if err != nil {
		return err
	}
	if err := s.checkRoomToUnpack(root); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := errors.Join(os.Mkdir(scratch, 0o755), os.Chmod(scratch, 0o755)); err != nil {
		return err
	}
	folder, err := os.OpenRoot(scratch)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	r, w := io.Pipe()
	var writer sync.WaitGroup
	writer.Go(func() { _ = w.CloseWithError(s.write(w, root)) })
	err = wire.Unpack(folder, r)
	_ = r.Close()
	if writer.Wait(); err != nil {
		return err
	}
	if err := s.commit(scratch, treesDir, version); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil // another process was first
}
