package replay_test

import (
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/classroom/activity"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/classroom/replay"
)

func TestHistoryIsPrunedAfterAMinuteAndThenHourlyUntilStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := dbtest.Open(t)
		err := d.Write(t.Context(), func(tx *db.Tx) error {
			_, err := tx.ExecContext(t.Context(), `INSERT INTO person (name, created_at) VALUES ('Ada', 0);
				INSERT INTO course (title, code, created_at) VALUES ('Course', 'code', 0);
				INSERT INTO exercise (course_id, slug, source, position, listed, published) VALUES (1, 'a', '', 1, 1, 1)`)
			return err
		})
		// These are a day old now, in half an hour, and in an hour and a half.
		for _, left := range []time.Duration{0, 30 * time.Minute, 90 * time.Minute} {
			if err == nil {
				err = activity.Record(t.Context(), d, activity.Event{PersonID: 1, ExerciseID: 1, Kind: activity.Run, At: d.Now().Add(left - 24*time.Hour)})
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		keptAt := func(age time.Duration, want int) {
			t.Helper()
			time.Sleep(time.Until(start.Add(age))) // The bubble's time is simulated.
			if runs, err := activity.Of(t.Context(), d, 1, 1); err != nil || len(runs) != want {
				t.Errorf("after %v: got %d runs and %v, want %d", age, len(runs), err, want)
			}
		}
		stop := replay.Retention(1).Enforce(d, slog.New(slog.DiscardHandler))
		keptAt(59*time.Second, 3)
		keptAt(61*time.Second, 2)
		keptAt(60*time.Minute, 2)
		keptAt(62*time.Minute, 1)
		stop()
		keptAt(5*time.Hour, 1)
	})
}
