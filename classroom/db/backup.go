package db

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"database/sql"
	_ "embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"
)

// Folders within the data folder.
const (
	// BackupsDir holds the backups that the server makes by itself.
	BackupsDir = "backups"
	// CertificatesDir holds what ACME issued, which can be had again and is in no backup.
	CertificatesDir = "certificates"
	// TemplatesDir holds the files of custom templates, which are large, can be built again and are in no backup.
	TemplatesDir = "templates"
)

const (
	manifestName = "sparkler-backup.json"
	backupFormat = 1
)

var (
	//go:embed snapshot.sql
	snapshotQuery string
	//go:embed verify.sql
	verifyQuery string
	//go:embed contents.sql
	contentsQuery string
)

// Manifest describes a backup, which is a zip of this as JSON and the database.
type Manifest struct {
	Format  int       `json:"format"`
	Created time.Time `json:"created"`
	// Size and SHA256 are the database's.
	Size        int64  `json:"size"`
	SHA256      string `json:"sha256"`
	Courses     int    `json:"courses"`
	People      int    `json:"people"`
	Submissions int    `json:"submissions"`
}

// Backup writes the data folder dir, as it is at one moment, to file. It works
// beside a running server, and changes nothing in the database. The file appears
// only when it is whole and verified, and replaces nothing but another backup.
func Backup(ctx context.Context, dir, file string, now time.Time) (Manifest, error) {
	source, err := filepath.Abs(filepath.Join(dir, fileName))
	if err == nil {
		_, err = os.Stat(source)
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("%s is no Sparkler data folder; name the server's with --data: %w", dir, err)
	}
	if err := checkReplaceable(file, source); err != nil {
		return Manifest{}, err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(file), ScratchPrefix)
	if err != nil {
		return Manifest{}, fmt.Errorf("cannot write in %s: %w", filepath.Dir(file), errors.Unwrap(err))
	}
	defer os.RemoveAll(scratch)
	copied, archive := filepath.Join(scratch, fileName), filepath.Join(scratch, "zip")
	err = reading(source, func(pool *sql.DB) error {
		_, err := pool.ExecContext(ctx, snapshotQuery, copied)
		return err
	})
	if err != nil {
		return Manifest{}, fmt.Errorf("copy %s: %w", source, err)
	}
	m := Manifest{Format: backupFormat, Created: now.UTC()}
	if err := m.verify(ctx, copied); err != nil {
		return Manifest{}, fmt.Errorf("%s is damaged: %w", source, err)
	}
	if err := m.pack(copied, archive); err != nil {
		return Manifest{}, fmt.Errorf("write %s: %w", file, err)
	}
	return m, moveDurably(archive, file)
}

// ScratchPrefix starts the name of the folder in which a backup is made or unpacked.
const ScratchPrefix = ".sparkler-unfinished-"

func checkReplaceable(file, database string) error {
	info, err := os.Stat(file)
	if err != nil || info.Mode().IsRegular() && info.Size() == 0 {
		return nil // whatever keeps it from being written shows later
	}
	// The database is never opened as a file: closing it would drop SQLite's locks.
	if live, err := os.Stat(database); err == nil && !os.SameFile(info, live) && info.Mode().IsRegular() {
		if archive, _, err := openBackup(file); err == nil {
			return archive.Close()
		}
	}
	return fmt.Errorf("%s exists and is no Sparkler backup, so it was left alone: choose another name", file)
}

func reading(path string, read func(*sql.DB) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	pool, err := connect(path, shared+"&mode=ro", 1)
	if err != nil {
		return err
	}
	return errors.Join(read(pool), pool.Close())
}

// verify checks a database's pages and references, and counts what it holds.
func (m *Manifest) verify(ctx context.Context, path string) error {
	return reading(path, func(pool *sql.DB) error {
		var fault string
		if err := pool.QueryRowContext(ctx, verifyQuery).Scan(&fault); !errors.Is(err, sql.ErrNoRows) {
			return errors.Join(err, errors.New(fault))
		}
		return pool.QueryRowContext(ctx, contentsQuery).Scan(&m.Courses, &m.People, &m.Submissions)
	})
}

func (m *Manifest) pack(database, archive string) error {
	in, err := os.Open(database)
	if err != nil {
		return err
	}
	defer in.Close()
	return writeDurably(archive, func(out io.Writer) error {
		zipped, sum := zip.NewWriter(out), sha256.New()
		add := func(name string) (io.Writer, error) {
			header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: m.Created}
			header.SetMode(0o600)
			return zipped.CreateHeader(header)
		}
		entry, err := add(fileName)
		if err != nil {
			return err
		}
		if m.Size, err = io.Copy(io.MultiWriter(entry, sum), in); err != nil {
			return err
		}
		m.SHA256 = hex.EncodeToString(sum.Sum(nil))
		if entry, err = add(manifestName); err != nil {
			return err
		}
		return errors.Join(json.NewEncoder(entry).Encode(m), zipped.Close())
	})
}

func writeDurably(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Sync(), file.Close())
}

func moveDurably(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
