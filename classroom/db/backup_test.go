package db

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func must[T any](t *testing.T, value T, err error) T {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func change(t *testing.T, d *DB, statement string) {
	t.Helper()
	if err := d.Write(t.Context(), func(tx *Tx) error {
		_, err := tx.ExecContext(t.Context(), statement)
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func backUp(t *testing.T, dir string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "backup")
	if _, err := Backup(t.Context(), dir, file, time.Now()); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestABackupBesideWritersRestoresOneMoment(t *testing.T) {
	dir := t.TempDir()
	d := mustOpen(t, dir)
	const pair = "INSERT INTO person (name, created_at) VALUES ('one', 0), ('other', 0)"
	change(t, d, pair)
	ctx, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	writer.Go(func() {
		for ctx.Err() == nil {
			_ = d.Write(ctx, func(tx *Tx) error { return errors.Join(addPerson(ctx, tx, "one"), addPerson(ctx, tx, "other")) })
		}
	})
	file := backUp(t, dir)
	stop()
	writer.Wait()

	restored := filepath.Join(t.TempDir(), "new")
	m, err := Restore(t.Context(), file, restored)
	if err != nil || m.People < 2 {
		t.Fatalf("got %+v and %v, want at least the first two people", m, err)
	}
	if got := value(t, mustOpen(t, restored), "SELECT sum(name = 'one') - sum(name = 'other') FROM person"); got != "0" {
		t.Errorf("got %s unpaired rows, want whole writes alone", got)
	}
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v and %v, want a private file", info, err)
	}
	if _, err := Backup(t.Context(), dir, file, time.Now()); err != nil {
		t.Errorf("over an earlier backup: got %v, want it replaced", err)
	}
}

func TestABackupReplacesNothingElseAndMakesNoDataFolder(t *testing.T) {
	dir := t.TempDir()
	mustOpen(t, dir)
	notes := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(notes, []byte("mine"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ dir, file, want string }{
		{dir, notes, "left alone"}, {dir, filepath.Join(dir, fileName), "left alone"}, {dir, dir, "left alone"},
		{dir + "/missing", notes + "2", "no Sparkler data folder"}, {dir, dir + "/missing/backup", "cannot write in"},
	} {
		if _, err := Backup(t.Context(), c.dir, c.file, time.Now()); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %s: got %v, want %q", c.dir, c.file, err, c.want)
		}
	}
}

// repack returns a backup of the given bytes whose manifest edit has changed.
func repack(t *testing.T, database []byte, edit func(*Manifest)) []byte {
	dir := t.TempDir()
	m := Manifest{Format: backupFormat}
	if err := errors.Join(os.WriteFile(dir+"/db", database, 0o600), m.pack(dir+"/db", dir+"/zip")); err != nil {
		t.Fatal(err)
	}
	edit(&m)
	var out bytes.Buffer
	zipped := zip.NewWriter(&out)
	entry, _ := zipped.Create(fileName)
	_, _ = entry.Write(database)
	entry, _ = zipped.Create(manifestName)
	if err := errors.Join(json.NewEncoder(entry).Encode(m), zipped.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestRestoreRefusesWhatItCannotVouchFor(t *testing.T) {
	dir := t.TempDir()
	d := mustOpen(t, dir)
	soundFile := backUp(t, dir)
	sound, err := os.ReadFile(soundFile)
	must(t, sound, err)
	change(t, d, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, 1)")
	newer, err := os.ReadFile(backUp(t, dir))
	must(t, newer, errors.Join(err, d.Close()))
	database, err := os.ReadFile(filepath.Join(dir, fileName))
	must(t, database, err)
	flipped, torn := bytes.Clone(sound), bytes.Clone(database)
	flipped[len(flipped)/3] ^= 0xff
	clear(torn[3*4096 : 6*4096])

	for name, c := range map[string]struct {
		content []byte
		want    string
	}{
		"cut off":        {sound[:len(sound)/2], "only a part"},
		"one wrong byte": {flipped, "damaged"},
		"not a backup":   {database, "no Sparkler backup"},
		"wrong checksum": {repack(t, database, func(m *Manifest) { m.SHA256 = "0" }), "checksum"},
		"torn pages":     {repack(t, torn, func(*Manifest) {}), "damaged"},
		"newer format":   {repack(t, database, func(m *Manifest) { m.Format++ }), "newer Sparkler"},
		"newer schema":   {newer, "newer Sparkler"},
	} {
		file, target := filepath.Join(t.TempDir(), "backup"), t.TempDir()
		must(t, file, os.WriteFile(file, c.content, 0o600))
		if _, err := Restore(t.Context(), file, target); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
		if _, err := Restore(t.Context(), soundFile, target); err != nil {
			t.Errorf("after %s: got %v, want the folder still fit for a restore", name, err)
		}
	}
	if _, err := Restore(t.Context(), soundFile, dir); err == nil || !strings.Contains(err.Error(), "not empty") {
		t.Errorf("over a data folder: got %v, want a refusal", err)
	}
}

func TestAnOlderDatabaseIsBackedUpBeforeItIsMigrated(t *testing.T) {
	dir := t.TempDir()
	old, err := connect(filepath.Join(dir, fileName), forWriting, 1)
	provider, err := migrator(must(t, old, err))
	_, err = must(t, provider, err).UpTo(t.Context(), 1)
	_, insertErr := old.ExecContext(t.Context(), "INSERT INTO person (name, created_at) VALUES ('Zoë', 0)")
	must(t, old, errors.Join(err, insertErr, old.Close()))

	blocker := filepath.Join(dir, BackupsDir)
	must(t, blocker, os.WriteFile(blocker, nil, 0o600))
	if _, err := Open(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "not upgraded") {
		t.Fatalf("with nowhere to back up: got %v, want a refusal", err)
	}
	must(t, blocker, os.Remove(blocker))
	if got := value(t, mustOpen(t, dir), "SELECT name FROM person"); got != "Zoë" {
		t.Errorf("after migrating: got %q, want Zoë", got)
	}
	files, _ := filepath.Glob(filepath.Join(dir, BackupsDir, "before-upgrade-from-schema-1-*.zip"))
	if len(files) != 1 {
		t.Fatalf("got the backups %v, want one", files)
	}
	restored := t.TempDir()
	m, err := Restore(t.Context(), files[0], restored)
	if _, schema, _ := needsMigration(t.Context(), filepath.Join(restored, fileName)); err != nil || m.People != 1 || schema != 1 {
		t.Errorf("got %+v, schema %d and %v, want the one person under schema 1", m, schema, err)
	}
}
