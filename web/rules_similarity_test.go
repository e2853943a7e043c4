package web_test

import (
	"fmt"
	"maps"
	"testing"

	"sparkler/classroom/db"
)

// setUpSimilarity has a third student hand in the student's program, which is held so that it is in no grade.
func setUpSimilarity(t *testing.T, w *walk) []string {
	t.Helper()
	copier := w.Student("a copier").Person.ID
	var id int64
	err := w.DB.Write(t.Context(), func(tx *db.Tx) error {
		return tx.QueryRowContext(t.Context(), `INSERT INTO submission (person_id, exercise_id, version_id, client_key, submitted_at, status, files)
			SELECT ?, exercise_id, version_id, 'copy', submitted_at, 'held', files FROM submission WHERE id = ? RETURNING id`,
			copier, w.ids.Replace("{submission}")).Scan(&id)
	})
	if err != nil {
		t.Fatal(err)
	}
	return []string{"{copy}", fmt.Sprint(id)}
}

func init() {
	setUps = append(setUps, setUpSimilarity)
	maps.Copy(rules, map[string][]rule{
		"GET /similarity":           {{path: "/similarity?course={course}", admits: theStaff}},
		"GET /similarity/:id":       {{path: "/similarity/echo?course={course}&threshold=0", admits: theStaff}},
		"GET /similarity/:id/:a/:b": {{path: "/similarity/echo/{submission}/{copy}?course={course}", admits: theStaff}},
	})
}
