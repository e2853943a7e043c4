package db

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"sparkler/classroom"
)

func mustOpen(t *testing.T, dir string) *DB {
	t.Helper()
	d, err := Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = d.Close() })
	return d
}

func addPerson(ctx context.Context, tx *Tx, name string) error {
	_, err := tx.ExecContext(ctx, "INSERT INTO person (name, created_at) VALUES (?, 0)", name)
	return err
}

func value(t *testing.T, d *DB, query string) string {
	t.Helper()
	var got string
	if err := d.QueryRowContext(t.Context(), query).Scan(&got); err != nil {
		t.Fatal(err)
	}
	return got
}

// Only a plan that is made anew for each argument could use an index of the administrators alone.
func TestAPlanDoesNotDependOnItsArguments(t *testing.T) {
	d := mustOpen(t, t.TempDir())
	for condition, want := range map[string]bool{"admin = 1 AND ?": true, "admin = ?": false} {
		var unused int
		var plan string
		if err := d.QueryRowContext(t.Context(), "EXPLAIN QUERY PLAN SELECT id FROM person WHERE "+condition, 1).Scan(&unused, &unused, &unused, &plan); err != nil {
			t.Fatal(err)
		}
		if got := strings.Contains(plan, "person_admins"); got != want {
			t.Errorf("%s: got the plan %q, want a use of the partial index to be %v", condition, plan, want)
		}
	}
}

func TestTheWriterIsDurableAndChecksReferences(t *testing.T) {
	d := mustOpen(t, t.TempDir())
	for pragma, want := range map[string]string{"journal_mode": "wal", "synchronous": "2", "foreign_keys": "1"} {
		var got string
		err := d.Write(t.Context(), func(tx *Tx) error { return tx.QueryRowContext(t.Context(), "PRAGMA "+pragma).Scan(&got) })
		if err != nil || got != want {
			t.Errorf("%s: got %q, %v; want %q", pragma, got, err, want)
		}
	}
	if _, err := d.ExecContext(t.Context(), "DELETE FROM person"); err == nil {
		t.Error("a reader made a change")
	}
}

func TestAFailedWriteLeavesTheRestOfItsBatch(t *testing.T) {
	d, ctx := mustOpen(t, t.TempDir()), t.Context()
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	batch := []*write{
		{change: func(tx *Tx) error { return addPerson(ctx, tx, "first") }},
		{change: func(tx *Tx) error { return errors.Join(addPerson(ctx, tx, "refused"), errors.New("no")) }},
		{change: func(tx *Tx) error { panic(addPerson(ctx, tx, "panicked")) }},
		{change: func(tx *Tx) error { return addPerson(cancelled, tx, "impatient") }},
	}
	if err := d.commit(ctx, batch); err != nil {
		t.Fatal(err)
	}
	var failed []bool
	for _, w := range batch {
		failed = append(failed, w.err != nil)
	}
	if want := []bool{false, true, true, false}; !slices.Equal(failed, want) {
		t.Errorf("failed: got %v, want %v", failed, want)
	}
	if got, want := value(t, d, "SELECT group_concat(name) FROM person"), "first,impatient"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAWriteIsAcknowledgedOnlyOnceCommitted(t *testing.T) {
	d, ctx := mustOpen(t, t.TempDir()), t.Context()
	var writers sync.WaitGroup
	for i := range 100 {
		writers.Go(func() {
			name, seen := strconv.Itoa(i), 0
			err := d.Write(ctx, func(tx *Tx) error { return addPerson(ctx, tx, name) })
			err = errors.Join(err, d.QueryRowContext(ctx, "SELECT count(*) FROM person WHERE name = ?", name).Scan(&seen))
			if err != nil || seen != 1 {
				t.Errorf("write %d: a reader saw %d rows, %v; want 1", i, seen, err)
			}
		})
	}
	writers.Wait()

	err := d.Write(ctx, func(tx *Tx) error {
		_, err := tx.ExecContext(ctx, "PRAGMA defer_foreign_keys = on; INSERT INTO session (token_hash, person_id, created_at, expires_at) VALUES (x'00', 999, 0, 0)")
		return err
	})
	if err == nil || !strings.Contains(err.Error(), "commit") {
		t.Errorf("a write whose commit fails: got %v, want that failure", err)
	}
	if err := d.Write(ctx, func(tx *Tx) error { return addPerson(ctx, tx, "later") }); err != nil {
		t.Errorf("the write after a failed commit: %v", err)
	}
}

func TestAFullDiskIsNamedAndHarmsNothing(t *testing.T) {
	d, ctx := mustOpen(t, t.TempDir()), t.Context()
	err := d.Write(ctx, func(tx *Tx) error {
		_, err := tx.ExecContext(ctx, "PRAGMA max_page_count = 200")
		return errors.Join(err, addPerson(ctx, tx, "kept"))
	})
	if err != nil {
		t.Fatal(err)
	}
	err = d.Write(ctx, func(tx *Tx) error { return addPerson(ctx, tx, strings.Repeat("x", 2<<20)) })
	if classroom.CodeOf(err) != classroom.Unavailable || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("got %v, want a full disk", err)
	}
	if got := value(t, d, "SELECT group_concat(name) FROM person"); got != "kept" {
		t.Errorf("got %.20q, want kept", got)
	}
}

