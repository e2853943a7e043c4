package activity_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/activity"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
)

// open returns a database with the people 1 and 2, and the exercises 1 and 2.
func open(t *testing.T, more ...string) *db.DB {
	t.Helper()
	d := dbtest.Open(t)
	err := d.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), `INSERT INTO person (name, created_at) VALUES ('Ada', 0), ('Bo', 0);
			INSERT INTO course (title, code, created_at) VALUES ('Course', 'code', 0);
			INSERT INTO exercise (course_id, slug, source, position, listed, published) VALUES (1, 'a', '', 1, 1, 1), (1, 'b', '', 2, 1, 1);`+strings.Join(more, ";"))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func record(t *testing.T, d *db.DB, person, exercise, second int64, summary string) {
	t.Helper()
	if err := activity.Record(t.Context(), d, activity.Event{PersonID: person, ExerciseID: exercise, Kind: activity.Run, At: time.Unix(second, 0), Summary: summary}); err != nil {
		t.Fatal(err)
	}
}

func summaries(events []activity.Event, err error) string {
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, e := range events {
		all = append(all, e.Summary)
	}
	return strings.Join(all, " ")
}

func TestLatestHasEachPersonsLastEventsOldestFirst(t *testing.T) {
	t.Parallel()
	d := open(t)
	for second, person := range []int64{2, 1, 1, 2, 1} {
		record(t, d, person, 1, int64(second), fmt.Sprintf("%d@%d\nmore", person, second))
	}
	record(t, d, 1, 2, 9, "elsewhere")
	if got, want := summaries(activity.Latest(t.Context(), d, 1, time.Unix(1, 0), 2)), "1@2 2@3 1@4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheOldestEventsMakeRoomAndOldOnesArePruned(t *testing.T) {
	t.Parallel()
	d := open(t, fmt.Sprintf(`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
		INSERT INTO activity (person_id, exercise_id, kind, created_at, ok, summary, detail) SELECT 1, 1, 'run', i * 1000, 1, i, '' FROM n`, activity.MaxEvents))
	record(t, d, 2, 1, 0, "another's")
	record(t, d, 1, 1, 1000, strings.Repeat("é", 300))
	events, err := activity.Of(t.Context(), d, 1, 1)
	if err != nil || len(events) != activity.MaxEvents || events[0].Summary != "2" {
		t.Fatalf("got %.20q, %d events; want %d from the second on", summaries(events, err), len(events), activity.MaxEvents)
	}
	if deleted, err := activity.Prune(t.Context(), d, time.Unix(500, 0)); err != nil || deleted != 499 {
		t.Errorf("pruning: got %d and %v, want 499", deleted, err)
	}
	if got, want := summaries(activity.Of(t.Context(), d, 1, 1)), "500 "+strings.Repeat("é", 199)+"…"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABadEventIsRefused(t *testing.T) {
	t.Parallel()
	d := open(t)
	for want, e := range map[string]activity.Event{
		"not a kind": {Kind: "walk"},
		"not JSON":   {Kind: activity.Try, Detail: json.RawMessage("{")},
		"may have":   {Kind: activity.Run, Detail: json.RawMessage(strings.Repeat("1", activity.MaxDetail+1))},
	} {
		e.PersonID, e.ExerciseID = 1, 1
		if err := activity.Record(t.Context(), d, e); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
