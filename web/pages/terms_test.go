package pages_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/db"
	"sparkler/web/webtest"
)

func execute(t *testing.T, s *webtest.Server, statement string, args ...any) {
	t.Helper()
	if err := s.DB.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement, args...)
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

// week is the form for an assignment that is due on the evening before New York's clocks go back.
func week() url.Values {
	return url.Values{
		"title": {"Week <1>"}, "publish": {"now"}, "exercise": {"echo"}, "points.echo": {"20"},
		"opens": {"2026-10-30T08:00"}, "due": {"2026-10-31T20:00"}, "closes": {"2026-11-03T20:00"},
		"late_penalty": {"10"}, "max_attempts": {"2"}, "counts": {"best"}, "show_hidden": {"at_once"}, "show_solutions": {"after_close"},
	}
}

// inNewYork starts a server on the day before the week opens. setClock takes a time in UTC.
func inNewYork(t *testing.T) (s *webtest.Server, setClock func(string)) {
	t.Helper()
	s = webtest.Start(t, webtest.Echo(t))
	execute(t, s, "UPDATE course SET time_zone = 'America/New_York'")
	setClock = func(text string) {
		now, err := time.Parse("2006-01-02 15:04", text)
		if err != nil {
			t.Fatal(err)
		}
		s.DB.Clock().Set(now)
	}
	setClock("2026-10-29 12:00")
	return s, setClock
}

func TestAStudentsWayThroughAnAssignment(t *testing.T) {
	s, setClock := inNewYork(t)
	student, teacher := s.Student("Student"), s.Operator()
	wantRedirect(t, teacher.Post("/assignments", week()), "/assignments/1")
	wantPage(t, student.Get("/exercises/echo"), http.StatusNotFound)
	socket := student.Dial("/ws/execute")
	socket.Send(webtest.Message{"type": "execute", "exercise": "echo", "code": "print(open('/data/greeting.txt').read())"})
	if got := socket.Next(); got.Text("type") != "error" || !strings.Contains(got.Text("message"), "no exercise") {
		t.Errorf("a run before the opening: got %v, want no such exercise", got)
	}
	wantPage(t, teacher.Get("/exercises/echo"), http.StatusOK, "as a student would", "Due Sat 31 Oct 2026, 20:00 EDT")

	setClock("2026-11-02 00:30")
	wantPage(t, student.Get("/exercises/echo"), http.StatusOK, "Week <1>", "Submitting now: 1 day late, 10% off", "2 of 2 attempts left")
	path := fmt.Sprintf("/api/submissions/%d", submit(student, "late", "print(input())").ID)
	wantPage(t, student.Get(path), http.StatusOK, `"late_days":1,"late_penalty":10,"counted_score":90`)
	wantPage(t, student.Get("/"), http.StatusOK, "Past due 18 of 20 points", "90% Scored 100%, 1 day late, 10% off", "Practice")
	wantPage(t, student.Get("/exercises/echo/terms"), http.StatusOK, "1 of 2 attempts left", "Grade 90%")
	if strings.Contains(student.Get("/exercises/echo").Body, webtest.SolutionMarker) {
		t.Error("the solution is shown while late work is taken")
	}

	setClock("2026-11-04 01:01")
	wantPage(t, student.Get("/exercises/echo"), http.StatusOK, "Closed: you can run", webtest.SolutionMarker)
	again := webtest.Message{"key": "again", "code": "print(input())"}
	wantPage(t, student.Post("/api/exercises/echo/submissions", again), http.StatusForbidden, "closed on Tue 3 Nov 2026, 20:00 EST")
	wantPage(t, student.Post("/api/exercises/echo/check", again), http.StatusOK, `"passed_tests":1`)

	extension := url.Values{"student": {fmt.Sprint(student.Person.ID)}, "due": {"2026-10-30T20:00"}, "reason": {"Was ill"}}
	refused := teacher.Post("/assignments/1/extensions", extension)
	wantPage(t, refused, http.StatusBadRequest, "must be after", "The solutions have been shown")
	if !strings.Contains(refused.Body, `value="Was ill"`) {
		t.Error("the refused extension lost its reason")
	}
	extension.Set("due", "2026-11-06T20:00")
	wantRedirect(t, teacher.Post("/assignments/1/extensions", extension), "/assignments/1/extensions")
	wantPage(t, teacher.Get("/assignments/1"), http.StatusOK, "Echo 20 1 of 1", "Student Was ill Due Fri 6 Nov 2026, 20:00 EST")
	reopened := student.Get("/exercises/echo")
	wantPage(t, reopened, http.StatusOK, "You have an extension", "Grade 100%")
	if strings.Contains(reopened.Body, webtest.SolutionMarker) {
		t.Error("the solution is shown to a student who can submit again")
	}

	execute(t, s, "INSERT INTO score_override SELECT id, ?, 75, 'Hard to read', NULL, 0 FROM exercise WHERE slug = 'echo'", student.Person.ID)
	wantPage(t, student.Get("/"), http.StatusOK, "15 of 20 points", "75% Set by your teacher: Hard to read")

	wantRedirect(t, teacher.Post("/assignments/1/unpublish", nil), "/assignments/1")
	wantPage(t, student.Get(path), http.StatusNotFound)
	for _, page := range []string{"/", "/progress"} {
		if got := words(student.Get(page)); strings.Contains(got, "Echo") || strings.Contains(got, "Week") {
			t.Errorf("%s: got %q, want nothing of the unpublished assignment", page, got)
		}
	}
}