func TestOnlyOneServerHasAFolderButCommandsWorkBesideIt(t *testing.T) {
	dir, ctx := filepath.Join(t.TempDir(), "a folder?#%"), t.Context()
	server := mustOpen(t, dir)
	if _, err := Open(ctx, dir); err == nil || !strings.Contains(err.Error(), "another Sparkler server") {
		t.Errorf("a second server: got %v, want a refusal", err)
	}
	beside, err := OpenBeside(ctx, dir)
	if err != nil {
		t.Fatal(err)
	}
	defer beside.Close()
	if err := beside.Write(ctx, func(tx *Tx) error { return addPerson(ctx, tx, "key") }); err != nil {
		t.Fatal(err)
	}
	if err := server.Close(); err != nil {
		t.Fatal(err)
	}
	if got := value(t, mustOpen(t, dir), "SELECT name FROM person"); got != "key" {
		t.Errorf("got %q, want key", got)
	}
}

// From its fork until its exec, a child has a copy of every open file, the lock too.
func TestAClosedFolderIsFreeThoughAChildProcessHasItsFiles(t *testing.T) {
	dir := t.TempDir()
	server := mustOpen(t, dir)
	open, err := filepath.Glob("/proc/self/fd/*")
	must(t, "list the open files", err)
	lock := slices.IndexFunc(open, func(link string) bool {
		path, _ := os.Readlink(link)
		return path == filepath.Join(dir, servingLock)
	})
	if lock < 0 {
		t.Fatalf("got no open %s, want one to copy", servingLock)
	}
	fd, _ := strconv.Atoi(filepath.Base(open[lock]))
	copied, err := syscall.Dup(fd)
	must(t, "copy the lock", err)
	defer syscall.Close(copied)

	must(t, "close", server.Close())
	mustOpen(t, dir)
}

func TestAServerAndCommandsCanMakeAFolderAtOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	var all sync.WaitGroup
	for i := range 4 {
		all.Go(func() {
			d, err := open(t.Context(), dir, i == 0)
			if err == nil {
				err = d.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

func TestTheFolderIsPrivate(t *testing.T) {
	dir := t.TempDir()
	if err := os.Chmod(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	mustOpen(t, dir)
	for name, want := range map[string]os.FileMode{".": 0o700, fileName: 0o600, fileName + "-wal": 0o600} {
		info, err := os.Stat(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		if got := info.Mode().Perm(); got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAFolderThatOthersUseKeepsItsMode(t *testing.T) {
	dir := t.TempDir()
	if err := errors.Join(os.Chmod(dir, 0o755), os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o644)); err != nil {
		t.Fatal(err)
	}
	mustOpen(t, dir)
	if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o755 {
		t.Errorf("got %v, %v; want the mode 0755", info, err)
	}
}

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	d := mustOpen(t, dir)
	err := d.Write(ctx, func(tx *Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO goose_db_version (version_id, is_applied) VALUES (99999, 1)")
		return err
	})
	if err = errors.Join(err, d.Close()); err != nil {
		t.Fatal(err)
	}
	before, _ := os.ReadFile(filepath.Join(dir, fileName))
	for _, serving := range []bool{true, false} {
		if _, err := open(ctx, dir, serving); err == nil || !strings.Contains(err.Error(), "newer Sparkler") {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	if after, _ := os.ReadFile(filepath.Join(dir, fileName)); len(before) == 0 || !bytes.Equal(before, after) {
		t.Error("the file changed")
	}
}
