package web_test

import (
	"fmt"
	"maps"
	"net/url"
	"testing"

	"sparkler/classroom/live"
)

// setUpLive leaves one class that has ended, and one that is live.
func setUpLive(t *testing.T, w *walk) (ids []string) {
	t.Helper()
	teacher := w.clients[admin].Person
	for _, name := range []string{"{ended class}", "{class}"} {
		id, err := w.Live.Begin(t.Context(), teacher, w.Course.ID, live.Plan{Slug: "echo"})
		if err == nil && ids == nil {
			_, err = w.Live.End(t.Context(), teacher, id)
		}
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, name, fmt.Sprint(id))
	}
	return ids
}

func init() {
	setUps = append(setUps, setUpLive)
	const in = "?course={course}"
	maps.Copy(rules, map[string][]rule{
		// A student is sent on to the class's exercise.
		"GET /live":                  {{path: "/live" + in, admits: theCourse}},
		"POST /live":                 {{path: "/live" + in, body: url.Values{}, admits: theStaff, status: 400}},
		"GET /live/:id":              {{path: "/live/{class}", admits: theStaff}},
		"POST /live/:id/end":         {{path: "/live/{ended class}/end", admits: theStaff}},
		"GET /ws/live/:id":           {{path: "/ws/live/{class}", admits: theStaff}},
		"GET /ws/exercises/:id/live": {{path: "/ws/exercises/echo/live" + in, admits: theCourse}},
	})
}
