package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"syscall"

	"sparkler/classroom"
	"sparkler/vmm"
)

const (
	// MaxRead is the largest file that ReadFile returns. Download has no limit.
	MaxRead = 16 * vmm.MB
	maxPath = 4096
	// maxFiling keeps file requests within the streams that the agent has left.
	maxFiling = 8
)

// Resolve returns the absolute form of a path that file requests may reach. A relative one starts at the workspace.
func Resolve(name string) (string, error) {
	if name == "" || len(name) > maxPath || strings.Contains(name, "\x00") {
		return "", classroom.Errorf(InvalidPath, "A path needs from 1 to %d bytes, and no zero byte.", maxPath)
	}
	if !path.IsAbs(name) {
		name = vmm.Workspace + "/" + name
	}
	name = path.Clean(name)
	if !strings.HasPrefix(name+"/", vmm.Workspace+"/") && !strings.HasPrefix(name+"/", "/tmp/") {
		return "", classroom.Errorf(PathNotAllowed, "The path %.200q is not under %s or /tmp. A command can read the rest.", name, vmm.Workspace)
	}
	return name, nil
}

// onPath is reach in its turn among the sandbox's file requests.
func (s *Sandbox) onPath(ctx context.Context, name string, use func(box *vmm.Sandbox, name string) error) error {
	select {
	case s.filing <- struct{}{}:
		defer func() { <-s.filing }()
		return s.reach(name, use)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// reach calls use with the machine and the resolved path, and words its error.
func (s *Sandbox) reach(name string, use func(box *vmm.Sandbox, name string) error) error {
	name, err := Resolve(name)
	if err != nil {
		return err
	}
	lent, err := s.lent()
	if err != nil {
		return err
	}
	err = use(lent.Sandbox, name)
	refusal, refused := errors.AsType[vmm.PathError](err)
	if !refused {
		return s.explain(err)
	}
	switch refusal.Errno {
	case syscall.ENOENT:
		return classroom.Errorf(FileNotFound, "There is no file or folder %.200q.", name)
	case syscall.EEXIST:
		return classroom.Errorf(FileExists, "There is already a file at %.200q, or on the way to it.", name)
	case syscall.ENOSPC, syscall.EFBIG:
		return classroom.Errorf(DiskFull, "There is no room for %.200q: the sandbox holds %d MB, in at most 20,000 files.", name, s.Info().Disk/vmm.MB)
	case syscall.EMFILE:
		return classroom.Errorf(OverQuota, "The host is at its limit of watches, which is fs.inotify.max_user_instances.")
	case syscall.ENXIO:
		return classroom.Errorf(InvalidPath, "The path %.200q is not a regular file.", name)
	case 0:
		return classroom.Errorf(PathNotAllowed, "The path %.200q cannot be followed: a link on it is absolute or leads out of its top folder (%v).", name, refusal)
	}
	return classroom.Errorf(InvalidPath, "The path %.200q cannot be used: %v.", name, refusal.Errno)
}

// Stat describes a file or folder.
func (s *Sandbox) Stat(ctx context.Context, name string) (entry vmm.Entry, err error) {
	err = s.onPath(ctx, name, func(box *vmm.Sandbox, name string) (err error) {
		entry, err = box.Stat(ctx, name)
		return err
	})
	return entry, err
}

// List describes what a folder holds, by name.
func (s *Sandbox) List(ctx context.Context, name string) (entries []vmm.Entry, err error) {
	err = s.onPath(ctx, name, func(box *vmm.Sandbox, name string) (err error) {
		entries, err = box.List(ctx, name)
		return err
	})
	slices.SortFunc(entries, func(a, b vmm.Entry) int { return cmp.Compare(a.Name, b.Name) })
	return entries, err
}

// Mkdir makes a folder and those above it.
func (s *Sandbox) Mkdir(ctx context.Context, name string) error {
	return s.onPath(ctx, name, func(box *vmm.Sandbox, name string) error { return box.Mkdir(ctx, name) })
}

// Remove deletes a file, or a folder with all that it holds. The workspace and /tmp are emptied.
func (s *Sandbox) Remove(ctx context.Context, name string) error {
	return s.onPath(ctx, name, func(box *vmm.Sandbox, name string) error {
		if _, err := box.Stat(ctx, name); err != nil {
			return err
		}
		return box.Remove(ctx, name)
	})
}

// Upload writes a file and makes its folders. If there is no room, an old file stays as it was.
func (s *Sandbox) Upload(ctx context.Context, name string, upload vmm.Upload) error {
	if strings.HasSuffix(name, "/") {
		return classroom.Errorf(InvalidPath, "The path %.200q names a folder. Add the file's name.", name)
	}
	return s.onPath(ctx, name, func(box *vmm.Sandbox, name string) error { return box.Put(ctx, name, upload, s.Info().Disk) })
}

// WriteFile is Upload from memory.
func (s *Sandbox) WriteFile(ctx context.Context, name string, data []byte) error {
	return s.Upload(ctx, name, vmm.Upload{Content: bytes.NewReader(data), Size: int64(len(data))})
}

// Download calls use with a file's content, which arrives as it is read.
func (s *Sandbox) Download(ctx context.Context, name string, use func(content io.Reader, size int64) error) error {
	return s.onPath(ctx, name, func(box *vmm.Sandbox, name string) error { return box.Get(ctx, name, use) })
}

// ReadFile returns a file of at most MaxRead bytes.
func (s *Sandbox) ReadFile(ctx context.Context, name string) (data []byte, err error) {
	err = s.Download(ctx, name, func(content io.Reader, size int64) error {
		if size > MaxRead {
			return classroom.Errorf(classroom.TooLarge, "The file %.200q is larger than the limit of %d MB for reading at once. Download it.", name, MaxRead/vmm.MB)
		}
		data = make([]byte, size)
		_, err := io.ReadFull(content, data)
		return err
	})
	return data, err
}

// Watch calls began, and then tell for each change to a file, or in a folder and below it. It returns when ctx ends or tell fails.
func (s *Sandbox) Watch(ctx context.Context, name string, began func() error, tell func(vmm.Change) error) error {
	free, err := s.occupy()
	if err != nil {
		return err
	}
	defer free()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return s.reach(name, func(box *vmm.Sandbox, name string) error {
		next, err := box.Watch(ctx, name)
		if err == nil {
			err = began()
		}
		for err == nil {
			var change vmm.Change
			if change, err = next(); err == nil {
				err = tell(change)
			}
		}
		return err
	})
}
