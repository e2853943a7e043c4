package sso

import (
	"os"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/db/dbtest"
)

// Uniting ends by deleting a person, which would silently take along the rows of a table that it does not know.
func TestUnitingMovesEveryRowThatNamesAPerson(t *testing.T) {
	dropped := []string{"session", "api_key", "recovery_link", "invitation"}
	statements, err := os.ReadFile("unite.sql")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := dbtest.Open(t).QueryContext(t.Context(),
		`SELECT t.name, k."from" FROM sqlite_schema AS t JOIN pragma_foreign_key_list(t.name) AS k WHERE t.type = 'table' AND k."table" = 'person'`)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	found := 0
	for ; rows.Next(); found++ {
		var table, column string
		if err := rows.Scan(&table, &column); err != nil {
			t.Fatal(err)
		}
		if !slices.Contains(dropped, table) && !strings.Contains(string(statements), "UPDATE "+table+" SET "+column+" = ") {
			t.Errorf("unite.sql does not move %s.%s", table, column)
		}
	}
	if err := rows.Err(); err != nil || found == 0 {
		t.Errorf("got %d columns and %v, want some", found, err)
	}
}
