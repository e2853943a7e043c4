package lms_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/gradebook"
	"sparkler/classroom/record"
	"sparkler/web/door"
	"sparkler/web/lti/ltitest"
	"sparkler/web/webtest"
)

func (s *school) setEmail(who account.Person, email string) {
	s.t.Helper()
	s.ok(s.DB.Write(s.t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(s.t.Context(), "UPDATE member SET email = ? WHERE person_id = ?", email, who.ID)
		return err
	}))
}

func TestAPlatformsWordOpensNothingBeyondItsCourses(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	elsewhere := must(s.Courses.Create(t.Context(), s.admin.Person, "Not in the LMS"))
	listed, both, staff := s.Student("Listed"), s.Student("Both"), s.Member(s.Course, "Staff", course.Assistant)
	s.ok(s.Courses.SetRole(t.Context(), s.admin.Person, elsewhere.ID, both.Person.ID, course.Student))
	boss := learner("Boss")
	s.setEmail(listed.Person, "ADA@example.org")
	s.setEmail(both.Person, ben.Email)
	s.setEmail(staff.Person, cyd.Email)
	s.setEmail(s.admin.Person, boss.Email)
	_, echo := s.connect("a", "exercise:echo", ada, ben, cyd, boss)

	v := s.launch(echo, ada)
	if v.ID != listed.Person.ID {
		t.Errorf("got the person %d, want the roster's student %d", v.ID, listed.Person.ID)
	}
	for _, u := range []ltitest.User{cyd, boss} {
		if got := s.launch(echo, u); got.Name != u.Name || s.role(got.Person) != course.Student {
			t.Errorf("with the address of one of the staff: got %+v, want a new student", got.Person)
		}
	}
	outgrown := s.launch(echo, ben)
	s.want(outgrown.page, http.StatusOK, "the LMS cannot open it")
	if token := outgrown.Cookies[door.LaunchCookieName]; token != "" {
		t.Error("a student with another course got a session")
	}
	s.ok(gradebook.New(s.DB, s.Courses).SetOverride(t.Context(), s.admin.Person, gradebook.Place{CourseID: s.Course.ID, StudentID: both.Person.ID, Slug: "echo"}, "40", "Oral"))
	s.wantGrade(echo, ben, "40")

	// The session makes no way in that would outlast it, and is no ordinary one.
	instructor := s.launch(echo, teacher)
	for _, path := range []string{"/account/password", "/account/keys", "/account/sso", "/courses", fmt.Sprint("/courses/", s.Course.ID, "/copy")} {
		s.want(instructor.Do(http.MethodPost, s.URL+path, ""), http.StatusForbidden, "You came in through your LMS")
	}
	plain := s.Stranger()
	plain.Header.Set("Cookie", door.CookieName+"="+v.Cookies[door.LaunchCookieName])
	if got := plain.Get("/api/languages"); got.Status != http.StatusUnauthorized {
		t.Errorf("as an ordinary cookie: got %d, want 401", got.Status)
	}
	lured := s.Stranger()
	lured.Header.Set("Cookie", door.LaunchCookieName+"="+instructor.Cookies[door.LaunchCookieName])
	lured.Header.Set("Origin", s.lms.URL)
	if got := lured.Post("/lms/code", url.Values{}); got.Status != http.StatusForbidden {
		t.Errorf("a form of another site: got %d, want 403", got.Status)
	}

	// It ends when the account gains a course in another way.
	s.want(v.Get(s.URL+"/api/languages"), http.StatusOK)
	s.ok(s.Courses.SetRole(t.Context(), s.admin.Person, elsewhere.ID, v.ID, course.Student))
	s.want(v.Get(s.URL+"/api/languages"), http.StatusUnauthorized)

	// The same subject at another platform is somebody else.
	first := s.launch(echo, cyd)
	s.lms = ltitest.Start(t, ltitest.Canvas, s.DB.Now)
	ltitest.NewBrowser(t).Get(s.invitation(s.lms.URL) + s.lms.RegistrationQuery())
	_, there := s.connect("a", "exercise:echo", cyd)
	if second := s.launch(there, cyd); second.ID == first.ID || second.ID == 0 {
		t.Errorf("got the person %d at both platforms", second.ID)
	}
}

