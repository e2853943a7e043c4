package live_test

import (
	"strings"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/live"
	"sparkler/classroom/term"
	"sparkler/web/webtest"
)

func TestAMessageReachesAGroupAndItsHintThoseWhoComeLater(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada, bo, cy := s.Admin("Teacher"), s.Student("Ada"), s.Student("Bo"), s.Student("Cy")
	class := must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"}))
	w, adas, cys := wall(t, teacher, class), desk(t, ada, "echo"), desk(t, cy, "echo")
	run(ada, "print(lien)")
	w.group("NameError: name 'lien' is not defined", 1)
	try(bo, "print(text)")
	try(cy, "print(input().upper())")
	group := w.group("NameError: name '…' is not defined", 2)

	// A run that works does not mend what a test showed.
	run(cy, "print('fine')")
	w.ask("show", webtest.Message{"students": ids(cy)})
	w.until("Cy's output", func() bool { return w.tile(cy).Output == "fine" })
	w.group("Test 2 prints “HELLO”, not “hello”.", 1)

	for want, request := range map[string]webtest.Message{
		"at most 2000": {"group": group.ID, "body": strings.Repeat("é", live.MaxMessage+1)},
		"Write a":      {"group": group.ID, "body": " "},
		"Nobody is":    {"group": "1/none", "body": "Hello"},
		"needs a":      {"group": "1/none", "body": "Hello", "keep": true},
		"not in this":  {"student": teacher.Person.ID, "body": "Hello"},
		"Malformed":    {"body": 1},
	} {
		if got := w.ask("message", request); got.Type != "error" || !strings.Contains(got.Message, want) {
			t.Errorf("got %+v, want a refusal with %q", got, want)
		}
	}
	if got := w.ask("show", webtest.Message{"students": make([]int, 301)}); !strings.Contains(got.Message, "300 students") {
		t.Errorf("got %+v for a screen of 301, want the limit named", got)
	}
	if got := cys.ask("message", webtest.Message{"group": group.ID, "body": "Hello"}); got.Type != "error" {
		t.Errorf("a student's message: got %+v, want a refusal", got)
	}
	write := func(statement string) {
		if err := s.DB.Write(t.Context(), func(tx *db.Tx) error { _, err := tx.ExecContext(t.Context(), statement); return err }); err != nil {
			t.Fatal(err)
		}
	}
	write(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100)
		INSERT INTO kept_hint (exercise_id, mistake, heading, body, created_at) SELECT id, i, '', '', 0 FROM n, exercise WHERE slug = 'echo'`)
	if got := w.ask("message", webtest.Message{"group": group.ID, "body": "One more", "keep": true}); !strings.Contains(got.Message, "at most 100 hints") {
		t.Errorf("got %+v for one hint too many, want the limit named", got)
	}
	write("DELETE FROM kept_hint")
	if got := w.ask("message", webtest.Message{"group": group.ID, "body": "Check the spelling.", "keep": true}); got.Result != 2.0 {
		t.Fatalf("got %+v, want it sent to 2", got)
	}
	adas.until("the message", func() bool { return len(adas.Messages) == 1 })
	sent := adas.Messages[0]
	if want := (live.Message{ID: sent.ID, Author: "Teacher", About: "NameError: name 'lien' is not defined", Body: "Check the spelling."}); sent != want {
		t.Errorf("got %+v, want %+v", sent, want)
	}
	cys.ask("read", webtest.Message{"message": sent.ID})
	if got := desk(t, ada, "echo").Messages; got[0].Read || len(desk(t, cy, "echo").Messages) != 0 {
		t.Errorf("got %+v for Ada, want it out of Cy's sight and reach", got)
	}
	adas.ask("read", webtest.Message{"message": sent.ID})
	adas.until("it put away", func() bool { return adas.Messages[0].Read })

	must(s.Live.End(t.Context(), teacher.Person, class))
	s.Restart()
	for _, who := range []*webtest.Client{ada, cy, cy} {
		run(who, "print(later)")
	}
	if got := desk(t, cy, "echo").Messages; len(got) != 1 || got[0].Author != "" || got[0].Body != sent.Body || len(desk(t, ada, "echo").Messages) != 1 {
		t.Errorf("got %+v for Cy, want the hint once for each student", got)
	}

	w = wall(t, teacher, must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"})))
	if len(w.Hints) != 1 || w.Hints[0].Given != 3 {
		t.Fatalf("got %+v, want one hint that 3 have had", w.Hints)
	}
	next := must(term.New(s.DB, s.Accounts, s.Courses).Copy(t.Context(), teacher.Person, s.Course.ID, term.Next{Settings: term.Settings{Title: "Next", TimeZone: "UTC"}}))
	copied := wall(t, teacher, must(s.Live.Begin(t.Context(), teacher.Person, next, live.Plan{Slug: "echo"}))).Hints
	_, key, _ := strings.Cut(group.ID, "/")
	if len(copied) != 1 || copied[0].Body != sent.Body || !strings.HasSuffix(copied[0].Group, key) || copied[0].Given != 0 {
		t.Errorf("got %+v in a copy of the course, want the hint for the same mistake, given to nobody yet", copied)
	}
	w.ask("forget", webtest.Message{"hint": w.Hints[0].ID})
	w.until("no hint", func() bool { return len(w.Hints) == 0 })
}

func TestNoMessageOrHintTellsOfAHiddenTestBeforeItsTime(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada, bo := s.Admin("Teacher"), s.Student("Ada"), s.Student("Bo")
	due := s.DB.Now().Add(time.Hour)
	week := must(assignment.New(s.DB, s.Courses).Create(t.Context(), teacher.Person, assignment.Assignment{
		Title: "Week 1", Published: true, Exercises: []assignment.Item{{Entry: course.Entry{Slug: "echo"}}},
		Rules: assignment.Rules{Dates: assignment.Dates{Due: due}, Counts: assignment.Best, ShowHidden: assignment.AfterDue, ShowSolutions: assignment.Never},
	}))
	w := wall(t, teacher, must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{AssignmentID: week})))
	adas, bos := desk(t, ada, "echo"), desk(t, bo, "echo")
	const leak = "line = input()\nprint(line if line == 'hello' else int(line))"
	heading := "ValueError: invalid literal for int() with base 10: '" + webtest.HiddenMarker + "'"
	submit(ada, leak)
	w.ask("message", webtest.Message{"group": w.group(heading, 1).ID, "body": "Not all lines are numbers.", "keep": true})
	adas.until("the message", func() bool { return len(adas.Messages) == 1 })
	// A person's submissions are graded in turn, so the second shows that all is done with the first.
	submit(bo, leak)
	submit(bo, leak)
	w.group(heading, 2)
	if got := desk(t, bo, "echo").Messages; len(got) != 0 || adas.Messages[0].About != "" {
		t.Errorf("got %+v for Bo and %+v for Ada, want no hint and no heading", got, adas.Messages)
	}

	s.DB.Clock().Set(due.Add(time.Minute))
	submit(bo, leak)
	bos.until("the hint", func() bool { return len(bos.Messages) == 1 })
	if got, want := bos.Messages[0].About, "The hidden test “Unseen” does not pass."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if heard := adas.heard.String() + bos.heard.String(); strings.Contains(heard, webtest.HiddenMarker) || strings.Contains(heard, "ValueError") {
		t.Errorf("the students were sent %s", heard)
	}
}
