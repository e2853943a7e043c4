package lms_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/lti/ltitest"
	"sparkler/web/webtest"
)

func TestABadLaunchIsRefusedWithWhatToCheck(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	_, echo := s.connect("a", "exercise:echo", ada)
	refused := func(b *ltitest.Browser, p ltitest.Page, advice string) {
		t.Helper()
		s.want(p, http.StatusForbidden, advice)
		if b.Cookies[door.LaunchCookieName] != "" || p.Header.Get("X-Frame-Options") != "" {
			t.Errorf("%q: got the cookies %v and %v, want no session and a page that a frame can show", advice, b.Cookies, p.Header)
		}
	}
	now := s.DB.Now().Unix()
	for _, bad := range []struct {
		claim  string
		value  any
		advice string
	}{
		{"iss", "https://other.test", "check the issuer"},
		{"aud", "another-tool", "check the client ID"},
		{"aud", []string{ltitest.ClientID, "another-tool"}, "check the client ID"},
		{"azp", "another-tool", "check the client ID"},
		{"exp", now - 120, "clocks"},
		{"exp", nil, "expired"},
		{"iat", now + 3600, "clocks"},
		{"nonce", "another", "answers another login"},
		{"sub", "", "guests"},
		{ltitest.Claim + "deployment_id", "another", "check the deployment IDs"},
		{ltitest.Claim + "version", "1.1", "LTI 1.3"},
		{ltitest.Claim + "message_type", "LtiOther", "placements"},
		{ltitest.Claim + "context", nil, "outside any course"},
		{ltitest.Claim + "roles", "none", "cannot be read"},
		{ltitest.Claim + "roles", []string{ltitest.SiteAdmin}, "no role in this course"},
	} {
		s.lms.Change(func() { s.lms.Tamper = func(claims map[string]any) { claims[bad.claim] = bad.value } })
		v := s.launch(echo, ada)
		refused(v.Browser, v.page, bad.advice)
	}
	s.lms.Change(func() { s.lms.Tamper = nil })
	for advice, key := range map[string]jose.SigningKey{
		"check the public keyset URL": {Algorithm: jose.RS256, Key: jose.JSONWebKey{Key: ltitest.NewKey(), KeyID: "first"}},
		"signed with RSA":             {Algorithm: jose.HS256, Key: make([]byte, 32)},
	} {
		s.lms.Change(func() { s.lms.Forger = &key })
		v := s.launch(echo, ada)
		refused(v.Browser, v.page, advice)
	}
	s.lms.Change(func() { s.lms.Forger = nil })

	b, other := ltitest.NewBrowser(t), ltitest.NewBrowser(t)
	refused(b, b.Get(s.URL+"/lti/login?login_hint=1&client_id=other&iss="+url.QueryEscape(s.lms.URL)), "No LMS is registered")
	b.StopAt = "/lti/launch"
	form := b.Get(s.lms.Page(echo, ada))
	refused(other, other.Submit(form), "began in another browser")
	maps.Copy(other.Cookies, b.Cookies)
	s.want(b.Submit(form), http.StatusOK, "Print the line")
	refused(other, other.Submit(form), "was used already")

	delete(b.Cookies, door.LaunchCookieName)
	form = b.Get(s.lms.Page(echo, ada))
	s.DB.Clock().Advance(11 * time.Minute)
	refused(b, b.Submit(form), "over 10 minutes ago")

	// A token of 60 seconds outlasts a little skew, and a platform's new key is fetched.
	s.lms.RotateKey()
	s.lms.Change(func() { s.lms.Tamper = func(claims map[string]any) { claims["exp"] = s.lms.Now().Unix() - 5 } })
	s.want(s.launch(echo, ada).page, http.StatusOK, "Print the line")
}

func TestALaunchGivesTheHighestRoleInTheCourseAndNeedsNoProfile(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Canvas)
	c, echo := s.connect("a", "exercise:echo")
	for i, test := range []struct {
		roles []string
		want  course.Role
	}{
		{[]string{ltitest.Learner, ltitest.Instructor}, course.Instructor},
		{[]string{ltitest.Instructor, ltitest.Assistant, ltitest.Learner}, course.Assistant},
		{[]string{ltitest.SiteAdmin, ltitest.Learner}, course.Student},
	} {
		u := ltitest.User{Subject: fmt.Sprint("nameless-", i), Roles: test.roles}
		s.lms.Change(func() { c.Members = append(c.Members, u) })
		v := s.launch(echo, u)
		s.want(v.page, http.StatusOK, "LMS user "+u.Subject)
		if got := s.role(v.Person); got != test.want {
			t.Errorf("%v: got %q, want %q", test.roles, got, test.want)
		}
		if policy := v.page.Header.Get("Content-Security-Policy"); !strings.HasSuffix(policy, "frame-ancestors "+s.lms.URL) {
			t.Errorf("got the policy %q, want the platform alone to frame the page", policy)
		}
		s.lms.Change(func() { c.Members[len(c.Members)-1].Roles = []string{ltitest.Learner} })
		if again := s.launch(echo, u); again.ID != v.ID || s.role(v.Person) != course.Student {
			t.Errorf("as a learner: got the person %d as %q, want %d as a student", again.ID, s.role(again.Person), v.ID)
		}
	}
	s.want(ltitest.NewBrowser(t).Get(s.lms.PickerPage(c, ltitest.User{Subject: "nameless-0"}, "top")), http.StatusForbidden, "Only the course's staff")
}

