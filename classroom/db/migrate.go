package db

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
)

// Migrations only go forward: a released one is never edited, and none has a Down.
//
//go:embed migrations/*.sql
var migrations embed.FS

//go:embed version.sql
var versionQuery string

func migrator(pool *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectSQLite3, pool, files, goose.WithDisableGlobalRegistry(true))
}

// needsMigration reports whether the database is missing or older than this
// program, with the schema that it has, and refuses a newer one.
// It looks through a read-only connection, so
// that a refused file stays as it was.
func needsMigration(ctx context.Context, path string) (outdated bool, found int64, err error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return true, 0, nil
	}
	pool, err := connect(path, shared+"&mode=ro", 1)
	if err != nil {
		return false, 0, err
	}
	defer pool.Close()
	provider, err := migrator(pool)
	if err != nil {
		return false, 0, err
	}
	sources := provider.ListSources()
	known := sources[len(sources)-1].Version

	err = pool.QueryRowContext(ctx, versionQuery).Scan(&found)
	if err != nil && !strings.Contains(err.Error(), "no such table") {
		return false, 0, fmt.Errorf("read %s: %w", path, err)
	}
	if found > known {
		return false, 0, fmt.Errorf("%s comes from a newer Sparkler (schema %d, and this one knows up to %d): upgrade Sparkler; the file was not changed", path, found, known)
	}
	return found < known, found, nil
}

// backUpBeforeMigrating keeps what an older Sparkler can still open.
func backUpBeforeMigrating(ctx context.Context, dir string, schema int64, now time.Time) error {
	file := filepath.Join(dir, BackupsDir, fmt.Sprintf("before-upgrade-from-schema-%d-%s.zip", schema, now.UTC().Format("20060102")))
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		_, err = Backup(ctx, dir, file, now)
	}
	if err != nil {
		return fmt.Errorf("the database was not upgraded, because it could not be backed up first: %w", err)
	}
	return nil
}

func migrate(ctx context.Context, writer *sql.DB) error {
	provider, err := migrator(writer)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
