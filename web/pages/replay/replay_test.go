package replay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/activity"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/replay"
	"sparkler/web/webtest"
)

func want(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		unwanted, negated := strings.CutPrefix(text, "not ")
		if got.Status != status || strings.Contains(got.Body, unwanted) == negated {
			t.Errorf("got %d %.1500s, want %d with %q", got.Status, got.Body, status, text)
			return
		}
	}
}

func execute(t *testing.T, s *webtest.Server, statement string, args ...any) {
	t.Helper()
	if err := s.DB.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement, args...)
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

// typeIn appends text to the first file of the draft at path, and returns the draft's name.
func typeIn(t *testing.T, who *webtest.Client, path, text string) string {
	t.Helper()
	var now draft.Snapshot
	who.Get(path).Decode(&now)
	edit := webtest.Message{
		"kind": "change", "file": now.Files[0].Name, "changes": []any{len(now.Files[0].Content), []any{0, text}}, "client": "tab", "seq": now.Version,
	}
	want(t, who.Post(path, webtest.Message{"draft": now.Draft, "version": now.Version, "edits": []any{edit}}), 200, `"accepted":true`)
	return now.Draft
}

func TestADraftIsReplayedFromItsFirstEditUntilItIsPruned(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada := s.Operator(), s.Student("Ada <b>")
	outline := fmt.Sprintf("/api/exercises/echo/replay?student=%d", ada.Person.ID)
	page := fmt.Sprintf("/replay?exercise=echo&student=%d", ada.Person.ID)
	want(t, teacher.Get(page), 200, "Ada &lt;b&gt;", "kept with no time limit")
	want(t, teacher.Get(outline), 200, `"draft":""`)

	token := typeIn(t, ada, "/api/exercises/echo/draft", "# old")
	edits := fmt.Sprintf("/api/exercises/echo/replay/edits?student=%d&draft=%s&after=", ada.Person.ID, token)
	exercise, err := s.Courses.Exercise(t.Context(), ada.Person, 0, "echo")
	if err != nil {
		t.Fatal(err)
	}
	run := activity.Event{PersonID: ada.Person.ID, ExerciseID: exercise.ID, Kind: activity.Run, Summary: "NameError", Detail: []byte(`{"output":"Traceback"}`)}
	if err := activity.Record(t.Context(), s.DB, run); err != nil {
		t.Fatal(err)
	}
	ada.Post("/api/exercises/echo/submissions", webtest.Message{"key": "first", "code": "print(input())"})
	want(t, ada.Get("/api/submissions/1?wait=25"), 200, `"graded"`)
	want(t, ada.Get(outline), 200, `"from":0,"to":2,"files":[]`, `"summary":"NameError","output":"Traceback"`, `"ok":true,"submission":1,"attempt":1,"status":"graded","score":100`)
	want(t, ada.Get(edits+"0"), 200, `"automatic":true`, "# old", `not "by"`)
	for _, after := range []string{"3", "-1", "x", ""} {
		want(t, ada.Get(edits+after), 400)
	}
	want(t, teacher.Get("/replay?exercise=echo&student=999"), 404)
	want(t, teacher.Get("/replay?exercise=echo&student=Ada"), 400)

	// A result that is not released is withheld from its owner alone.
	execute(t, s, `INSERT INTO assignment (id, course_id, title, published, late_penalty, max_attempts, counts, show_hidden, show_solutions, created_at)
		VALUES (1, ?, 'Week 1', 1, 0, 0, 'best', 'never', 'never', 0);
		INSERT INTO assignment_exercise (exercise_id, assignment_id, position, points) VALUES (?, 1, 1, 10)`, s.Course.ID, exercise.ID)
	want(t, ada.Get(outline), 200, `"ok":false,"submission":1`, `not "score"`)
	want(t, teacher.Get(outline), 200, `"score":100`)

	s.DB.Clock().Advance(3 * 24 * time.Hour)
	typeIn(t, ada, "/api/exercises/echo/draft", "# new")
	for _, kept := range []replay.Retention{0, 4} {
		if a, b, err := kept.Prune(t.Context(), s.DB); a+b != 0 || err != nil {
			t.Errorf("keeping history %s pruned %d edits and %d runs with %v, want none", kept, a, b, err)
		}
	}
	if a, b, err := replay.Retention(2).Prune(t.Context(), s.DB); a != 2 || b != 1 || err != nil {
		t.Errorf("pruned %d edits and %d runs with %v, want 2 and 1", a, b, err)
	}
	want(t, ada.Get(outline), 200, `"from":2,"to":3`, "# old", `"pruned_until"`, "not NameError")
	want(t, ada.Get(edits+"0"), 409)
	want(t, ada.Get(edits+"2"), 200, "# new", "not # old")

	// Staff still reach the work of a removed student in an archived exercise.
	execute(t, s, "UPDATE exercise SET listed = 0 WHERE id = ?", exercise.ID)
	want(t, ada.Get(outline), 404)
	execute(t, s, "UPDATE member SET removed_at = 1")
	want(t, teacher.Get(page), 200, "not Open the exercise")
	want(t, teacher.Get(edits+"2"), 200, "# new")
}
