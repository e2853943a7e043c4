package accounts_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/web/openid"
	"sparkler/web/webtest"
)

type school struct {
	*webtest.Server
	provider *provider
	other    course.Course
}

func newSchool(t *testing.T, loginClaim string) school {
	t.Helper()
	s := school{Server: webtest.Start(t, webtest.Echo(t)), provider: newProvider(t)}
	s.OIDC = openid.Config{Issuer: s.provider.URL, ClientID: clientID, ClientSecret: clientSecret, Label: "Use the school's sign-in", LoginClaim: loginClaim}
	s.Restart()
	s.provider.callback, s.provider.now = s.URL+"/signin/sso/callback", s.DB.Now
	s.other = must(s.Courses.Create(t.Context(), s.Operator().Person, "Another course"))
	return s
}

func verified(name string) claims {
	return claims{"sub": "subject of " + name, "name": name, "email": strings.ToLower(name) + "@school.test", "email_verified": true}
}

// signIn goes to the provider and back in a new browser.
func (s school) signIn(t *testing.T, a answer) (browser, shown) {
	t.Helper()
	s.provider.will(a)
	b := newBrowser(t, s.Server, nil)
	return b, b.open("/signin/sso?next=/account")
}

func (s school) wantPerson(t *testing.T, a answer, want account.Person) shown {
	t.Helper()
	b, page := s.signIn(t, a)
	if got := b.person(); got.ID != want.ID {
		t.Fatalf("%v: got %v on %s, want %v", a.claims, got, page.text, want)
	}
	return page
}

func (s school) wantStranger(t *testing.T, a answer, why string) {
	t.Helper()
	s.wantPerson(t, a, account.Person{}).want(200, "Enter your class code", why)
}

func TestSingleSignOnFindsRosterStudents(t *testing.T) {
	s := newSchool(t, "")
	ctx := t.Context()
	newBrowser(t, s.Server, nil).open("/signin?next=/progress").want(200, s.OIDC.Label, "/signin/sso?next=%2Fprogress")

	t.Run("one person gets all their courses and work, and the cards stop working", func(t *testing.T) {
		first := enrol(t, s.Server, s.other, "Ada", course.Student, "ADA@School.test", "")
		second := enrol(t, s.Server, s.Course, "Ada L", course.Student, "ada@school.test", "")
		var receipt struct{ ID int64 }
		second.Post("/api/exercises/echo/submissions", webtest.Message{"key": "k", "code": "print('my own work')"}).Decode(&receipt)
		second.Get(fmt.Sprintf("/api/submissions/%d?wait=50", receipt.ID))
		socket := first.Dial("/ws/execute")

		b, page := s.signIn(t, answer{claims: verified("Ada")})
		page.want(200, "Single sign-on, as <bdi>ada@school.test", "no longer works")
		b.open(fmt.Sprintf("/submissions/%d", receipt.ID)).want(200, "my own work")
		wantClosed(t, socket)
		if got := must(s.Courses.Courses(ctx, b.person())); len(got) != 2 || b.person() != first.Person {
			t.Errorf("got %v in %v, want %v in two courses", b.person(), got, first.Person)
		}
		if second.Get("/api/languages").Status != 401 || signsIn(t, s.Server, s.other.Code, "Ada", first.password) || signsIn(t, s.Server, s.Course.Code, "Ada L", second.password) {
			t.Error("a card, or a session from one, still opens the account")
		}

		b.open("/account/password", "password", fresh, "again", fresh).want(200, "Your new password is set")
		third := must(s.Courses.Create(ctx, s.Operator().Person, "Next term"))
		enrol(t, s.Server, third, "Ada", course.Student, "ada@school.test", "")
		s.wantPerson(t, answer{claims: verified("Ada")}, first.Person).want(200, "Next term")
		if !signsIn(t, s.Server, third.Code, "Ada", fresh) {
			t.Error("her own password does not open the course that came later")
		}
	})

	t.Run("the subject counts from then on, and not the address", func(t *testing.T) {
		bo := enrol(t, s.Server, s.Course, "Bo", course.Student, "bo@school.test", "")
		s.wantPerson(t, answer{claims: claims{"sub": "b"}, details: claims{"email": "bo@school.test", "email_verified": "true"}}, bo.Person)
		s.wantPerson(t, answer{claims: claims{"sub": "b", "email": "married@school.test"}}, bo.Person).want(200, "married@school.test")
		s.wantStranger(t, answer{claims: verified("Bo")}, "linked to another account")
	})

	t.Run("an address that is unverified or only looks the same finds nobody", func(t *testing.T) {
		enrol(t, s.Server, s.Course, "Kit", course.Student, "kit@school.test", "kit")
		enrol(t, s.Server, s.Course, "No address", course.Student, "", "")
		for _, said := range []any{false, "false", nil} {
			s.wantStranger(t, answer{claims: claims{"email": "kit@school.test", "email_verified": said}}, "has not verified")
		}
		s.wantStranger(t, answer{claims: claims{"email_verified": true}, details: claims{"email": "kit@school.test"}}, "has not verified")
		s.wantStranger(t, answer{claims: claims{"email": "\u212Ait@school.test", "email_verified": true}}, "No class list has")
		s.wantStranger(t, answer{claims: claims{"preferred_username": "kit", "email_verified": true}}, "gave no e-mail address")
	})

	t.Run("staff and students of other courses are not given away", func(t *testing.T) {
		enrol(t, s.Server, s.Course, "Tutor", course.Assistant, "tutor@school.test", "")
		s.wantStranger(t, answer{claims: verified("Tutor")}, "member of staff")
		for name, change := range map[string]string{
			"Admin":  "UPDATE person SET admin = 1 WHERE id = ?",
			"Helper": fmt.Sprintf("INSERT INTO member (course_id, person_id, role, joined_at, email) VALUES (%d, ?, 'assistant', 0, 'helper@school.test')", s.other.ID),
			"Joiner": fmt.Sprintf("INSERT INTO member (course_id, person_id, role, joined_at) VALUES (%d, ?, 'student', 0)", s.other.ID),
		} {
			execute(t, s.Server, change, enrol(t, s.Server, s.Course, name, course.Student, name+"@school.test", "").Person.ID)
			s.wantStranger(t, answer{claims: verified(name)}, "link single sign-on on your account's page")
		}
		b, _ := s.signIn(t, answer{claims: verified("Joiner")})
		b.open("/signin/sso/join", "code", s.Course.Code, "name", "Joiner again").want(409, "already has a member with your address")
	})

	t.Run("anybody else joins with a class code", func(t *testing.T) {
		s.provider.will(answer{claims: verified("Newt")})
		b := newBrowser(t, s.Server, nil)
		b.open("/signin/sso?next="+url.QueryEscape("/join?code="+s.Course.Code)).want(200, `value="Newt"`, s.Course.Code)
		b.open("/signin/sso/join", "code", "wrong", "name", "Newton").want(400, "No class has that code", `value="Newton"`)
		b.open("/signin/sso/join", "code", s.Course.Code, "name", "Kit").want(409, "already has that name")
		twice := b.twin()
		b.open("/signin/sso/join", "code", s.Course.Code, "name", "Newt").want(200)
		twice.open("/signin/sso/join", "code", s.Course.Code, "name", "Newt").want(200)
		if b.person().Name != "Newt" || twice.person() != b.person() || signsIn(t, s.Server, s.Course.Code, "Newt", "") {
			t.Fatalf("got %v and %v, want one Newt, with no password", b.person(), twice.person())
		}
		s.wantPerson(t, answer{claims: verified("Newt")}, b.person())
		newBrowser(t, s.Server, nil).open("/signin/sso/join", "code", s.Course.Code, "name", "Unvouched").want(400, "no sign-in under way")

		b.press(fmt.Sprintf("/account/sso/%d/unlink", must(s.Accounts.Overview(ctx, b.person())).Links[0].ID)).want(409, "Set a password first")
		s.DB.Clock().Advance(11 * time.Minute)
		b.open("/account/password", "password", fresh, "again", fresh).want(403, "sign out and in again")

		execute(t, s.Server, "UPDATE course SET joinable = 0 WHERE id = ?", s.other.ID)
		late, _ := s.signIn(t, answer{claims: verified("Late")})
		late.open("/signin/sso/join", "code", s.other.Code, "name", "Late").want(403, "closed to new students")
	})
}