func TestAFirstLaunchMakesTheCourseAndACopyKeepsItsLinks(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	fresh, b := s.lms.AddCourse("new", teacher, ada), ltitest.NewBrowser(t)
	plain := s.lms.AddActivity(fresh, &ltitest.Activity{})
	s.want(s.launch(plain, ada).page, http.StatusForbidden, "not set up in Sparkler yet")
	form := s.want(b.Get(s.lms.Page(plain, teacher)), http.StatusOK, `value="Course new"`)
	s.want(b.Submit(form, "code", "unknown"), http.StatusForbidden, "connection code is unknown")
	s.want(b.Submit(form, "start", "builtin", "title", "Spring", "time_zone", "Nowhere"), http.StatusBadRequest, "no time zone", `value="Spring"`)
	s.want(b.Submit(form, "start", "builtin", "title", "Spring", "time_zone", "UTC"), http.StatusOK, "Spring", "/exercises/")
	s.want(b.Submit(form, "start", "builtin", "title", "Twice", "time_zone", "UTC"), http.StatusForbidden, "This page is used")
	first := s.launch(plain, ada)
	s.want(first.page, http.StatusOK, "Spring", "Example Ada")

	due := s.DB.Now().Add(time.Hour).Truncate(time.Minute)
	id := s.assign(assignment.Rules{Dates: assignment.Dates{Due: due}, ShowHidden: assignment.AtOnce}, "echo")
	_, week := s.connect("old", fmt.Sprint("assignment:", id))
	next := s.lms.AddCourse("next", teacher, ada)
	copied := s.lms.AddActivity(next, week)
	form = s.want(b.Get(s.lms.Page(copied, teacher)), http.StatusOK, "A copy of Spring", "A copy of "+s.Course.Title)
	s.want(b.Submit(form, "start", fmt.Sprint(s.Course.ID), "title", "Autumn", "time_zone", "UTC", "first_date", due.AddDate(0, 6, 0).Format(time.DateOnly)), http.StatusOK, "Autumn")
	v := s.launch(copied, ada)
	if v.ID != first.ID || v.page.URL.Fragment != fmt.Sprint("assignment-", id+1) {
		t.Errorf("got the person %d at %s, want %d at the copy of the assignment", v.ID, v.page.URL, first.ID)
	}
	s.submit(v, "echo", right)
	s.wantGrade(copied, ada, "10")
	s.wantGrade(week, ada, "none")
}

// Artemis 9017.
func TestTwoOpenPickersEachReturnToTheirOwnPlace(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	due := s.DB.Now().Add(time.Hour).Truncate(time.Minute)
	id := s.assign(assignment.Rules{Dates: assignment.Dates{Due: due}, LatePenalty: 10, ShowHidden: assignment.AtOnce}, "echo")
	c, whole := s.connect("a", "course")
	b := ltitest.NewBrowser(t)
	top, bottom := b.Get(s.lms.PickerPage(c, teacher, "top")), b.Get(s.lms.PickerPage(c, teacher, "bottom"))
	s.want(top, http.StatusOK, "late work loses points twice")
	clear(b.Cookies)
	s.Restart()
	s.want(b.Submit(top, "target", "exercise:unknown"), http.StatusBadRequest, "Choose again")
	b.Submit(top, "target", fmt.Sprint("assignment:", id))
	b.Submit(bottom, "target", "exercise:echo")
	s.want(b.Submit(bottom, "target", "exercise:echo"), http.StatusForbidden, "This page is used")
	for i, want := range []string{"Week 1 at top for 10", "Echo at bottom for 10"} {
		if a := s.activity(c, i+1); fmt.Sprint(a.Title, " at ", a.Placement, " for ", a.Maximum) != want || !a.Due.Equal(due) || whole.Maximum != 0 {
			t.Errorf("got %+v, want %s, due %v", a, want, due)
		}
	}
}

