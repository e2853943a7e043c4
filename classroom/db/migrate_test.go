package db

import (
	"errors"
	"path/filepath"
	"testing"
)

// Dropping the old table of drafts with foreign keys on would delete every log.
func TestMakingRoomForProjectsKeepsEveryDraft(t *testing.T) {
	dir := t.TempDir()
	old, err := connect(filepath.Join(dir, fileName), forWriting, 1)
	provider, err := migrator(must(t, old, err))
	_, err = must(t, provider, err).UpTo(t.Context(), 14)
	_, insertErr := old.ExecContext(t.Context(), `
		INSERT INTO person (name, created_at) VALUES ('Zoë', 0);
		INSERT INTO course (title, code, created_at) VALUES ('Course', 'code', 0);
		INSERT INTO exercise (course_id, slug, source, position, listed, published) VALUES (1, 'echo', 'test', 1, 1, 1);
		INSERT INTO exercise_version (exercise_id, number, digest, title, language, created_at) VALUES (1, 1, '', 'Echo', 'python', 0);
		INSERT INTO draft VALUES (7, 'token', 1, 1, 1, 1, 0);
		INSERT INTO draft_edit VALUES (7, 1, 1, 'tab', 1, 0, 0, 'add', 'main.py', '"typed"');
		INSERT INTO draft_checkpoint VALUES (7, 1, '[]');
		INSERT INTO draft_origin VALUES (7, 0, '{}')`)
	_, firstErr := provider.UpTo(t.Context(), 15)
	// As after a crash just before the migration was recorded.
	_, forgetErr := old.ExecContext(t.Context(), "DELETE FROM goose_db_version WHERE version_id = 15")
	must(t, old, errors.Join(err, insertErr, firstErr, forgetErr, old.Close()))

	d := mustOpen(t, dir)
	const whole = `SELECT token || body || files || traces FROM draft
		JOIN draft_edit ON draft_edit.draft_id = id JOIN draft_checkpoint USING (draft_id) JOIN draft_origin USING (draft_id)`
	if got, want := value(t, d, whole), `token"typed"[]{}`; got != want {
		t.Errorf("after migrating: got %q, want %q", got, want)
	}
	must(t, d, d.Write(t.Context(), func(tx *Tx) error {
		_, err := tx.ExecContext(t.Context(), "DELETE FROM person")
		return err
	}))
	if got := value(t, d, "SELECT count(*) FROM draft_edit"); got != "0" {
		t.Errorf("got %s edits after their owner was deleted, want the foreign keys in force again", got)
	}
}
