package wire

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"time"
)

// These tags are fixed, since items are stored as well as sent.
const (
	// TagLayer is no kind of frame, so the first byte of a connection tells the two apart.
	TagLayer Tag = 'L'
	TagItem  Tag = 'E'
)

// OwnDirs are mount points of every sandbox, so a template can put nothing in them.
var OwnDirs = []string{WorkDir, BuildDir, DataDir, "/tmp", "/dev", "/proc", "/sys"}

// Layer gives a sandbox a template's files. It is sent to a new agent before the first frame.
type Layer struct {
	// Whole makes the files the whole root. Otherwise they lie over the back end's own.
	Whole bool `json:",omitempty"`
	// Building makes the root writable, and has programs take themselves for root.
	Building bool     `json:",omitempty"`
	Env      []string `json:",omitempty"`
	// Dir is the host's folder with the files. Without one, their items follow,
	// and the agent answers with one byte when the root is in place.
	Dir string `json:",omitempty"`
	// Room is how many bytes the root may hold in memory.
	Room int64 `json:",omitempty"`
}

// Kind says what an Item is.
type Kind string

// The kinds of item. There is none for a device, and no mode or owner but Executable.
const (
	Folder   Kind = "folder"
	Regular  Kind = "file"
	Symlink  Kind = "symlink"
	HardLink Kind = "link"    // another name of the Regular at Target
	Deleted  Kind = "deleted" // removes what earlier layers have at Path
	Emptied  Kind = "emptied" // removes what earlier layers have within Path
	End      Kind = "end"
)

// Item is one name in a layer. Size bytes follow it.
type Item struct {
	Kind Kind
	// Path is relative to the root.
	Path       string `json:",omitempty"`
	Target     string `json:",omitempty"`
	Size       int64  `json:",omitempty"`
	Executable bool   `json:",omitempty"`
	// Modified is in Unix seconds. Python checks its compiled files against it.
	Modified int64 `json:",omitempty"`
}

// WriteItem sends an item with its content.
func WriteItem(w io.Writer, e Item, content io.Reader) error {
	if err := WriteJSON(w, TagItem, e); err != nil || e.Size == 0 {
		return err
	}
	_, err := io.CopyN(w, content, e.Size)
	return cutShort(err)
}

// ReadItem reads an item, and leaves its content to the caller.
func ReadItem(r io.Reader) (e Item, err error) {
	if err := ReadJSON(r, TagItem, &e); err != nil {
		return e, cutShort(err)
	}
	if e.Size < 0 || e.Size > 0 && e.Kind != Regular {
		return e, fmt.Errorf("%w: an item of %d bytes", ErrProtocol, e.Size)
	}
	return e, nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

// Unpack makes the items of r in an empty folder, up to End. It follows no
// link: each item must be new, and lie in a folder that an earlier one made.
func Unpack(root *os.Root, r io.Reader) error {
	made := map[string]Kind{".": Folder}
	for {
		e, err := ReadItem(r)
		if err != nil || e.Kind == End {
			return err
		}
		if !fs.ValidPath(e.Path) || made[e.Path] != "" || made[path.Dir(e.Path)] != Folder || e.Kind == HardLink && made[e.Target] != Regular {
			return fmt.Errorf("%w: the item %.200q is out of place", ErrProtocol, e.Path)
		}
		made[e.Path] = e.Kind
		if err := unpackItem(root, e, r); err != nil {
			return err
		}
	}
}

func unpackItem(root *os.Root, e Item, content io.Reader) error {
	switch e.Kind {
	case Folder:
		if err := root.Mkdir(e.Path, 0o755); err != nil {
			return err
		}
		return root.Chmod(e.Path, 0o755) // whatever the umask
	case Symlink:
		return root.Symlink(e.Target, e.Path)
	case HardLink:
		return root.Link(e.Target, e.Path)
	case Regular:
		file, err := root.OpenFile(e.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err != nil {
			return err
		}
		mode := fs.FileMode(0o644)
		if e.Executable {
			mode = 0o755
		}
		_, err = io.CopyN(file, content, e.Size)
		return errors.Join(cutShort(err), file.Chmod(mode), file.Close(), root.Chtimes(e.Path, time.Time{}, time.Unix(e.Modified, 0)))
	}
	return fmt.Errorf("%w: an item of kind %.20q", ErrProtocol, e.Kind)
}
