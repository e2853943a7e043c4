// Package db opens the data folder's SQLite file, brings its schema up to date,
// and gives the features one writer and a pool of readers. Queries belong to
// the features.
package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"
	_ "github.com/mattn/go-sqlite3" // The driver.

	"sparkler/classroom"
)

const (
	fileName = "sparkler.db"
	// shared are the settings of every connection. The timeout covers another
	// process's write, such as a new key's.
	shared = "_busy_timeout=10000&_foreign_keys=on&_synchronous=FULL&_stmt_cache_size=128"
	// Each person who is typing keeps a page of their own busy, hence 8 MB of cache.
	forWriting = shared + "&_journal_mode=WAL&_txlock=immediate&_secure_delete=on&_cache_size=-8192"
	forReading = shared + "&_query_only=on"
	// A checkpoint stalls every write while it copies each changed page once, however
	// often that changed. By default a large class would cause five a second.
	rareCheckpoints = "PRAGMA wal_autocheckpoint = 16000"
)

// DB is an open data folder. Its query methods, which are those that sqlc's
// code needs, can only read; changes go through Write.
type DB struct {
	dir     string
	clock   classroom.Clock
	readers *sql.DB
	writer  *sql.DB
	lock    *flock.Flock // nil unless this is the server's

	writes  chan *write
	closing chan struct{}
	stopped chan struct{}
	close   func() error
	// freeAtRefusal is the disk's free room when the latest write found too little, or nil.
	freeAtRefusal atomic.Pointer[int64]
}

// Open opens the data folder dir for a server, making it if need be. It fails
// while another server has the folder.
func Open(ctx context.Context, dir string) (*DB, error) { return open(ctx, dir, true) }

// OpenBeside opens the data folder for a command that may run beside a server.
func OpenBeside(ctx context.Context, dir string) (*DB, error) { return open(ctx, dir, false) }

func open(ctx context.Context, dir string, serving bool) (_ *DB, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, fmt.Errorf("find the data folder: %w", err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	opening, err := lockOpening(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer opening.Close()

	d := &DB{dir: dir, writes: make(chan *write), closing: make(chan struct{}), stopped: make(chan struct{})}
	defer func() {
		if err != nil {
			_ = d.release()
		}
		if isFullDisk(err) {
			err = fmt.Errorf("the disk of %s is full: make room, and start again (%w)", dir, err)
		}
	}()
	path := filepath.Join(dir, fileName)
	outdated, schema, err := needsMigration(ctx, path)
	if err != nil {
		return nil, err
	}
	// A command takes the server's lock too before it migrates, so that the
	// schema never changes under a running server of an older version.
	if serving || outdated {
		if d.lock, err = lockServing(dir); err != nil {
			return nil, err
		}
	}
	if err := makePrivate(dir, path); err != nil {
		return nil, err
	}
	if outdated && schema > 0 {
		if err := backUpBeforeMigrating(ctx, dir, schema, d.Now()); err != nil {
			return nil, err
		}
	}
	if d.writer, err = connect(path, forWriting, 1); err != nil {
		return nil, err
	}
	if outdated {
		if err := migrate(ctx, d.writer); err != nil {
			return nil, fmt.Errorf("migrate %s: %w", path, err)
		}
	}
	if _, err := d.writer.ExecContext(ctx, rareCheckpoints); err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	if !serving && d.lock != nil {
		_ = d.lock.Close()
		d.lock = nil
	}
	if d.readers, err = connect(path, forReading, max(4, runtime.GOMAXPROCS(0))); err != nil {
		return nil, err
	}
	d.close = sync.OnceValue(func() error {
		close(d.closing)
		<-d.stopped
		return d.release()
	})
	go d.writeBatches(context.WithoutCancel(ctx))
	return d, nil
}

// makePrivate closes the folder and the database to other users. SQLite gives
// its log files the mode of the database.
func makePrivate(dir, path string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Errorf("read the data folder: %w", err)
	}
	// A folder that others use too, such as /tmp, or that belongs to somebody
	// else, keeps its mode. The database's own mode still guards it there.
	if !slices.ContainsFunc(entries, isForeign) {
		if err := os.Chmod(dir, 0o700); err != nil && !errors.Is(err, os.ErrPermission) {
			return fmt.Errorf("make the data folder private: %w", err)
		}
	}
	// An existing file is left unopened: closing it would drop the locks that
	// SQLite holds on it for this process.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("make the database: %w", err)
	}
	return file.Close()
}

// IsDataFolder reports whether dir holds a database.
func IsDataFolder(within fs.FS, dir string) bool {
	_, err := fs.Stat(within, filepath.Join(dir, fileName))
	return err == nil
}

func isForeign(entry os.DirEntry) bool {
	name := entry.Name()
	return !strings.HasPrefix(name, fileName) && !slices.Contains([]string{openingLock, servingLock, BackupsDir, CertificatesDir, TemplatesDir}, name)
}

func connect(path, settings string, connections int) (*sql.DB, error) {
	source := url.URL{Scheme: "file", Path: path, RawQuery: settings}
	pool, err := sql.Open("sqlite3", source.String())
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

// Close finishes the writes in progress and frees the folder. Calling it again does nothing.
func (d *DB) Close() error { return d.close() }

func (d *DB) release() error {
	var errs []error
	for _, pool := range []*sql.DB{d.readers, d.writer} {
		if pool != nil {
			errs = append(errs, pool.Close())
		}
	}
	if d.lock != nil {
		errs = append(errs, d.lock.Close())
	}
	return errors.Join(errs...)
}

// Dir returns the data folder.
func (d *DB) Dir() string { return d.dir }

// Clock returns the clock from which every stored time comes.
func (d *DB) Clock() *classroom.Clock { return &d.clock }

// Now is the time by Clock.
func (d *DB) Now() time.Time { return d.clock.Now() }

// ExecContext runs a statement on a reader, which refuses any change.
func (d *DB) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return d.readers.ExecContext(ctx, query, args...)
}

// PrepareContext prepares a statement on the readers.
func (d *DB) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return d.readers.PrepareContext(ctx, query)
}

// QueryContext reads committed rows.
func (d *DB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return d.readers.QueryContext(ctx, query, args...)
}

// QueryRowContext reads one committed row.
func (d *DB) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return d.readers.QueryRowContext(ctx, query, args...)
}
