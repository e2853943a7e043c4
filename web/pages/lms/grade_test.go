package lms_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/gradebook"
	"sparkler/classroom/regrade"
	"sparkler/exercises"
	"sparkler/web/lti/ltitest"
	"sparkler/web/webtest"
)

func TestTheGradeThatCountsArrives(t *testing.T) {
	t.Parallel()
	for _, flavor := range []ltitest.Flavor{ltitest.Moodle, ltitest.Canvas} {
		t.Run(string(flavor), func(t *testing.T) {
			t.Parallel()
			s := newSchool(t, flavor)
			late := map[ltitest.Flavor]string{ltitest.Canvas: " late"}[flavor]
			due := s.DB.Now().Add(time.Hour).Truncate(time.Minute)
			other := must(s.Courses.Exercises(t.Context(), s.admin.Person, s.Course.ID))[1].Slug
			id := s.assign(assignment.Rules{Dates: assignment.Dates{Due: due}, LatePenalty: 20, ShowHidden: assignment.AtOnce}, "echo", other)
			_, week := s.connect("a", fmt.Sprint("assignment:", id), ada, ben)
			// Artemis 12815: the assignment has 20 points.
			s.lms.Change(func() { week.Maximum = 100 })

			// MarkUs 7335: the platform knows its users by their subjects alone.
			v := s.launch(week, ada)
			s.wantGrade(week, ada, "none")
			s.submit(v, "echo", wrong)
			s.wantGrade(week, ada, "0")
			s.submit(v, "echo", right)
			s.wantGrade(week, ada, "50")
			s.wantDelivery("Example Ada 10 of 20 Arrived")

			// Runestone 1347.
			s.DB.Clock().Advance(2 * time.Hour)
			s.lms.RevokeTokens()
			var attempts int
			s.lms.Change(func() { week.Grades[ada.Subject].Points, attempts = nil, week.Grades[ada.Subject].Attempts })
			s.admin.Post("/lms/resend", url.Values{"id": {"1"}})
			s.wantGrade(week, ada, "50")
			s.lms.Change(func() {
				if got := week.Grades[ada.Subject].Attempts; got != attempts {
					t.Errorf("sending again made %d attempts of %d", got, attempts)
				}
			})

			book, place := gradebook.New(s.DB, s.Courses), gradebook.Place{CourseID: s.Course.ID, StudentID: v.ID, Slug: other}
			s.ok(book.SetOverride(t.Context(), s.admin.Person, place, "5", "Oral"))
			s.wantGrade(week, ada, "75")

			tardy := s.launch(week, ben)
			place.StudentID = tardy.ID
			s.ok(book.SetOverride(t.Context(), s.admin.Person, place, "1", "A slip"))
			s.wantGrade(week, ben, "5")
			s.ok(book.RemoveOverride(t.Context(), s.admin.Person, place, "Undone"))
			s.wantGrade(week, ben, "erased")
			s.submit(tardy, "echo", right)
			s.wantGrade(week, ben, "40"+late)
			assignments := assignment.New(s.DB, s.Courses)
			s.ok(assignments.Extend(t.Context(), s.admin.Person, id, assignment.Extension{PersonID: tardy.ID, Due: due.Add(24 * time.Hour), Reason: "Ill"}))
			s.wantGrade(week, ben, "50"+late)

			a := must(assignments.Get(t.Context(), s.admin.Person, id))
			a.Exercises[0].Points = 30
			s.ok(assignments.Update(t.Context(), s.admin.Person, a))
			s.wantGrade(week, ben, "75"+late)

			stricter := webtest.Echo(t)
			stricter.Tests[0].ExpectedOutput = "something else"
			must(s.Courses.Install(t.Context(), []*exercises.Exercise{stricter}))
			begun := must(s.Regrades.Begin(t.Context(), s.admin.Person, s.Course.ID, "echo"))
			var preview regrade.Preview
			for ; !preview.Ready(); time.Sleep(20 * time.Millisecond) {
				preview = must(s.Regrades.Preview(t.Context(), s.admin.Person, begun))
			}
			s.wantGrade(week, ben, "75"+late)
			s.ok(s.Regrades.Apply(t.Context(), s.admin.Person, begun, preview.Token, regrade.Everybody))
			s.wantGrade(week, ben, "37.5"+late)
		})
	}
}

