package lms_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"sparkler/classroom/course"
	"sparkler/classroom/roster"
	"sparkler/classroom/term"
	"sparkler/web/lti/ltitest"
)

func TestARegistrationNamesNoSiteButTheInvitedOne(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a site that nobody invited was called") }))
	defer other.Close()
	address := s.invitation(s.lms.URL) + s.lms.RegistrationQuery()
	fields := []string{"authorization_endpoint", "token_endpoint", "jwks_uri", "registration_endpoint"}
	for _, stray := range fields {
		config := map[string]string{"issuer": other.URL}
		for _, field := range fields {
			config[field] = s.lms.URL + "/register"
		}
		config[stray] = other.URL
		s.intercept("/configuration", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(config) })
		s.want(ltitest.NewBrowser(t).Get(address), http.StatusForbidden, "which is elsewhere")
	}
}

// found makes a course of the LMS, and a new one here for it.
func (s *school) found(id string, others ...ltitest.User) (*ltitest.Course, *ltitest.Activity) {
	s.t.Helper()
	c, b := s.lms.AddCourse(id, append(others, teacher)...), ltitest.NewBrowser(s.t)
	plain := s.lms.AddActivity(c, &ltitest.Activity{})
	s.want(b.Submit(b.Get(s.lms.Page(plain, teacher)), "title", id, "time_zone", "UTC"), http.StatusOK)
	return c, plain
}

func teaching(u ltitest.User) ltitest.User {
	u.Roles = []string{ltitest.Instructor}
	return u
}

func TestASyncRemovesUnlistedStaffButTheLastInstructor(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	c, plain := s.found("Second", teaching(ben))
	s.Course.ID++
	first, second := s.launch(plain, teacher), s.launch(plain, teaching(ben))
	want := func(ofFirst, ofSecond course.Role, members ...ltitest.User) {
		t.Helper()
		s.lms.Change(func() { c.Members = members })
		s.sync()
		if a, b := s.role(first.Person), s.role(second.Person); a != ofFirst || b != ofSecond {
			t.Fatalf("got the roles %q and %q, want %q and %q", a, b, ofFirst, ofSecond)
		}
	}
	want(course.Instructor, "", teacher)
	want(course.Instructor, "", ada)
	want(course.Instructor, "", teacher, ben)
	want(course.Instructor, "", teacher, teaching(ben))
	s.want(s.launch(plain, teaching(ben)).page, http.StatusOK)
	want("", course.Instructor, teaching(ben))
}

func TestAPromotionWaitsForALaunchThatOpensTheAccount(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	c, echo := s.connect("a", "exercise:echo", ada)
	v := s.launch(echo, ada)
	elsewhere := must(s.Courses.Create(t.Context(), s.admin.Person, "Not in the LMS"))
	s.ok(s.Courses.SetRole(t.Context(), s.admin.Person, elsewhere.ID, v.ID, course.Student))
	want := func(u ltitest.User, role course.Role) {
		t.Helper()
		s.lms.Change(func() { c.Members[0] = u })
		s.launch(echo, u)
		if got := s.role(v.Person); got != role {
			t.Fatalf("got the role %q, want %q", got, role)
		}
	}
	want(teaching(ada), course.Student)
	s.ok(roster.New(s.DB, s.Accounts, s.Courses).Remove(t.Context(), s.admin.Person, elsewhere.ID, v.ID))
	want(teaching(ada), course.Instructor)

	// A demotion does not wait.
	s.ok(s.Courses.SetRole(t.Context(), s.admin.Person, must(s.Courses.Create(t.Context(), s.admin.Person, "Third")).ID, v.ID, course.Student))
	assistant := ada
	assistant.Roles = []string{"TeachingAssistant"}
	want(assistant, course.Assistant)
}

func TestACopyLeavesOutStaffWhoseOnlyWayInIsTheLMS(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, echo := s.connect("a", "exercise:echo")
	assistant := s.Member(s.Course, "Assistant", course.Assistant)
	next := term.Next{Settings: term.Settings{Title: "Autumn", TimeZone: "UTC"}, Staff: true}
	s.Course.ID = must(term.New(s.DB, s.Accounts, s.Courses).Copy(t.Context(), s.admin.Person, s.Course.ID, next))
	if v := s.launch(echo, teacher); v.ID == 0 || s.role(v.Person) != "" || s.role(assistant.Person) != course.Assistant {
		t.Errorf("got the launched person %d as %q in the copy and the assistant as %q, want the assistant alone", v.ID, s.role(v.Person), s.role(assistant.Person))
	}
}

func TestADisconnectedCourseLocksNobodyOutAndCanBeConnectedAgain(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, echo := s.connect("a", "exercise:echo", ada)
	v := s.launch(echo, ada)
	_, plain := s.found("Second", ada)
	want := func(a *ltitest.Activity) {
		t.Helper()
		if got := s.launch(a, ada); got.ID != v.ID {
			t.Fatalf("got the person %d, want %d", got.ID, v.ID)
		}
	}
	want(plain)
	s.ok(s.LMS.Disconnect(t.Context(), s.admin.Person, s.Course.ID, 1))
	want(plain)
	s.want(s.launch(echo, ada).page, http.StatusForbidden, "not set up")
	if got := s.admin.Post("/lms/sync", url.Values{"id": {"1"}}); got.Status != http.StatusNotFound {
		t.Errorf("a sync: got %d, want 404", got.Status)
	}
	s.submit(v, "echo", right)
	s.wantGrade(echo, ada, "none")

	b := ltitest.NewBrowser(t)
	b.Submit(b.Get(s.lms.Page(echo, teacher)), "code", s.shown("/lms/code", url.Values{}))
	want(echo)
	s.wantGrade(echo, ada, "100")

	s.ok(s.LMS.Disconnect(t.Context(), s.admin.Person, s.Course.ID, 1))
	s.want(b.Submit(b.Get(s.lms.Page(echo, teacher)), "title", "Third", "time_zone", "UTC"), http.StatusOK, "Third")
}
