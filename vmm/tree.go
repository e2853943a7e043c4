package vmm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"time"

	"sparkler/vmm/wire"
)

// Workspace is the folder of a sandbox that is lent out whole.
const Workspace = wire.Workspace

// maxEntries is more than a sandbox's folders hold.
const maxEntries = 50_000

type (
	// Entry describes a file or folder.
	Entry = wire.Entry
	// Change is something that happened under a watched path.
	Change = wire.Change
)

// PathError is the agent's refusal of a path. Errno is 0 for one that leads out of the sandbox's folders.
type PathError struct {
	Errno  syscall.Errno
	reason string
}

func (e PathError) Error() string { return fmt.Sprintf("sandbox: %.500s", e.reason) }

// Unwrap lets errors.Is find fs.ErrNotExist and its like.
func (e PathError) Unwrap() error { return e.Errno }

// tree sends a request with its content, and returns the stream once the agent has agreed.
func (s *Sandbox) tree(ctx context.Context, t wire.Tree, content io.Reader) (*wire.Stream, Entry, error) {
	var reply wire.TreeReply
	stream, err := s.open(ctx, wire.Request{Tree: &t}, func(stream *wire.Stream) error {
		if content != nil {
			_, _ = io.CopyN(stream, content, t.Size) // the reply says why the agent stopped reading
			stream.CloseWrite()
		}
		if err := wire.ReadJSON(stream, wire.TagReply, &reply); err != nil || reply.Error == "" {
			return err
		}
		return PathError{syscall.Errno(reply.Errno), reply.Error}
	})
	return stream, reply.Entry, err
}

func (s *Sandbox) ask(ctx context.Context, t wire.Tree, content io.Reader) (Entry, error) {
	stream, entry, err := s.tree(ctx, t, content)
	if err == nil {
		stream.Close()
	}
	return entry, err
}

// Stat describes what is at a path.
func (s *Sandbox) Stat(ctx context.Context, path string) (Entry, error) {
	return s.ask(ctx, wire.Tree{Op: wire.TreeStat, Path: path}, nil)
}

// Mkdir makes a folder and those above it.
func (s *Sandbox) Mkdir(ctx context.Context, path string) error {
	_, err := s.ask(ctx, wire.Tree{Op: wire.TreeMkdir, Path: path}, nil)
	return err
}

// Move renames a file or folder within its top folder.
func (s *Sandbox) Move(ctx context.Context, from, to string) error {
	_, err := s.ask(ctx, wire.Tree{Op: wire.TreeMove, Path: from, To: to}, nil)
	return err
}

// Upload is the content of a file.
type Upload struct {
	Content io.Reader
	Size    int64
	// Mode, if nil, is left as it is, or 0644 for a new file.
	Mode *fs.FileMode
	// Exclusive refuses to replace a file.
	Exclusive bool
}

// Put writes a file and makes its folders. If that would take the sandbox's files past disk bytes, it changes no file.
func (s *Sandbox) Put(ctx context.Context, path string, u Upload, disk int64) error {
	_, err := s.ask(ctx, wire.Tree{Op: wire.TreePut, Path: path, Size: u.Size, Disk: disk, Mode: u.Mode, Exclusive: u.Exclusive}, u.Content)
	return err
}

// Get calls use with the content of a regular file, which is read only as fast as use reads it.
func (s *Sandbox) Get(ctx context.Context, path string, use func(content io.Reader, size int64) error) error {
	stream, entry, err := s.tree(ctx, wire.Tree{Op: wire.TreeGet, Path: path}, nil)
	if err != nil {
		return err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	size := max(entry.Size, 0)
	return use(&download{stream, size}, size)
}

// download is a file on its way from an agent, which may stall or send less than it promised.
type download struct {
	stream *wire.Stream
	left   int64
}

func (d *download) Read(p []byte) (int, error) {
	if d.left == 0 {
		return 0, io.EOF
	}
	silence := time.AfterFunc(Scale(callTimeout), d.stream.Close)
	n, err := d.stream.Read(p[:min(int64(len(p)), d.left)])
	if d.left -= int64(n); !silence.Stop() {
		err = errSilent
	} else if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}

// List describes what a folder holds, in no order.
func (s *Sandbox) List(ctx context.Context, path string) ([]Entry, error) {
	const longestName = 3 * 255 // where each byte was replaced as not UTF-8
	ctx, cancel := context.WithTimeoutCause(ctx, Scale(callTimeout), errSilent)
	defer cancel()
	stream, count, err := s.tree(ctx, wire.Tree{Op: wire.TreeList, Path: path}, nil)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	entries := make([]Entry, min(max(count.Size, 0), maxEntries))
	for i := range entries {
		if err := wire.ReadJSON(stream, wire.TagReply, &entries[i]); err != nil {
			return nil, s.explain(ctx, err)
		}
		// A caller may join the name to a path of the host's.
		if name := entries[i].Name; len(name) > longestName || name == "." || !fs.ValidPath(name) || strings.ContainsAny(name, "/\x00") {
			return nil, fmt.Errorf("%w: the name %.200q", wire.ErrProtocol, name)
		}
	}
	return entries, nil
}

// Watch follows a file, or a folder and all below it, until ctx ends. Each call of next waits for a change.
func (s *Sandbox) Watch(ctx context.Context, path string) (next func() (Change, error), err error) {
	stream, _, err := s.tree(ctx, wire.Tree{Op: wire.TreeWatch, Path: path}, nil)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, stream.Close)
	return func() (change Change, err error) {
		if err = wire.ReadJSON(stream, wire.TagReply, &change); err != nil {
			err = s.explain(ctx, err)
		}
		return change, err
	}, nil
}
