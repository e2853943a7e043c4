package pages_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"sparkler/web/webtest"
)

func TestTheSetupLinkSurvivesAMistakeAndWorksOnce(t *testing.T) {
	s := webtest.Start(t)
	visitor := s.Stranger()
	wantPage(t, visitor.Get("/join"), http.StatusOK, "no administrator yet")

	typed := url.Values{"token": {s.SetupToken}, "name": {"Teacher"}, "password": {"short"}}
	again := visitor.Post("/setup", typed)
	wantPage(t, again, http.StatusBadRequest, "Choose a password of 8")
	if !strings.Contains(again.Body, `value="`+s.SetupToken+`"`) || !strings.Contains(again.Body, `value="Teacher"`) {
		t.Errorf("got %s, want the form with its token and name", again.Body)
	}

	typed.Set("password", webtest.Password)
	wantRedirect(t, visitor.Post("/setup", typed), "/")
	wantPage(t, visitor.Get("/setup?token="+s.SetupToken), http.StatusForbidden, "This link has been used")
	wantPage(t, visitor.Get("/join"), http.StatusOK, "Join your class")
}

func TestARefusedFormNamesTheCauseAndNeverRepeatsThePassword(t *testing.T) {
	s := webtest.Start(t)
	s.Student("Taken")
	const password = "another password"
	for _, c := range []struct {
		path, code, name string
		status           int
		want             string
	}{
		{"/join", "WRONG", "New", http.StatusBadRequest, "No class has that code"},
		{"/join", s.Course.Code, "Taken", http.StatusConflict, "already has that name"},
		{"/signin", s.Course.Code, "Taken", http.StatusBadRequest, "do not match"},
	} {
		got := s.Stranger().Post(c.path, url.Values{"code": {c.code}, "name": {c.name}, "password": {password}})
		wantPage(t, got, c.status, c.want)
		if strings.Contains(got.Body, password) {
			t.Errorf("%s: the password is in %s", c.path, got.Body)
		}
	}
	wantPage(t, s.Stranger().Post("/join", url.Values{"name": {strings.Repeat("x", 65<<10)}}), http.StatusRequestEntityTooLarge, "too large")
	wantPage(t, s.Stranger().Get("/signin?next=%zz"), http.StatusBadRequest, "could not be read")
}

func TestSigningInLeadsOnlyToThisServer(t *testing.T) {
	s := webtest.Start(t)
	s.Student("Student")
	for next, want := range map[string]string{
		"/progress?course=1":      "/progress?course=1",
		"":                        "/",
		"https://elsewhere.test/": "/",
		"//elsewhere.test":        "/",
		`/\elsewhere.test`:        "/",
		"/\t/elsewhere.test":      "/",
	} {
		typed := url.Values{"code": {s.Course.Code}, "name": {"Student"}, "password": {webtest.Password}, "next": {next}}
		wantRedirect(t, s.Stranger().Post("/signin", typed), want)
	}
}

func TestSigningOutEndsTheSessionOnTheServer(t *testing.T) {
	student := webtest.Start(t).Student("Student")
	wantRedirect(t, student.Post("/signout", nil), "/signin")
	wantRedirect(t, student.Get("/progress"), "/signin?next=%2Fprogress")
}
