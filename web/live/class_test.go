package live_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/live"
	"sparkler/classroom/roster"
	"sparkler/web/webtest"
)

func TestASectionsClassOnAnAssignmentIsForThatSectionAlone(t *testing.T) {
	t.Parallel()
	s, ctx := webtest.Start(t, webtest.Echo(t)), t.Context()
	teacher, helper := s.Admin("Teacher"), s.Member(s.Course, "Assistant", course.Assistant)
	ada, bo := s.Student("Ada"), s.Student("Bo")
	monday := must(roster.New(s.DB, s.Accounts, s.Courses).AddSection(ctx, teacher.Person, s.Course.ID, "Monday"))
	err := s.DB.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.ExecContext(ctx, "INSERT INTO section_member VALUES (?, ?)", monday, ada.Person.ID)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	week := must(assignment.New(s.DB, s.Courses).Create(ctx, teacher.Person, assignment.Assignment{
		Title: "Week 1", Published: true, Exercises: []assignment.Item{{Entry: course.Entry{Slug: "echo"}}, {Entry: course.Entry{Slug: "fibonacci"}}},
		Rules: assignment.Rules{Dates: assignment.Dates{Opens: s.DB.Now().Add(time.Hour)}, Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
	}))
	form := url.Values{"on": {fmt.Sprint("assignment:", week)}, "section": {fmt.Sprint(monday)}}
	wantRefusal := func(form url.Values, want string) {
		t.Helper()
		if got := teacher.Post("/live", form); got.Status < http.StatusBadRequest || !strings.Contains(got.Body, want) {
			t.Errorf("%v: got %d, want a refusal with %q", form, got.Status, want)
		}
	}
	wantRefusal(form, "has not opened")
	wantRefusal(url.Values{"on": {"assignment:x"}}, "Choose an exercise")
	wantRefusal(url.Values{"on": {"exercise:echo"}, "section": {"99"}}, "no such section")
	s.DB.Clock().Advance(2 * time.Hour)
	address := teacher.Post("/live", form).Header.Get("Location")
	wantRefusal(form, "already live for Monday")
	wantRefusal(url.Values{"on": {"exercise:echo"}}, "already live for Monday")

	w, helpers := open(t, teacher, "/ws"+address), open(t, helper, "/ws"+address)
	late := s.Student("Late")
	for who, want := range map[*webtest.Client]string{ada: "/exercises/echo", late: "/exercises/echo", bo: "/"} {
		if got := who.Get("/live").Header.Get("Location"); got != want || strings.Contains(who.Get("/").Body, "Join the class") != (who != bo) {
			t.Errorf("%s: got to %q, want %q and the course's page to agree", who.Person.Name, got, want)
		}
	}
	if got := desk(t, bo, "echo").Class; got != nil {
		t.Errorf("got %+v for a student of no section, want no class", got)
	}
	if got := desk(t, ada, "word-count").Class; got == nil || got.Here || got.Current.Slug != "echo" {
		t.Errorf("got %+v on another exercise, want the way to the class", got)
	}

	submit(ada, "print(input())")
	w.until("Ada's result", func() bool { return w.row(ada).Completed })
	echo := w.row(ada).Exercise
	adas := desk(t, ada, "fibonacci")
	w.until("Ada on the next exercise", func() bool { return w.row(ada).Exercise != echo && w.Figures.Enrolled == 2 })
	if w.row(ada).Completed || w.Figures.Completed != 0 || w.Rows[bo.Person.ID] != nil {
		t.Errorf("got %+v and %+v, want half of the assignment done, and no Bo", w.row(ada), w.Figures)
	}
	w.ask("show", webtest.Message{"exercise": echo})
	w.until("the first exercise alone", func() bool { return w.row(ada).Completed && w.Figures.Rate == 100 })

	if err := s.Courses.SetRole(ctx, teacher.Person, s.Course.ID, helper.Person.ID, course.Student); err != nil {
		t.Fatal(err)
	}
	if err := assignment.New(s.DB, s.Courses).Publish(ctx, teacher.Person, week, false); err != nil {
		t.Fatal(err)
	}
	s.DB.Clock().Advance(live.MaxLength)
	w.until("the class to end by itself", func() bool { return w.Class == nil })
	for p, want := range map[*page]string{helpers: "forbidden", adas: "not_found"} {
		for code := ""; code != want; {
			code = p.next("the refusal " + want).Code
		}
	}
}
