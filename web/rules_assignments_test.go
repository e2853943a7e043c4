package web_test

import (
	"fmt"
	"maps"
	"net/url"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/web/webtest"
)

const (
	// unopenedMarker is in the title of each assignment and exercise that students cannot reach yet.
	unopenedMarker = "unopened-6127"
	// withheldMarker names a hidden test whose result is not released, and is the hint for failing it.
	withheldMarker = "withheld-4480"
)

// setUpAssignments makes an assignment that opens later, one that is a draft,
// and an open one that withholds the result of the student's submission.
func setUpAssignments(t *testing.T, w *walk) []string {
	t.Helper()
	ctx, who, store := t.Context(), w.clients[admin].Person, assignment.New(w.DB, w.Courses)
	own := []*exercises.Exercise{webtest.Echo(t)}
	for _, slug := range []string{"scheduled", "drafted", "withheld"} {
		e := webtest.Echo(t)
		e.ID, e.Title = slug, unopenedMarker
		if slug == "withheld" {
			e.Title, e.Tests[0].Name, e.Tests[0].Points, e.Hints = "Withheld", withheldMarker, 9, []string{withheldMarker}
		}
		own = append(own, e)
	}
	if _, err := w.Courses.Install(ctx, own); err != nil {
		t.Fatal(err)
	}
	create := func(title string, published bool, opens time.Time, slugs ...string) string {
		a := assignment.Assignment{CourseID: w.Course.ID, Title: title, Published: published, Rules: assignment.Rules{
			Dates:  assignment.Dates{Opens: opens, Closes: w.DB.Now().Add(48 * time.Hour)},
			Counts: assignment.Best, MaxAttempts: 5, ShowHidden: assignment.AfterClose, ShowSolutions: assignment.AfterClose,
		}}
		for _, slug := range slugs {
			a.Exercises = append(a.Exercises, assignment.Item{Entry: course.Entry{Slug: slug}, Points: 10})
		}
		id, err := store.Create(ctx, who, a)
		if err != nil {
			t.Fatal(err)
		}
		return fmt.Sprint(id)
	}
	ids := []string{
		"{assignment-scheduled}", create(unopenedMarker, true, w.DB.Now().Add(24*time.Hour), "scheduled"),
		"{assignment-draft}", create(unopenedMarker, false, time.Time{}, "drafted"),
		"{assignment-open}", create("Open", true, time.Time{}, "withheld"),
		"{assignment-spare}", create(unopenedMarker, false, time.Time{}),
	}

	var receipt struct{ ID int64 }
	w.clients[student].Post("/api/exercises/withheld/submissions", webtest.Message{"key": "withheld", "code": "print('hello')"}).Decode(&receipt)
	if got := w.clients[assistant].Get(fmt.Sprintf("/api/submissions/%d?wait=50", receipt.ID)); !strings.Contains(got.Body, `"hints":["`+withheldMarker) {
		t.Fatalf("the assistant got %s, want the whole result", got.Body)
	}
	return append(ids, "{withheld-submission}", fmt.Sprint(receipt.ID))
}

func init() {
	setUps = append(setUps, setUpAssignments)
	staffSecrets = append(staffSecrets, unopenedMarker, withheldMarker)
	instructors := []caller{admin}
	const scheduled, draft = "/assignments/{assignment-scheduled}", "/assignments/{assignment-draft}"
	empty := url.Values{}
	maps.Copy(rules, map[string][]rule{
		"GET /assignments":     {{path: "/assignments?course={course}", admits: theStaff}},
		"GET /assignments/new": {{path: "/assignments/new?course={course}", admits: instructors}},
		"POST /assignments":    {{path: "/assignments?course={course}", body: empty, admits: instructors, status: 400}},
		"GET /assignments/:id": {
			{path: scheduled, admits: theStaff},
			{path: "/assignments/{assignment-open}", admits: theStaff},
		},
		"GET /assignments/:id/edit":                        {{path: draft + "/edit", admits: instructors}},
		"POST /assignments/:id":                            {{path: draft, body: empty, admits: instructors, status: 400}},
		"POST /assignments/:id/publish":                    {{path: scheduled + "/publish", admits: instructors}},
		"POST /assignments/:id/unpublish":                  {{path: draft + "/unpublish", admits: instructors}},
		"GET /assignments/:id/delete":                      {{path: draft + "/delete", admits: instructors}},
		"POST /assignments/:id/delete":                     {{path: "/assignments/{assignment-spare}/delete", admits: instructors}},
		"GET /assignments/:id/extensions":                  {{path: scheduled + "/extensions?student={student}", admits: theStaff}},
		"POST /assignments/:id/extensions":                 {{path: scheduled + "/extensions", body: empty, admits: theStaff, status: 400}},
		"POST /assignments/:id/extensions/:student/delete": {{path: scheduled + "/extensions/{student}/delete", admits: theStaff}},
		"GET /exercises/:id/terms":                         {{path: "/exercises/withheld/terms", admits: theCourse}},
	})

	add := func(route string, r rule) { rules[route] = append(rules[route], r) }
	for _, slug := range []string{"scheduled", "drafted"} {
		add("GET /exercises/:id", rule{path: "/exercises/" + slug, admits: theStaff})
		add("GET /exercises/:id/terms", rule{path: "/exercises/" + slug + "/terms", admits: theStaff})
	}
	const api = "/api/exercises/scheduled"
	add("GET /api/exercises/:id/given", rule{path: "/api/exercises/echo/given", admits: theCourse})
	add("GET /api/exercises/:id/given", rule{path: api + "/given", admits: theStaff})
	add("GET /api/exercises/:id/data", rule{path: api + "/data?name=none", admits: theStaff, status: 404})
	add("GET /api/exercises/:id/draft", rule{path: api + "/draft", admits: theStaff})
	add("POST /api/exercises/:id/draft", rule{path: api + "/draft", body: webtest.Message{"draft": "none"}, admits: theStaff, status: 409})
	// Whoever gets as far as the exercise is told that there is no program.
	add("POST /api/run", rule{path: "/api/run", body: webtest.Message{"exercise": "scheduled"}, admits: theStaff, status: 400})
	add("GET /api/exercises/:id/hints", rule{path: api + "/hints", admits: theStaff})
	add("GET /api/exercises/:id/hints", rule{path: "/api/exercises/withheld/hints", admits: theCourse})
	add("POST /api/exercises/:id/check", rule{path: api + "/check", body: webtest.Message{}, admits: theStaff, status: 400})
	add("POST /api/exercises/:id/submissions", rule{path: api + "/submissions", body: webtest.Message{"key": "early"}, admits: theStaff, status: 400})
	add("GET /exercises/:id", rule{path: "/exercises/withheld", admits: theCourse})
	add("GET /api/submissions/:id", rule{path: "/api/submissions/{withheld-submission}", admits: theirWork})
	add("GET /submissions/:id", rule{path: "/submissions/{withheld-submission}", admits: theirWork})
}
