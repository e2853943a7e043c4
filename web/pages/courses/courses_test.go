package courses_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/roster"
	"sparkler/exercises"
	"sparkler/web/webtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func want(t *testing.T, r webtest.Response, status int, phrases ...string) {
	t.Helper()
	if r.Status != status {
		t.Fatalf("got status %d with %s, want %d", r.Status, r.Body, status)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.Body, phrase) {
			t.Errorf("got the page %s, want %q in it", r.Body, phrase)
		}
	}
}

func newest(t *testing.T, s *webtest.Server, who *webtest.Client) course.Course {
	theirs := must(s.Courses.Courses(t.Context(), who.Person))
	return theirs[len(theirs)-1]
}

func TestAnInstructorMakesACourseAndChangesItsSettings(t *testing.T) {
	t.Parallel()
	s, ctx := webtest.Start(t), t.Context()
	teacher := s.Member(s.Course, "Teacher", course.Instructor)
	form := func(title, zone string) url.Values {
		return url.Values{"title": {title}, "time_zone": {zone}, "builtin": {"on"}}
	}
	want(t, teacher.Post("/courses", form("Spring", "Mars/Olympus")), http.StatusBadRequest, "no time zone", `value="Spring"`, `value="Mars/Olympus"`)
	want(t, teacher.Post("/courses", form(" ", "UTC")), http.StatusBadRequest, "a title")
	want(t, teacher.Post("/courses", form("Spring", "America/New York")), http.StatusSeeOther)
	want(t, teacher.Post("/courses", form("spring", "UTC")), http.StatusConflict, "already have a course")

	made := newest(t, s, teacher)
	if made.Title != "Spring" || made.TimeZone != "America/New_York" || made.Role != course.Instructor || made.Code == s.Course.Code {
		t.Errorf("got %+v, want Spring in New York, instructed, with a code of its own", made)
	}
	if got := must(s.Accounts.SignIn(ctx, account.Credentials{Code: made.Code, Name: "Teacher", Password: webtest.Password})); got.Person.ID != teacher.Person.ID {
		t.Errorf("the new code signed in %+v, want the teacher", got.Person)
	}
	student := s.Member(made, "Student", course.Student)
	if got, all := len(must(s.Courses.Exercises(ctx, student.Person, made.ID))), len(must(exercises.Builtin())); got != all {
		t.Errorf("a student got %d exercises, want %d", got, all)
	}

	settings := fmt.Sprintf("/courses/%d/settings", made.ID)
	want(t, teacher.Post(settings, form(s.Course.Title, "UTC")), http.StatusConflict)
	want(t, teacher.Post(settings, form("Spring <2>", "Asia/Tokyo")), http.StatusSeeOther)
	want(t, student.Get("/courses"), http.StatusOK, "Spring &lt;2&gt;", "Asia/Tokyo")

	err := s.DB.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE member SET removed_at = 1 WHERE person_id = ?", student.Person.ID)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if got := student.Get("/").Header.Get("Location"); got != "/courses" {
		t.Errorf("somebody with no course was sent to %q, want /courses", got)
	}
	want(t, student.Get("/courses"), http.StatusOK, "not in a course yet")
}

func TestSettingUpTakesTheBrowsersZoneIfItIsKnown(t *testing.T) {
	t.Parallel()
	for zone, kept := range map[string]string{"Europe/Lisbon": "Europe/Lisbon", "Etc/Unknown": "UTC"} {
		s := webtest.Start(t)
		form := url.Values{"token": {s.SetupToken}, "name": {"Teacher"}, "password": {webtest.Password}, "time_zone": {zone}}
		want(t, s.Stranger().Post("/setup", form), http.StatusSeeOther)
		if got := newest(t, s, s.Operator()).TimeZone; got != kept {
			t.Errorf("%s: got %s, want %s", zone, got, kept)
		}
	}
}