func TestAGradeThatDependsOnAHiddenTestLeavesOnItsRelease(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Canvas)
	due := s.DB.Now().Add(time.Hour).Truncate(time.Minute)
	id := s.assign(assignment.Rules{Dates: assignment.Dates{Due: due}, ShowHidden: assignment.AfterDue}, "echo")
	_, echo := s.connect("a", "exercise:echo", ada, ben)
	extended := s.launch(echo, ben)
	s.ok(assignment.New(s.DB, s.Courses).Extend(t.Context(), s.admin.Person, id, assignment.Extension{PersonID: extended.ID, Due: due.Add(time.Hour), Reason: "Ill"}))
	s.submit(s.launch(echo, ada), "echo", half)
	s.submit(extended, "echo", right)
	s.wantGrade(echo, ada, "none")
	s.wantDelivery("Example Ada 5 of 10 Held The results of hidden tests are shown after")
	s.admin.Post("/lms/resend", url.Values{"id": {"1"}})
	s.wantGrade(echo, ada, "none")
	s.flush(time.Hour)
	s.wantGrade(echo, ada, "5")
	s.wantGrade(echo, ben, "none")
	s.flush(time.Hour)
	s.wantGrade(echo, ben, "10")
}

// PrairieLearn 13883.
func TestTwoCoursesThatLinkOneExerciseEachGetTheirOwnStudentsGrades(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, monday := s.connect("monday", "exercise:echo", ada)
	_, friday := s.connect("friday", "exercise:echo", ben)
	s.submit(s.launch(monday, ada), "echo", right)
	// Nobody opens Friday's link: its student and its column are found by the sync that follows a pick.
	s.DB.Clock().Advance(6 * time.Minute)
	s.ok(s.LMS.SyncDue(t.Context()))
	for _, student := range must(gradebook.New(s.DB, s.Courses).Students(t.Context(), s.admin.Person, s.Course.ID)) {
		if student.Name == ben.Name {
			s.ok(gradebook.New(s.DB, s.Courses).SetOverride(t.Context(), s.admin.Person, gradebook.Place{CourseID: s.Course.ID, StudentID: student.ID, Slug: "echo"}, "30", "Oral"))
		}
	}
	s.wantGrade(monday, ada, "100")
	s.wantGrade(friday, ben, "30")
	s.wantDelivery(`^Example Ada 100 of 100 Arrived [^E]*\nExample Ben 30 of 100 Arrived [^E]*\n$`)
}

