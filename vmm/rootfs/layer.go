package rootfs

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

const (
	maxPath  = 1024
	maxName  = 255
	maxDepth = 64
	// itemCost is what the kernel keeps for a name, rounded up.
	itemCost = 1024
	pageSize = 4096
)

// Source gives the items of a layer one after another, up to wire.End. The content of each is read before the next.
type Source func() (wire.Item, io.Reader, error)

// Items returns the source of a stream in the format of package wire.
func Items(r io.Reader) Source {
	return func() (wire.Item, io.Reader, error) {
		item, err := wire.ReadItem(r)
		return item, r, err
	}
}

func cost(item wire.Item) int64 {
	return itemCost + (min(item.Size, MaxSize)+pageSize-1)/pageSize*pageSize
}

// AddLayer checks and stores a layer, and returns its name.
func (s *Store) AddLayer(next Source) (layer string, err error) {
	scratch, err := s.scratch()
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", err
	}
	defer func() { _, _ = file.Close(), os.Remove(scratch) }()
	left, err := s.roomForLayer()
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	out := bufio.NewWriterSize(io.MultiWriter(file, hash), 64<<10)
	if err := copyChecked(out, next, left); err != nil {
		return "", err
	}
	if err := errors.Join(out.Flush(), file.Sync()); err != nil {
		return "", err
	}
	layer = hex.EncodeToString(hash.Sum(nil))
	return layer, s.commit(scratch, layersDir, layer)
}

func copyChecked(out io.Writer, next Source, left room) error {
	var size int64
	for range maxItems {
		item, content, err := next()
		if err != nil {
			return err
		}
		if item.Kind == wire.End {
			return wire.WriteItem(out, wire.Item{Kind: wire.End}, nil)
		}
		if item, err = checked(item); err != nil {
			return err
		}
		size += cost(item)
		if left.bytes -= item.Size + int64(len(item.Path)+len(item.Target)) + 100; size > MaxSize {
			return refusef("the files take more than %d MB", MaxSize/vmm.MB)
		} else if left.bytes < 0 {
			return left.full
		}
		if err := wire.WriteItem(out, item, content); err != nil {
			return err
		}
	}
	return refusef("there are more than %d files", maxItems)
}

// checked returns an item with its paths cleaned, and nothing that its kind does not have.
func checked(item wire.Item) (clean wire.Item, err error) {
	clean.Kind = item.Kind
	if clean.Path, err = cleanPath(item.Path); err != nil {
		return clean, err
	}
	switch item.Kind {
	case wire.Folder, wire.Emptied:
		return clean, nil
	case wire.Deleted:
	case wire.Regular:
		clean.Size, clean.Executable, clean.Modified = max(item.Size, 0), item.Executable, min(max(item.Modified, 0), 1<<32)
	case wire.HardLink:
		clean.Target, err = cleanPath(item.Target)
	case wire.Symlink:
		if clean.Target = item.Target; item.Target == "" || !plain(item.Target) {
			err = refusef("the link %.200q leads to no usable path", item.Path)
		}
	default:
		err = refusef("%.200q is no file, folder or link", item.Path)
	}
	if err == nil && clean.Path == "" {
		err = Refusal("the root itself can only be a folder")
	}
	return clean, err
}

func plain(name string) bool {
	return len(name) <= maxPath && utf8.ValidString(name) && !strings.Contains(name, "\x00")
}

// cleanPath returns a path as seen from the root, above which ".." does not lead.
func cleanPath(name string) (string, error) {
	clean := path.Clean("/" + name)[1:]
	parts := strings.Split(clean, "/")
	if !plain(clean) || len(parts) > maxDepth || slices.ContainsFunc(parts, func(part string) bool { return len(part) > maxName }) {
		return "", refusef("the path %.200q is too long, too deep or not UTF-8", name)
	}
	return clean, nil
}

// used adds up the stored layers.
func (s *Store) used() (total int64) {
	entries, _ := os.ReadDir(s.path(layersDir, ""))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			total += info.Size()
		}
	}
	return total
}

func (s *Store) touch(layer string) error {
	return os.Chtimes(s.path(layersDir, layer), time.Time{}, time.Now())
}

// scan calls visit for each item of a stored layer, with the place of its content in the layer's file.
func (s *Store) scan(layer string, visit func(item wire.Item, offset int64) error) error {
	file, err := s.openLayer(layer)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for {
		item, err := wire.ReadItem(file)
		if err != nil || item.Kind == wire.End {
			return err
		}
		end, err := file.Seek(item.Size, io.SeekCurrent)
		if err != nil {
			return err
		}
		if err := visit(item, end-item.Size); err != nil {
			return err
		}
	}
}

func (s *Store) openLayer(layer string) (*os.File, error) {
	if !s.HasLayer(layer) {
		return nil, ErrMissing
	}
	return os.Open(s.path(layersDir, layer))
}