func TestACopyHasTheTeachingWithNewDatesAndNoStudent(t *testing.T) {
	t.Parallel()
	s, ctx := webtest.Start(t, webtest.Echo(t)), t.Context()
	teacher, helper, student := s.Admin("Teacher"), s.Member(s.Course, "Helper", course.Assistant), s.Student("Student")
	want(t, student.Post("/api/exercises/echo/submissions", webtest.Message{"key": "k", "code": "print(input())"}), http.StatusOK)
	fixed := webtest.Echo(t)
	fixed.Title = "Echo, fixed"
	must(s.Courses.Install(ctx, []*exercises.Exercise{fixed}))
	old := fmt.Sprintf("/courses/%d", s.Course.ID)
	want(t, teacher.Post(old+"/settings", url.Values{"title": {"Autumn"}, "time_zone": {"America/New_York"}}), http.StatusSeeOther)

	at := func(text string) time.Time { return must(time.Parse(time.RFC3339, text)) }
	store := assignment.New(s.DB, s.Courses)
	section := must(roster.New(s.DB, s.Accounts, s.Courses).AddSection(ctx, teacher.Person, s.Course.ID, "Evening"))
	rules := assignment.Rules{
		Dates:       assignment.Dates{Opens: at("2026-10-05T21:00:00-04:00"), Due: at("2026-11-06T23:59:00-05:00")},
		LatePenalty: 10, MaxAttempts: 3, Counts: assignment.Latest, ShowHidden: assignment.AfterDue, ShowSolutions: assignment.Never,
	}
	must(store.Create(ctx, teacher.Person, assignment.Assignment{
		CourseID: s.Course.ID, Title: "Lab", Rules: rules,
		Exercises: []assignment.Item{{Entry: course.Entry{Slug: "sum-of-two"}, Points: 4}, {Entry: course.Entry{Slug: "echo"}, Points: 6}},
		Sections:  []assignment.SectionDates{{SectionID: section, Dates: assignment.Dates{Due: at("2026-10-30T18:00:00-04:00")}}},
	}))

	next := url.Values{"title": {"Spring"}, "time_zone": {"America/New_York"}, "first_date": {"8 February"}, "staff": {"on"}}
	want(t, teacher.Post(old+"/copy", next), http.StatusBadRequest, "Choose the new first date", "Monday 5 October 2026", `value="Spring"`)
	next.Set("first_date", "2027-02-15")
	want(t, teacher.Get(old+"/copy/preview?"+next.Encode()), http.StatusOK, "19 weeks later", "Mon 15 Feb 2027, 21:00", "Fri 19 Mar 2027, 23:59", "Fri 12 Mar 2027, 18:00")
	if got := newest(t, s, teacher); got.ID != s.Course.ID {
		t.Fatalf("the preview made %+v", got)
	}
	want(t, teacher.Post(old+"/copy", next), http.StatusSeeOther)
	want(t, teacher.Post(old+"/copy", next), http.StatusConflict)

	made := newest(t, s, helper)
	if made.Title != "Spring" || made.Role != course.Assistant || made.Code == s.Course.Code {
		t.Errorf("the assistant got %+v, want Spring with a code of its own", made)
	}
	if got := newest(t, s, student); got.ID != s.Course.ID {
		t.Errorf("the student is in %+v", got)
	}
	lab := must(store.Plan(ctx, teacher.Person, made.ID)).Assignments[0]
	if !lab.Opens.Equal(at("2027-02-15T21:00:00-05:00")) || !lab.Due.Equal(at("2027-03-19T23:59:00-04:00")) || !lab.Closes.IsZero() {
		t.Errorf("got the dates %+v, want those of the preview", lab.Dates)
	}
	if got := lab.Sections[0]; got.SectionID == section || got.Name != "Evening" || !got.Due.Equal(at("2027-03-12T18:00:00-05:00")) || !got.Opens.IsZero() {
		t.Errorf("got %+v, want a new section Evening with the preview's date", got)
	}
	if rules.Dates = lab.Dates; lab.Rules != rules {
		t.Errorf("got the rules %+v, want %+v", lab.Rules, rules)
	}
	if got := lab.Exercises[1]; got.Title != fixed.Title || got.Points != 6 || got.CourseID != made.ID {
		t.Errorf("got %+v, want the new course's own fixed Echo, for 6 points", got)
	}
	sameSlug := func(a, b course.Entry) bool { return a.Slug == b.Slug }
	if got, all := must(s.Courses.Exercises(ctx, teacher.Person, made.ID)), must(s.Courses.Exercises(ctx, teacher.Person, s.Course.ID)); !slices.EqualFunc(got, all, sameSlug) {
		t.Errorf("got the exercises %v, want %v", got, all)
	}
	if echo := must(s.Courses.Exercise(ctx, teacher.Person, made.ID, "echo")); echo.HiddenTests != 1 || len(echo.Content.Data) != 1 {
		t.Errorf("got %+v, want the hidden test and the data file", echo)
	}
	want(t, teacher.Get(fmt.Sprintf("/regrades?course=%d", made.ID)), http.StatusOK, "nothing to regrade")

	next.Set("title", "Summer")
	next.Del("staff")
	want(t, teacher.Post(old+"/copy", next), http.StatusSeeOther)
	if got := newest(t, s, helper); got.ID != made.ID {
		t.Errorf("the assistant was brought to %+v unasked", got)
	}
}