// incidental is what differs between any two submissions.
var incidental = regexp.MustCompile(`print\(\S*\)|Right|Wrong|Receipt #\d+|\d\d:\d\d:[\d.]+|"(id|cpu_time|memory_used)":[\d.e-]+,?`)

func TestPassingAndFailingAHiddenTestLookAlikeUntilItsRelease(t *testing.T) {
	s, setClock := inNewYork(t)
	form := week()
	form.Set("show_hidden", "after_due")
	teacher, right, wrong := s.Operator(), s.Student("Right"), s.Student("Wrong")
	wantRedirect(t, teacher.Post("/assignments", form), "/assignments/1")
	setClock("2026-10-31 12:00")
	ids := map[*webtest.Client]int64{right: submit(right, "only", "print(input())").ID, wrong: submit(wrong, "only", "print('hello')").ID}
	alike := func(path string) (bool, [2]string) {
		var seen [2]string
		for i, student := range []*webtest.Client{right, wrong} {
			seen[i] = incidental.ReplaceAllString(words(student.Get(strings.ReplaceAll(path, "ID", fmt.Sprint(ids[student])))), "")
		}
		return seen[0] == seen[1], seen
	}
	paths := []string{"/", "/progress", "/exercises/echo", "/exercises/echo/terms", "/submissions/ID", "/api/submissions/ID"}
	for _, path := range paths {
		if same, seen := alike(path); !same {
			t.Errorf("%s: got %q and %q, want no difference", path, seen[0], seen[1])
		}
	}
	receipt := fmt.Sprintf("/api/submissions/%d", ids[wrong])
	wantPage(t, wrong.Get(receipt), http.StatusOK, `"withheld":{"until":"2026-11-01T00:00:00Z","tests":[{"name":"Greeting","verdict":"passed"`)
	wantPage(t, wrong.Get("/"), http.StatusOK, "Scores are shown after Sat 31 Oct 2026, 20:00 EDT", "Echo Submitted")
	wantPage(t, teacher.Get(receipt), http.StatusOK, `"score":50`)

	setClock("2026-11-01 00:01")
	for _, path := range paths {
		if same, seen := alike(path); same {
			t.Errorf("%s after the release: got %q for both, want their results", path, seen[0])
		}
	}
}

func TestTheAssignmentFormKeepsWhatWasTyped(t *testing.T) {
	s, _ := inNewYork(t)
	execute(t, s, "INSERT INTO section (course_id, name) VALUES (?, 'Lab')", s.Course.ID)
	teacher := s.Operator()
	wantPage(t, teacher.Get("/assignments/new"), http.StatusOK, "America/New_York", "Lab: due")
	for _, c := range []struct{ field, value, phrase string }{
		{"closes", "2027-03-14T02:30", "does not exist in America/New_York"},
		{"due.1", "2026-12-01T10:00", "Section Lab: its closing time"},
		{"points.echo", "many", `must be a number, not "many"`},
		{"max_attempts", "1.5", "must be a whole number"},
		{"show_solutions", "at_once", "Tick the box"},
	} {
		form := week()
		form.Set(c.field, c.value)
		got := teacher.Post("/assignments", form)
		wantPage(t, got, http.StatusBadRequest, c.phrase)
		for _, want := range []string{`value="` + c.value + `"`, `value="Week &lt;1&gt;"`, `value="echo" checked`} {
			if !strings.Contains(got.Body, want) {
				t.Errorf("%s: got a form without %s", c.field, want)
			}
		}
	}

	form := week()
	form.Del("publish")
	wantRedirect(t, teacher.Post("/assignments", form), "/assignments/1")
	form["exercise"] = []string{"echo", "sum-of-two", "fibonacci"}
	form.Set("order.echo", "2")
	form.Set("order.fibonacci", "1")
	form.Set("due.1", "2026-11-01T01:30")
	wantRedirect(t, teacher.Post("/assignments/1", form), "/assignments/1")
	shown := teacher.Get("/assignments/1")
	wantPage(t, shown, http.StatusOK, "Draft", "40 points", "2 Echo 20", "3 Sum", "Lab As above Sun 1 Nov 2026, 01:30 EST")
	if want := `value="2026-11-01T01:30"`; !strings.Contains(teacher.Get("/assignments/1/edit").Body, want) {
		t.Errorf("got a form without %s", want)
	}
	wantRedirect(t, teacher.Post("/assignments/1/delete", nil), "/assignments")
	wantPage(t, teacher.Get("/assignments"), http.StatusOK, "no assignments yet")
}