func TestAPasswordThatStaffMayKnowDoesNotFollowAStudentIntoAnotherCourse(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	listed := s.Student("Listed")
	s.setEmail(listed.Person, ada.Email)
	_, echo := s.connect("a", "exercise:echo", ada)
	s.launch(echo, ada)
	signIn := func() error {
		_, err := s.Accounts.SignIn(t.Context(), account.Credentials{Code: s.Course.Code, Name: "Listed", Password: webtest.Password})
		return err
	}
	s.ok(signIn())
	s.ok(s.Courses.SetRole(t.Context(), s.admin.Person, s.Course.ID, listed.Person.ID, course.Assistant))

	b, plain := ltitest.NewBrowser(t), s.lms.AddActivity(s.lms.AddCourse("b", teacher, ada), &ltitest.Activity{})
	b.Submit(b.Get(s.lms.Page(plain, teacher)), "title", "Second", "time_zone", "UTC")
	if v := s.launch(plain, ada); v.ID != listed.Person.ID {
		t.Fatalf("got the person %d, want %d", v.ID, listed.Person.ID)
	}
	if err, got := signIn(), listed.Get("/api/languages"); err == nil || got.Status != http.StatusUnauthorized {
		t.Errorf("got %v for the password and %d for its session, want both refused", err, got.Status)
	}
}

func TestARosterAddsAndRemovesStudentsAndLeavesListedStaffAlone(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Canvas)
	// MarkUs 7926, and Moodle's non-editing teacher.
	members := []ltitest.User{
		ada, {Subject: "test", Name: "Test Student", Roles: []string{ltitest.Learner, ltitest.TestUser}},
		{Subject: "tutor", Name: "Example Tutor", Roles: []string{ltitest.Instructor}, RosterRoles: []string{ltitest.Learner}},
	}
	for i := range 120 {
		members = append(members, learner(fmt.Sprint("Student", i)))
	}
	c, echo := s.connect("a", "exercise:echo", members...)
	tutor := s.launch(echo, members[2])
	want := func(added, removed, students int) {
		t.Helper()
		gotAdded, gotRemoved := s.sync()
		got := len(must(gradebook.New(s.DB, s.Courses).Students(t.Context(), s.admin.Person, s.Course.ID)))
		if gotAdded != added || gotRemoved != removed || got != students || s.role(tutor.Person) != course.Instructor {
			t.Fatalf("got %d added, %d removed, %d students and a tutor who is %q, want %d, %d, %d and an instructor",
				gotAdded, gotRemoved, got, s.role(tutor.Person), added, removed, students)
		}
	}
	want(121, 0, 121)
	want(0, 0, 121)
	v := s.launch(echo, ada)
	s.want(s.launch(echo, members[1]).page, http.StatusOK, "Test Student")
	s.lms.Change(func() { c.Members = c.Members[1:] })
	want(0, 2, 120)
	s.want(v.Get(s.URL+"/exercises/echo"), http.StatusNotFound)
	s.lms.Change(func() { c.Members = append(c.Members, ada) })
	want(1, 0, 121)

	s.admin.Post(fmt.Sprintf("/people/%d/remove", v.ID), url.Values{})
	want(0, 0, 120)
	s.want(s.launch(echo, ada).page, http.StatusForbidden, "ask your teacher to restore you")

	s.intercept("/members", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"members":[]}`)) })
	s.want(tutor.Do(http.MethodPost, s.URL+"/lms/sync", "id=1"), http.StatusServiceUnavailable, "The LMS listed nobody")
}

func TestAMergeSendsTheWorkOfAnAccountThatTheLMSDidNotKnow(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, echo := s.connect("a", "exercise:echo", ada)
	own := s.Student("Own")
	v := visitor{Browser: ltitest.NewBrowser(t)}
	v.Cookies[door.CookieName] = own.Token
	s.submit(v, "echo", right)
	launched := s.launch(echo, ada)
	s.wantGrade(echo, ada, "none")
	s.wantDelivery("Own Not delivered The LMS has not named this student")
	must(record.New(s.DB, s.Courses).Merge(t.Context(), s.admin.Person, s.Course.ID, launched.ID, own.Person.ID))
	s.wantGrade(echo, ada, "100")
	if got := s.launch(echo, ada); got.ID != own.Person.ID {
		t.Errorf("got the person %d, want %d", got.ID, own.Person.ID)
	}
}

func TestOnlyItsOwnInstructorsChangeACoursesTies(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, echo := s.connect("a", "exercise:echo", ada)
	v := s.launch(echo, ada)
	assistant := s.Member(s.Course, "Assistant", course.Assistant)
	outsider := s.Member(must(s.Courses.Create(t.Context(), s.admin.Person, "Another")), "Outsider", course.Instructor)
	for _, path := range []string{"/lms/sync", "/lms/forget", "/lms/disconnect"} {
		form := url.Values{"id": {"1"}}
		got := []int{assistant.Post(path, form).Status, outsider.Post(path, form).Status, s.admin.Post(path, form).Status}
		if want := []int{http.StatusForbidden, http.StatusNotFound, http.StatusSeeOther}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v for an assistant, an outsider and an instructor, want %v", path, got, want)
		}
	}
	s.want(v.Get(s.URL+"/api/languages"), http.StatusUnauthorized)
}
