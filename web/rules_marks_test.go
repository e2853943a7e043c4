package web_test

import (
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"testing"

	"sparkler/classroom/comment"
	"sparkler/classroom/marking"
)

// heldMarker is in a rubric, a mark and a comment that are never released.
const heldMarker = "held-6620"

// setUpMarks marks the student's work, as feedback alone so that no other rule's grade changes.
func setUpMarks(t *testing.T, w *walk) []string {
	t.Helper()
	ctx, who, marks := t.Context(), w.clients[admin].Person, marking.New(w.DB, w.Courses, w.Submissions)
	submission, err := strconv.ParseInt(w.ids.Replace("{submission}"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	rubric := marking.RubricForm{OutOf: "10", Share: "0", Items: []marking.ItemForm{{Title: heldMarker, Points: "5"}}}
	if _, err := marks.SetRubric(ctx, who, marking.Place{CourseID: w.Course.ID, Slug: "echo"}, rubric); err != nil {
		t.Fatal(err)
	}
	if err := marks.Save(ctx, who, submission, marking.MarkForm{Note: heldMarker, KeepNote: true}); err != nil {
		t.Fatal(err)
	}
	remark, err := comment.New(w.DB).Add(ctx, who, submission, "main.py", 3, heldMarker)
	if err != nil {
		t.Fatal(err)
	}
	return []string{"{held comment}", fmt.Sprint(remark)}
}

func init() {
	setUps, staffSecrets = append(setUps, setUpMarks), append(staffSecrets, heldMarker)
	const in, pile, desk = "?course={course}", "/marking/exercises/echo", "/marking/work/{submission}"
	instructors, empty := []caller{admin}, url.Values{}
	remark := url.Values{"file": {"main.py"}, "line": {"4"}, "body": {heldMarker}, "keep": {"on"}}
	maps.Copy(rules, map[string][]rule{
		"GET /marking":                                    {{path: "/marking" + in, admits: theStaff}},
		"GET /marking/exercises/:id":                      {{path: pile + in, admits: theStaff}},
		"GET /marking/exercises/:id/next":                 {{path: pile + "/next" + in, admits: theStaff}},
		"GET /marking/exercises/:id/rubric":               {{path: pile + "/rubric" + in, admits: instructors}},
		"POST /marking/exercises/:id/rubric":              {{path: pile + "/rubric" + in, body: empty, admits: instructors, status: 400}},
		"POST /marking/exercises/:id/rubric/delete":       {{path: pile + "/rubric/delete" + in, body: empty, admits: instructors, status: 409}},
		"POST /marking/exercises/:id/divide":              {{path: pile + "/divide" + in, body: empty, admits: instructors}},
		"POST /marking/exercises/:id/release":             {{path: pile + "/release" + in, body: url.Values{"released": {"no"}}, admits: instructors}},
		"POST /marking/exercises/:id/saved":               {{path: pile + "/saved" + in, body: remark, admits: theStaff}},
		"POST /marking/exercises/:id/saved/:saved/delete": {{path: pile + "/saved/99/delete" + in, body: empty, admits: theStaff}},

		"GET /marking/work/:id": {{path: desk, admits: theStaff}},
		// Neither form has seen the mark that is there.
		"POST /marking/work/:id":                          {{path: desk, body: empty, admits: theStaff, status: 409}},
		"POST /marking/work/:id/delete":                   {{path: desk + "/delete", body: empty, admits: theStaff, status: 409}},
		"POST /marking/work/:id/items":                    {{path: desk + "/items", body: empty, admits: theStaff, status: 400}},
		"POST /marking/work/:id/comments":                 {{path: desk + "/comments", body: remark, admits: theStaff}},
		"POST /marking/work/:id/comments/:comment":        {{path: desk + "/comments/{held comment}", body: remark, admits: instructors}},
		"POST /marking/work/:id/comments/:comment/delete": {{path: desk + "/comments/{held comment}/delete", body: empty, admits: instructors}},
		"POST /api/marking/work/:id/stay":                 {{path: "/api" + desk + "/stay", admits: theStaff}},
		"POST /submissions/:id/second-look":               {{path: "/submissions/{submission}/second-look", body: url.Values{"reason": {"Why?"}}, admits: []caller{student}, status: 409}},
	})
}