func TestAGradeThatIsRefusedIsExplainedAndTriedAgain(t *testing.T) {
	t.Parallel()
	for _, flavor := range []ltitest.Flavor{ltitest.Moodle, ltitest.Canvas} {
		t.Run(string(flavor), func(t *testing.T) {
			t.Parallel()
			s := newSchool(t, flavor)
			c, echo := s.connect("a", "exercise:echo", ada, ben)
			gone, stays := s.launch(echo, ada), s.launch(echo, ben)
			book, points := gradebook.New(s.DB, s.Courses), 0
			mark := func(v visitor) string {
				points++
				s.ok(book.SetOverride(t.Context(), s.admin.Person, gradebook.Place{CourseID: s.Course.ID, StudentID: v.ID, Slug: "echo"}, fmt.Sprint(points), "Oral"))
				return fmt.Sprint(points)
			}
			fails := func(reason string, mend func()) {
				t.Helper()
				want := mark(stays)
				s.flush(0)
				s.wantDelivery("Example Ben " + want + " of 100 Not delivered " + reason + ".* Next try")
				mend()
				s.flush(15 * time.Minute)
				s.wantGrade(echo, ben, want)
			}

			// MarkUs 7759.
			s.lms.Change(func() { c.Members = c.Members[1:] })
			mark(gone)
			s.wantGrade(echo, ben, mark(stays))
			s.wantDelivery("Example Ada 1 of 100 Not delivered .* may have left the course")
			s.sync()

			// PrairieLearn 11292.
			s.lms.Change(func() { c.Unpublished = true })
			fails("The course or the activity is not published", func() { s.lms.Change(func() { c.Unpublished = false }) })

			s.lms.Change(func() { echo.Maximum = 0 })
			fails("The LMS no longer has this column", func() { s.lms.Change(func() { echo.Maximum = 100 }) })

			unregistered := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s was called", r.URL) }))
			defer unregistered.Close()
			for _, refusal := range []struct {
				status       int
				body, reason string
			}{
				{http.StatusTooManyRequests, "", "The LMS has asked Sparkler to slow down"},
				{http.StatusForbidden, "403 Forbidden (Rate Limit Exceeded)", "The LMS has asked Sparkler to slow down"},
				{http.StatusForbidden, "", "The LMS does not allow this"},
				{http.StatusConflict, "", "The LMS has a grade with a later time"},
				{http.StatusBadRequest, "The timestamp is before the last update", "The LMS has a grade with a later time"},
				{http.StatusBadGateway, "<html>", "The LMS is down"},
				{http.StatusTemporaryRedirect, "", `The LMS refused \(status 307\)`},
				{http.StatusOK, strings.Repeat(" ", 9<<20), "The LMS.* answer is over 8 MB"},
			} {
				s.intercept("/scores", func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Location", unregistered.URL)
					http.Error(w, refusal.body, refusal.status)
				})
				fails(refusal.reason, func() { s.intercept("", nil) })
			}

			s.lms.Change(func() {
				s.lms.Tamper = func(claims map[string]any) {
					claims["https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"] = map[string]string{"lineitem": unregistered.URL + "/column"}
				}
			})
			s.launch(echo, ben)
			s.flush(0)
			s.wantDelivery("not at one of its registered addresses")
			stray := must(s.LMS.Ties(t.Context(), s.admin.Person, s.Course.ID))[0].Reports[1]
			s.admin.Post("/lms/forget", url.Values{"id": {fmt.Sprint(stray.ID)}})
			s.wantDelivery(`^Example Ben \d+ of 100 Arrived [^\n]*\n$`)
		})
	}
}

func TestAnOperatorSeesUndeliveredGrades(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, a := s.connect("one", "exercise:echo", ada)
	s.intercept("/scores", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })
	s.submit(s.launch(a, ada), "echo", right)
	s.flush(0)
	for path, want := range map[string]string{"/admin": "the LMS is owed 1 grade", "/metrics": "sparkler_grades_undelivered 1\n"} {
		if got := s.admin.Get(path).Body; !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %q", path, got, want)
		}
	}
}

func TestOneScoreThatBreaksThePlatformHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, echo := s.connect("a", "exercise:echo", ada, ben)
	s.intercept("/scores", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
	s.submit(s.launch(echo, ada), "echo", right)
	s.submit(s.launch(echo, ben), "echo", half)
	s.flush(0)
	s.lms.Change(func() {
		s.lms.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
			body := must(io.ReadAll(r.Body))
			r.Body = io.NopCloser(bytes.NewReader(body))
			breaks := bytes.Contains(body, []byte(ada.Subject))
			if breaks {
				w.WriteHeader(http.StatusInternalServerError)
			}
			return breaks
		}
	})
	s.flush(15 * time.Minute)
	s.flush(15 * time.Minute)
	s.wantGrade(echo, ben, "50")
	s.wantGrade(echo, ada, "none")
}