func TestRegistrationNeedsAnUnusedInvitationForThatSiteOrAnAdministratorsForm(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Brightspace)
	b, second := ltitest.NewBrowser(t), ltitest.Start(t, ltitest.Brightspace, s.DB.Now)
	s.want(b.Get(s.URL+"/lti/register?invitation=guess"+second.RegistrationQuery()), http.StatusForbidden, "unknown, used")
	s.want(b.Get(s.invitation(s.lms.URL)+second.RegistrationQuery()), http.StatusForbidden, "was made for")
	second.Change(func() {
		if second.Tool != "" {
			t.Error("the server called a platform that no invitation names")
		}
	})
	address := s.invitation(second.URL) + second.RegistrationQuery()
	s.want(b.Get(address), http.StatusOK, "is registered")
	s.want(b.Get(address), http.StatusForbidden, "unknown, used")

	s.admin.Post("/admin/lms/platform/delete", url.Values{"id": {"1"}})
	form := url.Values{
		"name": {"By hand"}, "issuer": {s.lms.URL}, "client_id": {ltitest.ClientID}, "deployments": {ltitest.Deployment + ", other"},
		"auth_url": {s.lms.URL + "/auth"}, "token_url": {"http://lms.test/token"}, "keys_url": {s.lms.URL + "/keys"},
	}
	save := func(status int, text string) {
		t.Helper()
		if got := s.admin.Post("/admin/lms/platform", form); got.Status != status || !strings.Contains(got.Body, text) {
			t.Fatalf("got %d %s, want %d with %q", got.Status, got.Body, status, text)
		}
	}
	save(http.StatusBadRequest, "token URL must be a whole address")
	form.Set("token_url", s.lms.URL+"/token")
	form.Set("sites", "https://a.test, b.test")
	save(http.StatusBadRequest, "The site “b.test” must be")
	form.Del("sites")
	save(http.StatusSeeOther, "")
	save(http.StatusConflict, "registered already")

	_, echo := s.connect("a", "exercise:echo", ada)
	v := s.launch(echo, ada)
	s.submit(v, "echo", right)
	s.wantGrade(echo, ada, "none")
	s.wantDelivery("Not delivered The LMS gave Sparkler no access token.* audience")
	form.Set("id", "3")
	form.Set("audience", ltitest.Audience)
	save(http.StatusSeeOther, "")
	s.flush(time.Minute)
	s.wantGrade(echo, ada, "100")

	s.admin.Post("/admin/lms/platform/delete", url.Values{"id": {"3"}})
	s.want(v.Get(s.URL+"/api/languages"), http.StatusUnauthorized)

	// The usual slips of a set-up by hand are named.
	form.Del("id")
	for _, clientID := range []string{"first", "second"} {
		form.Set("client_id", clientID)
		save(http.StatusSeeOther, "")
	}
	for want, got := range map[string]webtest.Response{
		"has several registrations": s.Stranger().Post("/lti/login", url.Values{"iss": {s.lms.URL}, "login_hint": {"1"}}),
		"an LTI 1.1 launch":         s.Stranger().Post("/lti/launch", url.Values{"lti_message_type": {"basic-lti-launch-request"}}),
		"not a plain link":          s.Stranger().Get("/lti/launch?state=guess"),
	} {
		if got.Status != http.StatusForbidden || !strings.Contains(got.Body, want) {
			t.Errorf("got %d %s, want 403 with %q", got.Status, got.Body, want)
		}
	}
}

func TestANewKeyIsPublishedBeforeItSignsAndTheOldOneAfter(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	names := map[string]int{}
	want := func(want string) {
		t.Helper()
		var published jose.JSONWebKeySet
		s.Stranger().Get("/lti/keys").Decode(&published)
		got := ""
		for _, key := range must(s.LMS.Keys(t.Context())) {
			if names[key.ID] == 0 {
				names[key.ID] = len(names) + 1
			}
			if found := published.Key(key.ID); len(found) == 1 && found[0].IsPublic() {
				got += fmt.Sprint(names[key.ID], map[bool]string{true: " signs"}[key.Signs], ";")
			}
		}
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	}
	want("1 signs;")
	s.admin.Post("/admin/lms/key", url.Values{})
	want("2;1 signs;")
	s.DB.Clock().Advance(25 * time.Hour)
	want("2 signs;1;")
	s.connect("a", "course")
	s.DB.Clock().Advance(24 * time.Hour)
	want("2 signs;")
	s.admin.Post("/admin/lms/key", url.Values{"at_once": {"1"}})
	want("3 signs;")
}
