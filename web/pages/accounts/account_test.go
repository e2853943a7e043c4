package accounts_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/recovery"
	"sparkler/web/webtest"
)

const fresh = "a fresh password"

func TestChangingAPasswordNeedsTheOldOneAndEndsOtherSessions(t *testing.T) {
	s := webtest.Start(t)
	sam := enrol(t, s, s.Course, "Sam", course.Student, "", "")
	socket, b := sam.Dial("/ws/execute"), newBrowser(t, s, nil)
	b.open("/signin", "code", s.Course.Code, "name", "Sam", "password", sam.password)
	b.open("/account").want(200, "Password, as <bdi>Sam", s.Course.Title, "still the one on your sign-in card")

	change := func(current, password, again string) shown {
		return b.open("/account/password", "current", current, "password", password, "again", again)
	}
	change("", fresh, fresh).want(400, "not your current password")
	change(sam.password, fresh, fresh+"!").want(400, "differ")
	change(sam.password, "short", "short").want(400, "8 to 256 characters")
	change(sam.password, sam.password, sam.password).want(400, "same as the current")
	if got := sam.Get("/account").Status; got != 200 {
		t.Fatalf("after refusals the other session got %d, want 200", got)
	}

	change(sam.password, fresh, fresh).want(200, "Your new password is set")
	wantClosed(t, socket)
	if got := sam.Get("/api/languages").Status; got != 401 {
		t.Errorf("the other session got %d, want 401", got)
	}
	if signsIn(t, s, s.Course.Code, "Sam", sam.password) || !signsIn(t, s, s.Course.Code, "Sam", fresh) {
		t.Error("want the new password to work, and not the old")
	}

	kim := enrol(t, s, s.Course, "Kim", course.Student, "", "")
	var err error
	for i := 0; i < 100 && classroom.CodeOf(err) != classroom.Throttled; i++ {
		err = s.Accounts.Confirm(t.Context(), kim.Person, account.Proof{Session: kim.Token, Password: "a guess"})
	}
	newBrowser(t, s, kim.Client).open("/account/password", "current", kim.password, "password", fresh, "again", fresh).want(429, "Too many wrong passwords")
}

func TestSigningOutEverywhereEndsOnePersonsSessionsAndSockets(t *testing.T) {
	s := webtest.Start(t)
	sam, kim := s.Member(s.Course, "Sam", course.Assistant), enrol(t, s, s.Course, "Kim", course.Student, "", "")
	socket, kept, b := sam.Dial("/ws/execute"), s.Key(sam.Person, account.ScopeRun).Dial("/ws/execute"), newBrowser(t, s, nil)
	b.open("/signin", "code", s.Course.Code, "name", "Sam", "password", webtest.Password)

	b.press("/account/signout").want(200, "signed out everywhere")
	wantClosed(t, socket)
	if here, there, other := b.person().ID, sam.Get("/api/languages").Status, kim.Get("/api/languages").Status; here != 0 || there != 401 || other != 200 {
		t.Errorf("got person %d here, %d elsewhere and %d for a classmate; want 0, 401 and 200", here, there, other)
	}
	kept.Send(webtest.Message{"type": "cancel"})
	kept.Until("cancelled")
}

