package web_test

import (
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"testing"

	"sparkler/classroom/db"
	"sparkler/classroom/errand"
	"sparkler/classroom/tutoring"
	"sparkler/web/webtest"
)

// tutorMarker is in code that was withheld from the student.
const tutorMarker = "tutor-7305"

// setUpTutor gives the student a conversation in the open assignment, and the administrator an errand of each kind.
func setUpTutor(t *testing.T, w *walk) (ids []string) {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	ctx, store, asker := t.Context(), tutoring.New(w.DB, w.Courses), w.clients[student].Person
	assignmentID, err := strconv.ParseInt(w.ids.Replace("{assignment-open}"), 10, 64)
	must(err)
	must(store.Set(ctx, w.clients[admin].Person, assignmentID, tutoring.Setting{On: true, PerStudent: "5"}))
	exercise, err := w.Courses.Exercise(ctx, asker, 0, "withheld")
	must(err)
	turn, err := store.Begin(ctx, asker, exercise, "Why does `"+workMarker+"` fail?")
	must(err)
	must(turn.Finish(ctx, tutoring.Exchange{Reply: "[code withheld]", Withheld: tutoring.Passes, Original: "```\n" + tutorMarker + "\n```", Work: workMarker}, 100))
	for kind, report := range map[errand.Kind]string{
		errand.Drafting: `{"slug": "echo", "title": "Echo", "faults": ["There are no hints."], "rounds": [{"faults": ["There are no hints."]}, {"faults": ["There are no hints."]}]}`,
		errand.Inquiry:  `{"answer": "Nobody.", "grounded": true, "runs": [{"code": "print([])", "output": "[]"}]}`,
	} {
		var id int64
		must(w.DB.Write(ctx, func(tx *db.Tx) error {
			return tx.QueryRowContext(ctx, `INSERT INTO errand (course_id, person_id, kind, request, started_at, state, report) VALUES (?, ?, ?, ?, 0, 'done', ?) RETURNING id`,
				w.Course.ID, w.clients[admin].Person.ID, kind, tutorMarker, report).Scan(&id)
		}))
		ids = append(ids, "{"+string(kind)+"}", fmt.Sprint(id))
	}
	return ids
}

func init() {
	setUps = append(setUps, setUpTutor)
	staffSecrets = append(staffSecrets, tutorMarker)
	const setting = "/assignments/{assignment-open}/tutor"
	instructors, empty := []caller{admin}, url.Values{}
	// The walk's server has no model, and says so to whoever gets that far.
	maps.Copy(rules, map[string][]rule{
		"GET /exercises/:id/tutor":            {{path: "/exercises/withheld/tutor", admits: theCourse}, {path: "/exercises/echo/tutor"}},
		"POST /exercises/:id/tutor":           {{path: "/exercises/withheld/tutor", body: webtest.Message{}, admits: theCourse, status: 503}},
		"GET /assignments/:id/tutor":          {{path: setting, admits: theStaff}},
		"POST /assignments/:id/tutor":         {{path: setting, body: empty, admits: instructors, status: 400}},
		"GET /assignments/:id/tutor/:student": {{path: setting + "/{student}", admits: theStaff}},
		"GET /drafting":                       {{path: "/drafting?course={course}", admits: instructors}},
		"POST /drafting":                      {{path: "/drafting?course={course}", body: empty, admits: instructors, status: 503}},
		"GET /drafting/:id":                   {{path: "/drafting/{drafting}", admits: instructors}, {path: "/drafting/{inquiry}"}},
		"POST /drafting/:id/stop":             {{path: "/drafting/{drafting}/stop", admits: instructors}},
		"GET /questions":                      {{path: "/questions?course={course}", admits: theStaff}},
		"POST /questions":                     {{path: "/questions?course={course}", body: empty, admits: theStaff, status: 503}},
		"GET /questions/:id":                  {{path: "/questions/{inquiry}", admits: instructors}},
		"POST /questions/:id/stop":            {{path: "/questions/{inquiry}/stop", admits: instructors}},
	})
}