func TestLoginsAndLinking(t *testing.T) {
	s := newSchool(t, "preferred_username")

	t.Run("a login finds a student if the operator says so", func(t *testing.T) {
		kit := enrol(t, s.Server, s.Course, "Kit", course.Student, "", "KIT7")
		s.wantPerson(t, answer{claims: claims{"sub": "k", "preferred_username": "kit7"}}, kit.Person)
		enrol(t, s.Server, s.Course, "Twin", course.Student, "twin@school.test", "")
		enrol(t, s.Server, s.Course, "Other twin", course.Student, "", "twin")
		s.wantStranger(t, answer{claims: verified("Twin"), details: claims{"preferred_username": "twin"}}, "Two students")
	})

	t.Run("staff link it themselves", func(t *testing.T) {
		tutor, rival := enrol(t, s.Server, s.Course, "Tutor", course.Instructor, "", ""), enrol(t, s.Server, s.Course, "Rival", course.Student, "", "")
		b, other := newBrowser(t, s.Server, tutor.Client), newBrowser(t, s.Server, rival.Client)
		b.open("/account/password", "current", tutor.password, "password", fresh, "again", fresh).want(200)
		s.provider.will(answer{claims: verified("Tutor")})
		b.open("/account/sso", "confirm", "a guess").want(400, "not your current password")
		unlink := b.open(link(b, fresh)).want(200, "You can now sign in as tutor@school.test").find(`/account/sso/\d+/unlink`)
		s.wantPerson(t, answer{claims: verified("Tutor")}, tutor.Person)

		other.open(link(other, rival.password)).want(409, "already signs in to another account")
		other.press(unlink).want(404)
		s.provider.will(answer{claims: verified("Second")})
		b.open(link(b, fresh)).want(409, "Unlink that one first")
		b.press(unlink).want(200, "unlinked")
		s.wantStranger(t, answer{claims: verified("Tutor")}, "No class list has")

		address := link(b, fresh)
		b.open("/signin", "code", s.Course.Code, "name", "Rival", "password", rival.password)
		b.open(address).want(http.StatusForbidden, "Nothing was linked")
	})
}
