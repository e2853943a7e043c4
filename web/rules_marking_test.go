package web_test

import (
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"testing"

	"sparkler/classroom/comment"
	"sparkler/classroom/db"
)

// setUpMarking opens a regrade with nothing to do, since a second version of the exercise would disturb the other rules.
func setUpMarking(t *testing.T, w *walk) []string {
	t.Helper()
	submission, err := strconv.ParseInt(w.ids.Replace("{submission}"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	remark, err := comment.New(w.DB).Add(t.Context(), w.clients[admin].Person, submission, "main.py", 1, "About "+workMarker)
	if err != nil {
		t.Fatal(err)
	}
	var regrade int64
	err = w.DB.Write(t.Context(), func(tx *db.Tx) error {
		return tx.QueryRowContext(t.Context(), `INSERT INTO regrade (exercise_id, version_id, state, started_at)
			SELECT exercise_id, version_id, 'open', 0 FROM submission WHERE id = ? RETURNING id`, submission).Scan(&regrade)
	})
	if err != nil {
		t.Fatal(err)
	}
	return []string{"{comment}", fmt.Sprint(remark), "{regrade}", fmt.Sprint(regrade)}
}

func init() {
	setUps = append(setUps, setUpMarking)
	instructors, anyInstructor := []caller{admin}, []caller{outsider, admin}
	const in = "?course={course}"
	empty, remark := url.Values{}, url.Values{"file": {"main.py"}, "line": {"2"}, "body": {"Needed?"}}
	maps.Copy(rules, map[string][]rule{
		"POST /submissions/:id/comments": {{path: "/submissions/{submission}/comments", body: remark, admits: theStaff}},
		// The comment is the administrator's.
		"POST /submissions/:id/comments/:comment":        {{path: "/submissions/{submission}/comments/{comment}", body: remark, admits: instructors}},
		"POST /submissions/:id/comments/:comment/delete": {{path: "/submissions/{submission}/comments/{comment}/delete", body: empty, admits: instructors}},

		"GET /regrades":              {{path: "/regrades" + in, admits: theStaff}},
		"GET /regrades/new":          {{path: "/regrades/new" + in + "&exercise=echo", admits: theStaff}},
		"POST /regrades":             {{path: "/regrades" + in, body: empty, admits: instructors, status: 400}},
		"GET /regrades/:id":          {{path: "/regrades/{regrade}", admits: theStaff}},
		"GET /regrades/:id/progress": {{path: "/regrades/{regrade}/progress", admits: theStaff}},
		"POST /regrades/:id/apply":   {{path: "/regrades/{regrade}/apply", body: url.Values{"scope": {"all"}}, admits: instructors, status: 409}},
		"POST /regrades/:id/retry":   {{path: "/regrades/{regrade}/retry", admits: instructors}},
		"POST /regrades/:id/cancel":  {{path: "/regrades/{regrade}/cancel", admits: instructors}},

		"GET /courses":                  {{path: "/courses", admits: signedIn}, {path: "/courses" + in, admits: signedIn}},
		"GET /courses/new":              {{path: "/courses/new", admits: anyInstructor}},
		"POST /courses":                 {{path: "/courses", body: empty, admits: anyInstructor, status: 400}},
		"GET /courses/:id/settings":     {{path: "/courses/{course}/settings", admits: instructors}},
		"POST /courses/:id/settings":    {{path: "/courses/{course}/settings", body: empty, admits: instructors, status: 400}},
		"GET /courses/:id/copy":         {{path: "/courses/{course}/copy", admits: instructors}},
		"GET /courses/:id/copy/preview": {{path: "/courses/{course}/copy/preview?title=Next&time_zone=UTC&first_date=2030-01-07", admits: instructors}},
		"POST /courses/:id/copy":        {{path: "/courses/{course}/copy", body: empty, admits: instructors, status: 400}},
	})
}
