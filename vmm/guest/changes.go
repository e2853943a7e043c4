package guest

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

const (
	// maxFollowed bounds the folders of one watch, since all jails share the host's allowance.
	maxFollowed = 1000
	followMask  = unix.IN_CREATE | unix.IN_MODIFY | unix.IN_DELETE | unix.IN_MOVE | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK
)

// follower turns inotify's events into the changes under one path.
type follower struct {
	fd      int
	top     string
	folders map[int32]string
	changes []wire.Change
	// leaving finds, by inotify's cookie, a deletion that may turn out to be half of a renaming.
	leaving map[uint32]int
}

// sendChanges reports on a file, or on a folder and all below it, until the stream closes.
func sendChanges(stream *wire.Stream, folder *os.Root, name string) error {
	info, err := folder.Stat(name)
	if err != nil {
		return err
	}
	top, err := filepath.EvalSymlinks(path.Join(folder.Name(), name))
	if err != nil {
		return err
	}
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return err
	}
	events := os.NewFile(uintptr(fd), "inotify")
	defer func() { _ = events.Close() }()
	f := &follower{fd: fd, top: top, folders: map[int32]string{}}
	if info.IsDir() {
		f.followTree(top, false)
	} else {
		f.follow(path.Dir(top))
	}
	go func() {
		<-stream.Done() // at the latest when the request's handler returns
		_ = events.SetReadDeadline(time.Now())
	}()
	err = wire.WriteJSON(stream, wire.TagReply, wire.TreeReply{})
	for buffer := make([]byte, chunkSize); err == nil; {
		for _, change := range f.changes {
			_ = wire.WriteJSON(stream, wire.TagReply, change) // a closed stream ends the next read
		}
		var n int
		n, err = events.Read(buffer)
		f.read(buffer[:n])
	}
	return nil
}

func (f *follower) follow(dir string) bool {
	if len(f.folders) < maxFollowed {
		if id, err := unix.InotifyAddWatch(f.fd, dir, followMask); err == nil {
			f.folders[int32(id)] = dir
			return true
		} else if err == unix.ENOENT {
			return true
		}
	}
	f.changes = append(f.changes, wire.Change{Kind: "overflow", Path: dir})
	return false
}

// followTree also reports what a new folder has gained before it was followed.
func (f *follower) followTree(top string, isNew bool) {
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // it is gone already
		}
		if isNew && name != top {
			f.add(wire.Change{Kind: "created", Path: name})
		}
		if entry.IsDir() && !f.follow(name) {
			return fs.SkipAll
		}
		return nil
	})
}

func (f *follower) forget(top string) {
	for id, dir := range f.folders {
		if within(dir, top) {
			_, _ = unix.InotifyRmWatch(f.fd, uint32(id))
			delete(f.folders, id)
		}
	}
}

func within(name, top string) bool { return name == top || strings.HasPrefix(name, top+"/") }

func (f *follower) add(change wire.Change) bool {
	repeated := len(f.changes) > 0 && f.changes[len(f.changes)-1] == change
	if repeated || !within(change.Path, f.top) {
		return false
	}
	f.changes = append(f.changes, change)
	return true
}

// read replaces f.changes with those of some events.
func (f *follower) read(events []byte) {
	f.changes, f.leaving = nil, map[uint32]int{}
	for len(events) >= unix.SizeofInotifyEvent {
		field := func(i int) uint32 { return binary.NativeEndian.Uint32(events[4*i:]) }
		id, mask, cookie, end := int32(field(0)), field(1), field(2), unix.SizeofInotifyEvent+int(field(3))
		name := string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00"))
		events = events[end:]
		switch dir, known := f.folders[id]; {
		case mask&unix.IN_Q_OVERFLOW != 0:
			f.add(wire.Change{Kind: "overflow", Path: f.top})
		case mask&unix.IN_IGNORED != 0:
			delete(f.folders, id)
		case known:
			f.note(path.Join(dir, name), mask, cookie)
		}
	}
}

func (f *follower) note(name string, mask, cookie uint32) {
	at, renamed := f.leaving[cookie]
	switch {
	case mask&unix.IN_MODIFY != 0:
		f.add(wire.Change{Kind: "modified", Path: name})
	case mask&unix.IN_DELETE != 0:
		f.add(wire.Change{Kind: "deleted", Path: name})
	case mask&unix.IN_MOVED_FROM != 0:
		if f.add(wire.Change{Kind: "deleted", Path: name}) {
			f.leaving[cookie] = len(f.changes) - 1
		}
		f.forget(name)
	case renamed:
		f.changes[at] = wire.Change{Kind: "renamed", Path: name, From: f.changes[at].Path}
	default:
		f.add(wire.Change{Kind: "created", Path: name})
	}
	if mask&unix.IN_ISDIR != 0 && mask&(unix.IN_CREATE|unix.IN_MOVED_TO) != 0 && within(name, f.top) {
		f.followTree(name, !renamed)
	}
}
