package exams_test

import (
	"crypto/rand"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/draft"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

const (
	right = "print(input())"
	wrong = "print('no')"
	// taskMarker is the title of the exam's exercises.
	taskMarker = "task-7741"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// school has the exercises "first" and "second" for an exam, and "echo" for practice.
type school struct {
	*webtest.Server
	t       *testing.T
	teacher *webtest.Client
	id      int64
	// exam is the address of the exam's page.
	exam string
}

func newSchool(t *testing.T) *school {
	t.Helper()
	t.Parallel()
	own := []*exercises.Exercise{webtest.Echo(t)}
	for _, slug := range []string{"first", "second"} {
		e := webtest.Echo(t)
		e.ID, e.Title, e.Hints = slug, taskMarker, []string{"hint-3310"}
		own = append(own, e)
	}
	s := &school{Server: webtest.Start(t, own...), t: t}
	s.teacher = s.Admin("Teacher")
	return s
}

// fields are the assignment form's for a 40-minute exam, with more given as names and values.
func fields(more ...string) url.Values {
	form := url.Values{
		"title": {"Quiz"}, "exercise": {"first", "second"}, "exam": {"on"}, "minutes": {"40"},
		"counts": {"best"}, "show_hidden": {"at_once"}, "show_solutions": {"never"}, "publish": {"now"},
	}
	for name, values := range formOf(more...) {
		form[name] = values
	}
	return form
}

func formOf(pairs ...string) url.Values {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}

func (s *school) setExam(more ...string) {
	s.t.Helper()
	made := s.teacher.Post("/assignments", fields(more...))
	s.want(made, 303)
	must(fmt.Sscanf(made.Header.Get("Location"), "/assignments/%d", &s.id))
	s.exam = fmt.Sprint("/exams/", s.id)
}

// want checks an answer's status, and that its body has each text, or lacks one that starts with "!".
func (s *school) want(got webtest.Response, status int, texts ...string) {
	s.t.Helper()
	if got.Status != status {
		s.t.Fatalf("got %d %s, want %d", got.Status, got.Body, status)
	}
	for _, text := range texts {
		if text, absent := strings.CutPrefix(text, "!"); strings.Contains(got.Body, text) == absent {
			s.t.Errorf("got %s\nwant %q in it: %v", got.Body, text, !absent)
		}
	}
}

// browser returns another browser in which the same person is signed in.
func (s *school) browser(of *webtest.Client) *webtest.Client {
	c := s.Stranger()
	c.Person, c.Token = of.Person, of.Token
	c.Header.Set("Cookie", door.CookieName+"="+of.Token+"; "+door.ExamCookieName+"="+rand.Text())
	return c
}

func (s *school) student(name string) *webtest.Client { return s.browser(s.Student(name)) }

func (s *school) start(c *webtest.Client) *webtest.Client {
	s.t.Helper()
	s.want(c.Post(s.exam, formOf("password", "tulip")), 303)
	return c
}

// at sets the clock to a time of day, on the date that day writes.
func (s *school) at(clock string) {
	s.DB.Clock().Set(must(time.Parse("2006-01-02T15:04", day(clock))))
}

var tomorrow = time.Now().UTC().AddDate(0, 0, 1).Format(time.DateOnly)

func day(clock string) string { return tomorrow + "T" + clock }

// pass moves the clock on, and does not wait for the server to notice.
func (s *school) pass(d time.Duration) {
	s.t.Helper()
	s.DB.Clock().Advance(d)
	if err := s.Exams.Collect(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
}

func (s *school) draft(c *webtest.Client, slug string) (d draft.Snapshot) {
	s.t.Helper()
	c.Get("/api/exercises/" + slug + "/draft").Decode(&d)
	return d
}

// batch replaces the text of a draft's one file.
func batch(d draft.Snapshot, code string) webtest.Message {
	return webtest.Message{"draft": d.Draft, "version": d.Version, "edits": []webtest.Message{
		{"kind": "remove", "file": "main.py", "client": "test", "seq": d.Version + 1},
		{"kind": "add", "file": "main.py", "content": code, "client": "test", "seq": d.Version + 2},
	}}
}

func (s *school) write(c *webtest.Client, slug, code string) {
	s.t.Helper()
	s.want(c.Post("/api/exercises/"+slug+"/draft", batch(s.draft(c, slug), code)), 200, `"accepted":true`)
}

func submit(c *webtest.Client, slug, code string) webtest.Response {
	return c.Post("/api/exercises/"+slug+"/submissions", webtest.Message{"key": rand.Text(), "code": code})
}

// receipts waits until a student's submissions are graded, and returns them newest first.
func (s *school) receipts(c *webtest.Client) []submission.Receipt {
	ctx, who := s.t.Context(), s.teacher.Person
	list := must(s.Submissions.List(ctx, who, submission.Filter{PersonID: c.Person.ID}))
	for i, r := range list {
		list[i] = must(s.Submissions.Wait(ctx, who, r.ID, time.Minute)).Receipt
	}
	return list
}

// wantGrade checks how many submissions a student has in all, and the score that counts in "first", or -1 for none.
func (s *school) wantGrade(c *webtest.Client, submissions int, score float64) {
	s.t.Helper()
	n, got := len(s.receipts(c)), -1.0
	for _, e := range must(s.Submissions.Progress(s.t.Context(), s.teacher.Person, 0, c.Person.ID)).Exercises {
		if counted, ok := e.Counted(); ok && e.Slug == "first" {
			got = counted
		}
	}
	if n != submissions || got != score {
		s.t.Errorf("%s: got %d submissions and the score %v, want %d and %v", c.Person.Name, n, got, submissions, score)
	}
}

func (s *school) terms(c *webtest.Client) assignment.Terms {
	in := course.Course{ID: s.Course.ID, TimeZone: "UTC"}
	_, terms, err := assignment.New(s.DB, s.Courses).Whole(s.t.Context(), in, s.id, c.Person.ID)
	return must(terms, err)
}

func (s *school) wantEnd(c *webtest.Client, clock string) {
	s.t.Helper()
	if got := s.terms(c).Closes.UTC().Format("15:04"); got != clock {
		s.t.Errorf("%s: got the end %s, want %s", c.Person.Name, got, clock)
	}
}

func (s *school) pageOf(c *webtest.Client) string {
	return fmt.Sprintf("%s/students/%d", s.exam, c.Person.ID)
}

// wantLogged checks that the newest entry about a student, or about anybody for nil, is by an actor and has a text.
func (s *school) wantLogged(actor, about *webtest.Client, text string) {
	s.t.Helper()
	filter := audit.Filter{CourseID: s.Course.ID}
	if about != nil {
		filter.SubjectID = about.Person.ID
	}
	entries := must(audit.List(s.t.Context(), s.DB, s.teacher.Person, filter))
	if len(entries) == 0 || entries[0].ActorID != actor.Person.ID || !strings.Contains(entries[0].Detail, text) {
		s.t.Errorf("got the log %+v, want it to start with %q by %s", entries, text, actor.Person.Name)
	}
}
