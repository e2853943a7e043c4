// Package dbtest gives a test a real database of its own.
package dbtest

import (
	"testing"

	"sparkler/classroom/db"
)

// Open returns a database in a fresh folder, and closes it when the test ends.
func Open(t testing.TB) *db.DB {
	t.Helper()
	d, err := db.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}