func TestAKeyIsShownOnceAndFollowsItsOwnersRights(t *testing.T) {
	s := webtest.Start(t)
	operator, admin := s.Operator(), newBrowser(t, s, s.Admin("Admin"))
	owner := enrol(t, s, s.Course, "Owner", course.Instructor, "", "")
	b, key := newBrowser(t, s, owner.Client), s.Stranger()
	b.open("/account/password", "current", owner.password, "password", fresh, "again", fresh).want(200)
	b.open("/account/keys", "name", "<b>CI", "scope", "operator").want(400, "Choose what the key may do", `value="<b>CI"`)
	key.Token = b.open("/account/keys", "name", "CI", "scope", "full").want(200).find(`spk_\w+`)
	key.Header.Set("Authorization", "Bearer "+key.Token)
	b.open("/account/keys", "name", "ci", "scope", "run").want(409, "already have a key named")
	b.open("/account").want(200, "Never used")

	setRole := func(role course.Role) {
		if err := s.Courses.SetRole(t.Context(), operator.Person, s.Course.ID, owner.Person.ID, role); err != nil {
			t.Fatal(err)
		}
	}
	for _, step := range []struct {
		role   course.Role
		path   string
		status int
	}{
		{course.Instructor, "/assignments/new", 200}, {course.Instructor, "/admin", 403}, {course.Instructor, "/account", 403},
		{course.Assistant, "/assignments/new", 403}, {course.Assistant, "/class", 200}, {course.Student, "/api/languages", 401},
	} {
		if setRole(step.role); key.Get(step.path).Status != step.status {
			t.Errorf("%s with a key of the %s: got %d, want %d", step.path, step.role, key.Get(step.path).Status, step.status)
		}
	}
	page := b.open("/account").want(200, "Suspended")
	if strings.Contains(page.text, key.Token) || strings.Contains(page.text, "Never used") {
		t.Errorf("got %s, want the key's last use and not the key", page.text)
	}

	setRole(course.Instructor)
	socket := key.Dial("/ws/execute")
	b.press(page.find(`/account/keys/\d+/revoke`)).want(200, "The key “CI” is revoked")
	wantClosed(t, socket)

	socket = operator.Dial("/ws/execute")
	revoke := admin.open("/account/keys").want(200, "Made in the shell").find(`/account/keys/\d+/revoke`)
	b.press(revoke).want(404)
	admin.press(revoke).want(200, "Nobody has a key")
	wantClosed(t, socket)
	if own, shell := key.Get("/api/languages").Status, operator.Get("/api/languages").Status; own != 401 || shell != 401 {
		t.Errorf("the revoked keys got %d and %d, want 401", own, shell)
	}

	for i := range 20 {
		must(s.Accounts.CreateOwnKey(t.Context(), owner.Person, fmt.Sprint(i), account.ScopeRun))
	}
	b.open("/account/keys", "name", "One more", "scope", "run").want(409, "20 keys")
}

func TestOnlyOperatorsKeysHaveNoRateLimit(t *testing.T) {
	s := webtest.Start(t)
	admin, operator := s.Admin("Admin"), s.Operator()
	start := s.DB.Now()
	// An empty body is refused after it is counted, and needs no sandbox.
	limited := func(c *webtest.Client, runs int) (refused bool) {
		for range runs {
			s.DB.Clock().Set(start)
			refused = refused || c.Post("/api/run", "").Status == http.StatusTooManyRequests
		}
		return refused
	}
	if !limited(s.Key(admin.Person, account.ScopeRun), 90) || !limited(s.Key(admin.Person, account.ScopeFull), 20) {
		t.Error("want an administrator's keys to use up one allowance between them")
	}
	if limited(admin, 1) || limited(operator, 90) {
		t.Error("want neither the owner's browser nor an operator's key refused")
	}
}

func TestARecoveryLinkWorksOnceAndShutsOthersOut(t *testing.T) {
	s := webtest.Start(t)
	boss, helper := s.Admin("Admin"), s.Member(s.Course, "Helper", course.Assistant)
	admin, b := newBrowser(t, s, boss), newBrowser(t, s, nil)
	key, socket := s.Key(helper.Person, account.ScopeFull), helper.Dial("/ws/execute")
	action := admin.open("/account/staff").want(200, "Helper").find(`/account/staff/\d+/recover`)
	newLink := func() string { return admin.press(action).want(200).find(`http://\S+/account/recover\?token=\w+`) }
	use := func(link, password string) shown {
		_, token, _ := strings.Cut(link, "=")
		return b.open("/account/recover", "token", token, "password", password, "again", password)
	}

	replaced, expired := newLink(), newLink()
	use(replaced, fresh).want(403, "was replaced")
	s.DB.Clock().Advance(24 * time.Hour)
	use(expired, fresh).want(403, "has expired")

	link := newLink()
	b.open(link).want(200, "Helper")
	use(link, "short").want(400, "8 to 256 characters")
	use(link, fresh).want(200, "Your new password is set", s.Course.Code)
	use(link, "a second password").want(403, "has been used")
	wantClosed(t, socket)
	if session, keyed := helper.Get("/api/languages").Status, key.Get("/api/languages").Status; session != 401 || keyed != 401 {
		t.Errorf("the old session got %d and the key %d, want 401", session, keyed)
	}
	if !signsIn(t, s, s.Course.Code, "Helper", fresh) {
		t.Error("the new password does not sign in")
	}
	if log := must(audit.List(t.Context(), s.DB, boss.Person, audit.Filter{CourseID: s.Course.ID, SubjectID: helper.Person.ID})); len(log) != 4 {
		t.Errorf("got the log %v, want three links made and one used", log)
	}

	own := must(recovery.New(s.DB, s.Accounts).ForAdministrator(t.Context(), " admin"))
	use("="+own.Token, fresh).want(200, "Leave the class code empty")
	if admin.person().ID != 0 || !signsIn(t, s, "", "Admin", fresh) {
		t.Error("want the administrator's old session ended, and the new password to work")
	}
}
