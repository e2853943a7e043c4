package db

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/mattn/go-sqlite3"

	"sparkler/classroom"
)

const (
	// Below leastFree the next large write would fail.
	leastFree = 1 << 20
	// lowFree, with twice the database for a backup, is the room below which an operator is warned.
	lowFree = 256 << 20
)

// ErrFull is what Write returns while the disk, or the user's quota, has no room.
var ErrFull = classroom.Errorf(classroom.Unavailable, "The server's disk is full, so this was not saved. Tell whoever runs the server.")

// Disk is the room on the data folder's file system, in bytes.
type Disk struct {
	Size, Free int64
	// Database includes the write-ahead log.
	Database int64
	// Full says that writes are refused, or are about to be.
	Full bool
}

// Low reports whether an operator should make room.
func (d Disk) Low() bool { return d.Full || d.Free < lowFree+2*d.Database }

// Disk measures the room that is left.
func (d *DB) Disk() (Disk, error) {
	var fs syscall.Statfs_t
	if err := syscall.Statfs(d.dir, &fs); err != nil {
		return Disk{}, fmt.Errorf("measure the disk of %s: %w", d.dir, err)
	}
	free := fs.Bavail
	if os.Geteuid() == 0 {
		free = fs.Bfree
	}
	disk := Disk{Size: int64(fs.Blocks) * int64(fs.Bsize), Free: int64(free) * int64(fs.Bsize)}
	for _, name := range []string{fileName, fileName + "-wal"} {
		if info, err := os.Stat(filepath.Join(d.dir, name)); err == nil {
			disk.Database += info.Size()
		}
	}
	// A quota does not show in the figures, so a refusal counts until there is more room or a write succeeds.
	refused := d.freeAtRefusal.Load()
	disk.Full = disk.Size > 0 && disk.Free < leastFree || refused != nil && disk.Free <= *refused
	return disk, nil
}

// noteCommit remembers whether a batch found room.
func (d *DB) noteCommit(batch []*write) {
	for _, w := range batch {
		if errors.Is(w.err, ErrFull) {
			disk, _ := d.Disk()
			d.freeAtRefusal.Store(&disk.Free)
			return
		}
	}
	if batch[0].err == nil {
		d.freeAtRefusal.Store(nil)
	}
}

// isFullDisk also knows the I/O errors that SQLite makes of a quota, a failed sync, and an index that cannot grow.
func isFullDisk(err error) bool {
	failure, ok := errors.AsType[sqlite3.Error](err)
	if !ok {
		return false
	}
	noRoom := failure.SystemErrno == syscall.ENOSPC || failure.SystemErrno == syscall.EDQUOT
	return failure.Code == sqlite3.ErrFull || noRoom && (failure.Code == sqlite3.ErrIoErr || failure.Code == sqlite3.ErrCantOpen)
}

func explainFullDisk(err error) error {
	if isFullDisk(err) {
		return ErrFull
	}
	return err
}
