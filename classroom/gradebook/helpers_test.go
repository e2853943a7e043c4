package gradebook_test

import (
	"fmt"
	"os"
	"reflect"
	"testing"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/gradebook"
)

// The people of testdata/term.sql.
var instructor, assistant, outsider = account.Person{ID: 1}, account.Person{ID: 2}, account.Person{ID: 3}

const removed, ana, emile, fay, lukasz = 4, 11, 12, 13, 14

// open loads a file of testdata, on a day between the due dates of term.sql's two labs.
func open(t testing.TB, name string, args ...any) (*gradebook.Book, *db.DB) {
	t.Helper()
	script, err := os.ReadFile("testdata/" + name)
	must(t, err)
	d := dbtest.Open(t)
	exec(t, d, string(script), args...)
	d.Clock().Set(time.Date(2026, 11, 10, 0, 0, 0, 0, time.UTC))
	return gradebook.New(d, course.New(d)), d
}

func exec(t testing.TB, d *db.DB, script string, args ...any) {
	t.Helper()
	must(t, d.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), script, args...)
		return err
	}))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

// spell writes a tally as its points, or a dash, and its marks.
func spell(t gradebook.Tally) string {
	text := "-"
	if t.Graded {
		text = fmt.Sprint(t.Points)
	}
	for i, holds := range []bool{t.Late, t.Missing, t.Waiting, t.Held, t.Overridden} {
		if holds {
			text += " " + []string{"late", "missing", "waiting", "held", "override"}[i]
		}
	}
	return text
}

// lines writes each row as the name, the exercises and the total.
func lines(rows []gradebook.Row) (all []string) {
	for _, r := range rows {
		line := r.Name
		for _, g := range r.Groups {
			for _, e := range g.Exercises {
				line += " | " + spell(e)
			}
		}
		all = append(all, fmt.Sprintf("%s = %v of %v", line, r.Total.Points, r.Total.SoFar))
	}
	return all
}
